import { expect, test } from 'vitest';
import type { Rule } from '../../../src/rules/rule.ts';
import { expectVerdicts, guarded } from '../../support/guards.ts';

const CONVENTIONAL: Rule = { kind: 'require-wording', of: 'commit-message', pattern: '^(feat|fix): ' };
const NO_CREDIT: Rule = { kind: 'forbid-wording', of: 'commit-message', pattern: '(?i)co-authored-by:' };
const CREDIT = 'Co-Authored-By: A <a@example.invalid>';

const commits = (subject: string, body: string): string[] => {
  const message = `${subject}\n\n${body}`;
  return [
    `git commit -m "${message}"`,
    `git add . && git commit -qam '${message}' && git push`,
    `git commit -m "${subject}" -m "${body}"`,
    `git commit --amend --message="${subject}" --message "${body}"`,
    `git commit -m"${message}"`,
    `git commit -m $'${subject}\\n\\n${body}'`,
    `git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)"`,
    `git commit -m "$(cat <<-EOF\n${message}\n\tEOF\n   )"`,
    `git commit -m "$(cat << "END-MSG"\n${message}\nEND-MSG\n)"`,
    `git commit -m "$(cat <<'EOF'\n${subject} (it's "\`a\`")\n\n${body}\nEOF\n)"`,
    `git commit -m "$(printf '${subject}\\n\\n${body}')"`,
    `git commit -m "$(printf '%s\\n' '${subject}' '' '${body}')"`,
    `git commit -F - <<'EOF'\n${message}\nEOF`,
    `git commit --file=/dev/stdin <<< "${message}"`,
    `cat <<EOF | git commit -F-\n${message}\nEOF`,
    `printf '%s\\n\\n%s\\n' "${subject}" "${body}" | git commit -F -`,
    `cat > /tmp/message <<'EOF'\n${message}\nEOF\ngit commit -F /tmp/message && rm /tmp/message`,
    `echo "${subject}" > m.txt; echo "${body}" >> m.txt; git commit -F m.txt`,
    `MESSAGE="${message}"; git commit -m "$MESSAGE"`,
    `M=$(cat <<'EOF'\n${message}\nEOF\n)\ngit commit -m "$M"`,
    `git -C web -c user.name=A commit -m "${subject}" --trailer "${body}"`,
    `rtk git commit -m "${message}"`,
  ];
};

test('a commit message is read however it is passed', () => {
  const good = commits('fix: round totals', 'They were off.');
  expectVerdicts(CONVENTIONAL, { stopped: commits('Round totals', 'fix: this'), allowed: good });
  expectVerdicts(NO_CREDIT, { stopped: commits('fix: round totals', CREDIT), allowed: good });
});

test('nothing is required of a message that cannot be seen, that Git words, or that is not for this project', () =>
  expectVerdicts(CONVENTIONAL, {
    allowed: [
      'git commit',
      'git commit --amend --no-edit',
      'git commit -C HEAD',
      'git commit --fixup HEAD -m "More"',
      'git commit -m "$MESSAGE"',
      'git commit -m "[$T] x"',
      'git commit -m "$(git log -1 --format=%s)"',
      'M=$(suggest); git commit -m "$M"',
      'git commit -m "`suggest`"',
      'git commit -F unknown.txt',
      'suggest | git commit -F -',
      'suggest > m.txt; echo "More" >> m.txt; git commit -F m.txt',
      'git commit -m "Merge branch \'main\'"',
      'git commit -m "fixup! Round"',
      'cd /tmp/scratch && git commit -m init',
      'git tag -m Release v1',
      'git stash -m wip',
      'echo git commit -m wip',
    ],
  }));

test('a forbidden text counts only in the message', () =>
  expectVerdicts(NO_CREDIT, {
    stopped: [`git commit --amend --no-edit --trailer "${CREDIT}"`],
    allowed: [
      `git log --grep "${CREDIT}"`,
      `echo "${CREDIT}" > a && git commit -m x`,
      'git commit -m "Drop co-authored-by"',
    ],
  }));

test('a branch is judged when it gets its name', () => {
  const naming = (name: string): string[] =>
    [
      'git checkout -b %',
      'git checkout -qb % origin/main',
      'git checkout -B %',
      'git switch -c %',
      'git switch --create=%',
      'git branch % main',
      'git branch -m old %',
      'git worktree add ../w -b %',
    ].map((line) => line.replace('%', name));
  expectVerdicts(
    { kind: 'require-wording', of: 'branch-name', pattern: '^(feat|fix)/' },
    {
      stopped: naming('cart'),
      allowed: [
        ...naming('fix/cart'),
        'git checkout main',
        'git branch -D cart',
        'git branch --contains cart',
        "git branch --list 'c*'",
        'git checkout -b "$NAME"',
        'git checkout -b cart origin/cart',
        'git -C /tmp/scratch checkout -b cart',
      ],
    },
  );
});

test("a pull request's title and text are read however they are passed", () => {
  const opening = (title: string, body: string): string[] => [
    `gh pr create --title "${title}" --body "${body}"`,
    `gh -R a/b pr create -dt "${title}" -b "${body}"`,
    `gh pr create --title="${title}" --body "$(cat <<'EOF'\n## Summary\n${body}\nEOF\n)"`,
    `gh pr create -t "${title}" --body-file - <<EOF\n${body}\nEOF`,
    `echo "${body}" > /tmp/pr.md && gh pr create -t "${title}" -F /tmp/pr.md`,
    `gh pr edit 4 --title "${title}" --body "${body}"`,
  ];
  const [good, bad] = [opening('fix: totals', 'Closes #4'), opening('Totals', 'Generated with a model')];
  const unseen = ['gh pr create --fill', 'gh pr edit 4 --add-label x', 'gh issue create -t Totals -b "Generated with"'];
  const verdicts = { stopped: bad, allowed: [...good, ...unseen] };
  expectVerdicts({ kind: 'require-wording', of: 'pr-title', pattern: '^fix: ' }, verdicts);
  expectVerdicts({ kind: 'forbid-wording', of: 'pr-text', pattern: 'Generated with' }, verdicts);
  verdicts.allowed.push('gh pr edit 4 --title Totals', 'gh pr create -t Totals -b "$(cat body.md)"');
  expectVerdicts({ kind: 'require-wording', of: 'pr-text', pattern: 'Closes #\\d' }, verdicts);
});

test("a hook reads a message's file from the disk, and a pull request from a server's tool", () => {
  const box = guarded([CONVENTIONAL, { kind: 'require-wording', of: 'pr-title', pattern: '^fix: ' }]);
  box.put('web/good.txt', 'fix: totals\n');
  box.put('web/bad.txt', 'Totals\n');
  expect(box.refusal('Bash', { command: 'git -C web commit -F bad.txt' })).toContain('Totals');
  expect(box.refusal('Bash', { command: 'cd web && git commit -F good.txt' })).toBeNull();
  expect(box.refusal('mcp__github__create_pull_request', { title: 'Totals' })).toContain('Totals');
  expect(box.refusal('mcp__github__update_pull_request', { title: 'Totals' })).toContain('Totals');
  expect(box.refusal('mcp__github__create_pull_request', { title: 'fix: totals' })).toBeNull();
});
