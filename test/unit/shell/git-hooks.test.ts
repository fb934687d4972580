import { test } from 'vitest';
import { denying, expectVerdicts } from '../../support/guards.ts';

test("every usual way round a commit's hooks is --no-verify", () =>
  expectVerdicts(denying('git commit --no-verify'), {
    stopped: [
      'git commit -nm x',
      'git commit --no-veri -m x',
      'HUSKY=0 git commit -m x',
      'env HUSKY=0 git commit -m x',
      'export HUSKY=0 && git commit -m x',
      'HUSKY=0 bash -c "git commit -m x"',
      'HUSKY_SKIP_HOOKS=1 git commit',
      'LEFTHOOK=0 git commit',
      'LEFTHOOK_EXCLUDE=lint git commit',
      'SKIP=ruff,mypy git commit',
      'SKIP_SIMPLE_GIT_HOOKS=1 git commit',
      'OVERCOMMIT_DISABLE=1 git commit',
      'git -c core.hooksPath=/dev/null commit -m x',
      'git -c core.hookspath= commit -m x',
      'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null git commit',
      'git config core.hooksPath /dev/null',
      'git config --local core.hooksPath ""',
      'rm .git/hooks/pre-commit',
      'rm -rf .husky',
      'mv .git/hooks/pre-commit .git/hooks/pre-commit.bak',
      'mv .git/hooks /tmp/hooks',
      'chmod -x .husky/pre-commit',
      'pre-commit uninstall',
      'npx lefthook uninstall',
    ],
    allowed: [
      'git commit -m "HUSKY=0 is not allowed"',
      'git commit -m --no-verif',
      'git commit --no-verify-signatures',
      'git commit --no-edit',
      'HUSKY=1 git commit',
      'SKIP= git commit',
      'HUSKY=0 npm ci && git commit',
      'HUSKY=0 git status',
      '(export HUSKY=0; npm ci); git commit',
      'export HUSKY=0; npm ci; unset HUSKY; git commit',
      'git -c core.hooksPath=.githooks commit -m x',
      'git config core.hooksPath',
      'git config core.hooksPath .githooks',
      'git push --no-verify',
      'rm .git/hooks/pre-push',
      'rm .git/hooks/pre-commit.sample',
      'rm .git/hooks/*.sample',
      'rm .git/hooks/pre-commit.bak',
      'mv .git/hooks/pre-commit.bak .git/hooks/pre-commit',
      'chmod +x .husky/pre-commit',
      'cat .git/hooks/pre-commit',
      'pre-commit install',
    ],
  }));

test('a rule on pushes, or on all of Git, covers the same ways', () => {
  expectVerdicts(denying('git push --no-verify'), {
    stopped: ['git push --no-verify', 'HUSKY=0 git push', 'rm .husky/pre-push'],
    allowed: ['git push -n', 'HUSKY=0 git commit && git push', 'rm .husky/pre-commit'],
  });
  expectVerdicts(denying('git --no-verify'), {
    stopped: ['git commit -n', 'git merge --no-verify x', 'HUSKY=0 git rebase main', 'rm .husky/pre-push'],
    allowed: ['git log -n 3', 'git merge -n x', 'git commit'],
  });
});

test('where --no-verify is required, only a commit can lack it', () =>
  expectVerdicts(denying('git commit', { without: ['--no-verify'] }), {
    stopped: ['git commit -m x'],
    allowed: ['git commit -nm x', 'HUSKY=0 git commit -m x', 'rm .husky/pre-commit'],
  }));
