import { expect, test } from 'vitest';
import { describeRule } from '../../../src/rules/rule.ts';
import { splitAtLiterals } from '../../../src/web/page/literals.ts';

test.each([
  [{ kind: 'deny-command', command: 'git stash', except: ['git stash list'] }, ['git stash', 'git stash list']],
  [{ kind: 'deny-command', command: 'gh pr create', without: ['--draft'], action: 'ask' }, ['gh pr create', '--draft']],
  [{ kind: 'protect-path', glob: 'db/**', except: ['db/*.{md,txt}'], action: 'warn' }, ['db/**', 'db/*.{md,txt}']],
  [{ kind: 'forbid-text', pattern: '`(a|b)" \\w+', paths: ['src/**'] }, ['/`(a|b)" \\w+/', 'src/**']],
  [{ kind: 'require-command', command: 'npm test', before: 'git commit' }, ['npm test', 'git commit']],
  [{ kind: 'require-read', glob: 'README.md', before: 'edit' }, ['README.md']],
  [{ kind: 'require-wording', pattern: '^fix', of: 'commit' }, ['/^fix/']],
  [{ kind: 'deny-tool', tool: 'WebFetch' }, ['WebFetch']],
  [{ kind: 'verify-claims' }, []],
])('the literals of %j are set apart, and no word is lost', (rule, literals) => {
  const description = describeRule(rule);
  const pieces = splitAtLiterals(description, rule);
  expect(pieces.filter((_, at) => at % 2)).toEqual(literals);
  expect(pieces.join('').replaceAll('"', '')).toBe(description.replaceAll('"', ''));
});
