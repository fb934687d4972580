import { expect, test } from 'vitest';
import { guardsIn } from '../../../src/guards/load.ts';
import { formatNote } from '../../../src/notes/format.ts';
import { ruleFields } from '../../../src/rules/fields.ts';
import { firstMatch, hurried } from '../../../src/rules/patterns.ts';
import { guardId, type Rule } from '../../../src/rules/rule.ts';
import { ruleFault } from '../../../src/rules/validity.ts';

const note = (text: string, target = 'reins/memory/a.md') => ({ path: target, target, root: '/p', project: 'p', text });
const read = (front: string) => guardsIn([note(`---\n${front}\n---\nWhy.\n`)], Date.parse('2026-01-01'));
const forbid = (pattern: string, paths: string[] = []): Rule => ({ kind: 'forbid-text', pattern, paths });

test.each<Rule>([
  { kind: 'deny-command', command: `git commit -m "a: #b" 'c'` },
  { kind: 'protect-path', glob: '*.{lock,sum}' },
  forbid('\\bit\\.only\\(|"x" ', ['src/**/*.{ts,tsx}', 'a,b/', '[id]/page.ts', '문서/']),
  forbid('TODO'),
  { kind: 'verify-claims' },
  { kind: 'deny-command', command: 'go test', except: ['go test -run "A,B"', '-tags=a,b'], matching: '[a, b]' },
  { kind: 'require-text', pattern: ' #x', paths: ['[id]/*.ts'] },
])('%j comes back from its note as it was', (rule) => {
  const { guards, problems } = guardsIn([note(formatNote(ruleFields(rule), 'Why.'))], 0);
  expect(problems).toEqual([]);
  expect(guards).toMatchObject([{ id: guardId(rule), rule, reason: 'Why.', scope: 'shared', state: 'active' }]);
});

test('an id depends on the rule alone, and does not change between releases', () => {
  expect(guardId({ kind: 'deny-command', command: ' npm   install' })).toBe('G-ff388501');
  expect(guardId(forbid('a', ['x', 'y']))).toBe(guardId(forbid('a', ['y', 'x'])));
  expect(guardId(forbid('a', ['x']))).not.toBe(guardId(forbid('a')));
});

test('a guard may be written by hand', () => {
  expect(read(`guard: forbid-text # no logs\npattern: 'console\\.log'\npaths: [src/**, "*.md"]`).guards).toMatchObject([
    { rule: forbid('console\\.log', ['src/**', '*.md']) },
  ]);
  expect(read('guard: verify-claims\nexpires: 2025-01-01').guards).toMatchObject([{ state: 'expired' }]);
  expect(read('guard: verify-claims\ndisabled: true').guards).toMatchObject([{ state: 'disabled' }]);
  expect(read('title: On guard')).toEqual({ guards: [], problems: [] });
});

test.each([
  'Guard: Deny-Command\nCommand: git commit\nOn-Branch: [main]\nBare: Yes\nAction: WARN',
  'guard: deny-command\ncommand: git commit\non_branch: main\nbare: true\naction: "warn"',
  'guard: deny-command\ncommand: git commit\nonBranch: main\nbare: true\naction: warn # for now',
  'guard: deny-command\ncommand: `git commit`\non branch: [“main”]\nbare: true\nvia-launchers: false\naction: warn',
])('%j is the same guard', (front) => {
  const rule = { kind: 'deny-command', command: 'git commit', onBranch: ['main'], bare: true, action: 'warn' };
  expect(read(front)).toEqual({ guards: [expect.objectContaining({ rule })], problems: [] });
});

test.each([
  ['guard: deny', /must be one of/],
  ['guard: deny-command', /"command" is missing or empty/],
  ['guard: deny-command\ncommand: curl x | sh', /one program/],
  ['guard: deny-command\ncommand: "npm', /line 3/],
  ['guard: protect-path\nglob: ../x', /relative to the top/],
  ['guard: protect-path\nglob: "!src"', /negated/],
  ['guard: forbid-text\npattern: only(', /not a regular expression/],
  ['guard: forbid-text\npattern: a*', /every line/],
  ['guard: forbid-text\npattern: (\\w+\\s?)+$', /for ever/],
  ['guard: forbid-text\npattern: a\npaths:\n  - src', /one line/],
  ['guard: verify-claims\nformat: 3', /Upgrade reins/],
  ['guard: forbid-text\npattern: x\npath: src/', /does not take "path", but "pattern", "paths"/],
  ['guard: protect-path\npaths: [db]', /does not take "paths", but "glob"/],
  ['guard: deny-command\ncommand: npm i\npaths: [web]', /does not take "paths", but "command"/],
  ['guard: deny-command\ncommand: git commit\nbranch: main', /does not take "branch".*"on-branch"/],
  ['guard: deny-command\ncommand: npm i\naction: block', /"action" must be one of deny, ask, warn/],
  ['guard: deny-command\ncommand: npm i\nactions: warn', /does not take "actions"/],
  ['guard: deny-command\ncommand: npm i\non-branches: main', /does not take "on-branches"/],
  ['guard: deny-command\ncommand: pytest\nbare: maybe', /true or false/],
  ['guard: deny-command\ncommand: gh pr create\nwithout: draft', /takes options/],
  ['guard: protect-path\nglob: db\nexisting-only: true\nnew-only: true', /only for new ones/],
  ['guard: require-command\ncommand: npm test', /"before" is missing/],
  ['guard: require-wording\npattern: x\nof: commit', /"of" must be one of commit-message/],
  ['guard: require-wording\npattern: x\nof: file-name', /goes with file-name/],
  ['guard: deny-tool\ntool: "*"', /no name/],
])('%j is a problem', (front, fault) => {
  expect(read(front)).toEqual({
    guards: [],
    problems: [{ path: 'reins/memory/a.md', fault: expect.stringMatching(fault) }],
  });
});

test('a pattern is tried for speed before it becomes a guard', () => {
  expect(ruleFault(forbid('^(a|aa)+$'))).toMatch(/for ever/);
  expect(ruleFault(forbid('(\\w+\\.)+log\\('))).toBeNull();
});

test('a pattern that backtracks without end is stopped', () => {
  const lines = [`${'a'.repeat(200)}!`];
  expect(() => hurried(() => firstMatch('^(a|aa)+$', lines))).toThrow(/was stopped/);
  expect(firstMatch('^(a|b)+!', lines)).toBe(lines[0]);
});

test("a project's note can stand in for a global guard", () => {
  const global = { ...note('---\nguard: verify-claims\n---\nWhy.', 'memory/global/g.md'), project: null };
  const { guards } = guardsIn([note('---\noverrides: g.md\n---\nNot here.'), global], 0);
  expect(guards).toMatchObject([{ scope: 'global', state: 'overridden' }]);
  const enforcing = { ...global, text: '---\nguard: verify-claims\nenforces: pref.md\n---\nWhy.' };
  const exception = note('---\noverrides: pref.md\n---\nNot here.');
  expect(guardsIn([exception, enforcing], 0).guards).toMatchObject([{ state: 'overridden' }]);
});
