import { expect, test } from 'vitest';
import { guarded, NO_NPM } from '../../support/guards.ts';
import { project } from '../../support/project.ts';

const CLAUDE = '.claude/settings.json';
const POLICY = '.gemini/policies/reins.toml';
/** For each file, the event before a tool and the matcher that the first release gave it. */
const MATCHERS = {
  [CLAUDE]: ['PreToolUse', 'Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit'],
  '.codex/hooks.json': ['PreToolUse', 'Bash|apply_patch'],
  '.gemini/settings.json': ['BeforeTool', 'run_shell_command|replace|write_file'],
  '.github/hooks/reins.json': ['preToolUse', 'bash|powershell|edit|create|apply_patch|str_replace_editor'],
  '.cursor/hooks.json': ['preToolUse', 'Write|Edit|StrReplace|ApplyPatch|Delete'],
};

function installedEarlier() {
  const box = guarded([NO_NPM], project({ 'README.md': 'Shop\n' }));
  const before = box.tree();
  box.setup();
  const parsed = (path: string) => JSON.parse(box.read(path));
  const settings = () => Object.keys(MATCHERS).map(parsed);
  const current = settings();
  function change(path: string, edit) {
    const value = parsed(path);
    edit(value.hooks[MATCHERS[path][0]][0]);
    box.put(path, `${JSON.stringify(value, null, 2)}\n`);
  }
  for (const [path, [, matcher]] of Object.entries(MATCHERS)) change(path, (hook) => Object.assign(hook, { matcher }));
  box.put(POLICY, box.read(POLICY).replace('guard allow|', ''));
  const stale = () => box.json(['doctor']).problems.filter(({ problem }) => problem.includes('out of date'));
  return { ...box, before, current, parsed, settings, change, stale };
}

test('doctor names the hooks of an earlier release, and refresh mends them without taking them for hand edits', () => {
  const box = installedEarlier();
  expect(new Set(box.stale().map(({ file }) => file))).toEqual(new Set([...Object.keys(MATCHERS), POLICY]));
  expect(box.ok(['refresh']).warnings).toEqual([]);
  expect(box.settings()).toEqual(box.current);
  expect(box.stale()).toEqual([]);
  box.uninstall();
  expect(box.tree()).toEqual(box.before);
});

test('uninstall removes them as they are', () => {
  const box = installedEarlier();
  expect(box.uninstall().warnings).toEqual([]);
  expect(box.tree()).toEqual(box.before);
});

test("the person's hook in our group keeps its matcher, and so does ours where they have changed it", () => {
  const box = installedEarlier();
  const theirs = { type: 'command', command: './check.sh' };
  box.change(CLAUDE, (group) => group.hooks.push(theirs));
  box.change('.codex/hooks.json', (group) => Object.assign(group, { matcher: 'Bash' }));
  box.ok(['refresh']);
  expect(box.parsed(CLAUDE).hooks.PreToolUse).toEqual([
    { matcher: MATCHERS[CLAUDE][1], hooks: [theirs] },
    ...box.current[0].hooks.PreToolUse,
  ]);
  expect(box.stale()).toMatchObject([{ file: '.codex/hooks.json', fix: expect.stringContaining('"matcher"') }]);
});
