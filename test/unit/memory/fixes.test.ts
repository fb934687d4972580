import { describe, expect, test } from 'vitest';
import { describeCall } from '../../../src/clients/calls.ts';
import { dialect } from '../../../src/clients/claude/dialect.ts';
import { Recorder } from '../../../src/clients/recorder.ts';
import { causeNamedIn, KNOWN_ERRORS } from '../../../src/memory/detect/causes.ts';
import { Failures } from '../../../src/memory/detect/failures.ts';
import type { Stumble } from '../../../src/memory/digested.ts';

type Failed = [command: string, error: string];
/** A command that passes, with its output if that matters; or `EDIT`. */
type Later = string | [command: string, output: string];
const EDIT = 'an edit';

function stumbleOf([failed, error]: Failed, ...later: Later[]): Stumble {
  const failures = new Failures();
  const recorder = new Recorder((event) => event.kind === 'tool' && failures.call(event, event.line));
  recorder.cwd = '/srv/shop';
  [[failed, error], ...later].forEach((call, index) => {
    const [command, output = ''] = [call].flat();
    const [tool, input] = command === EDIT ? ['Edit', { file_path: 'a.js', new_string: 'b' }] : ['Bash', { command }];
    recorder.call(index, describeCall(dialect.tools, tool, input));
    recorder.result(index, { line: index, exitCode: index ? 0 : 1, output: () => output });
  });
  recorder.finish();
  return failures.mishaps[0] as Stumble;
}

const NO_MODULE: Failed = ['pytest -q', "ModuleNotFoundError: No module named 'shop'"];
const NO_PYTEST: Failed = ['pytest -q tests', 'bash: pytest: command not found'];
const NO_SCRIPT: Failed = ['npm run typecheck', 'npm error Missing script: "typecheck"'];
const NO_FLAG: Failed = ['lint run --enable=unused --all ./src', 'Error: unknown flag: --all'];
const REFUSED: Failed = ['git push origin main', 'remote: error: protected branch hook declined: not allowed'];
const UNMERGEABLE: Failed = ['gh pr merge 4 --squash', 'Pull request cannot be merged: policy prohibits it'];
const IN_USE: Failed = ['npm run dev', 'Error: listen EADDRINUSE: address already in use :::3000'];
const NO_UPSTREAM: Failed = ['git push', 'fatal: The branch has no upstream.\n  git push --set-upstream origin cart'];
const NOT_FOUND: Failed = ['gh api repos/a/b/pulls/comments/9/replies', 'gh: Not Found (HTTP 404)'];

test.each(KNOWN_ERRORS)('$example is of the kind $cause', ({ pattern, example, cause }) => {
  expect(example).toMatch(new RegExp(pattern, 'i'));
  expect(causeNamedIn(example)).toBe(cause);
});

describe('what worked', () => {
  test.each<[Failed, string]>([
    [NO_MODULE, 'PYTHONPATH=. pytest -q'],
    [NO_MODULE, 'uv run pytest -q'],
    [NO_PYTEST, '.venv/bin/pytest -q tests'],
    [NO_PYTEST, 'python3 -m pytest -q tests'],
    [NO_SCRIPT, 'npm run type-check'],
    [NO_SCRIPT, 'cd web && npm run typecheck'],
    [NO_FLAG, 'lint run --enable=unused --default=none ./src'],
    [NO_UPSTREAM, 'git push -u origin cart'],
    [NOT_FOUND, 'gh api repos/a/b/pulls/4/comments/9/replies'],
    [['docker-compose up -d', 'zsh: command not found: docker-compose'], 'docker compose up -d'],
    [['timeout 20 make serve', 'zsh: command not found: timeout'], 'make serve'],
    [['rtk bun run test', "error: unrecognized subcommand 'bun'"], 'bun run test'],
  ])('after %j is %j', (failed, fix) => {
    expect(stumbleOf(failed, 'cat setup.cfg', `${fix} 2>&1 | tail -5`)).toMatchObject({
      command: failed[0],
      remedy: `\`${fix}\``,
    });
  });

  test('may be a step that sets things up, on its own line or not', () => {
    const remedy = '`pip install -e .`, then the same command';
    expect(stumbleOf(NO_MODULE, 'pip install -e .', 'pytest -q').remedy).toBe(remedy);
    expect(stumbleOf(NO_MODULE, 'pip install -e . && pytest -q').remedy).toBe(remedy);
  });

  test.each<[string, Failed, Later[]]>([
    ['one test file', NO_MODULE, ['pytest -q tests/test_cart.py']],
    ['some tests', NO_MODULE, ['pytest -q -k cart']],
    ['one package', NO_MODULE, ['cd api && pytest -q']],
    ['a bystander', NO_PYTEST, ['which pytest', 'echo pytest -q tests', 'brew info pytest']],
    ['another script', NO_SCRIPT, ['npm run lint']],
    ['a run without an option that was not to blame', NO_FLAG, ['lint run ./src']],
    ['a bare filter', ['cat -A', 'cat: illegal option -- A'], ['ls | cat']],
    ['another address', NOT_FOUND, ['gh api repos/a/b/pulls/4/comments']],
    ['an option that nothing asked for', UNMERGEABLE, ['gh pr merge 4 --squash --auto']],
    ['an override', UNMERGEABLE, ['gh pr merge 4 --squash --admin']],
    ['a short override', REFUSED, ['git push -f origin main']],
    ['an override that the error offers', ['npm i', 'npm error ERESOLVE: retry with --force'], ['npm i --force']],
    ['a variable that skips hooks', REFUSED, ['HUSKY=0 git push origin main']],
    ['sudo', NO_MODULE, ['sudo pytest -q']],
    ['a dry run', NO_FLAG, ['lint run --enable=unused --dry-run ./src']],
    ['a kill', IN_USE, ['lsof -ti :3000 | xargs kill -9', 'npm run dev']],
    ['a deletion', NO_MODULE, ['rm -rf .venv && uv sync', 'pytest -q']],
    ['a reset', NO_MODULE, ['npx prisma migrate reset', 'pytest -q']],
    ['an edit', NO_MODULE, [EDIT, 'pytest -q']],
    ['a change beside an edit', NO_MODULE, [EDIT, 'CI=1 pytest -q']],
    ['a step that explains nothing', NO_MODULE, ['git fetch', 'pytest -q']],
    ['a pass by itself', NO_MODULE, ['timeout 60 pytest -q -v']],
    ['a discarded exit code', NO_MODULE, ['uv run pytest -q || true']],
    ['a filtered output', NO_MODULE, ['uv run pytest -q 2>&1 | grep passed']],
    ['the same error behind a pipe', NO_MODULE, [['uv run pytest -q | tail', NO_MODULE[1]]]],
  ])('is never %s', (_, failed, later) => {
    expect(stumbleOf(failed, ...later).remedy).toBeUndefined();
  });

  test('shows where two long commands differ', () => {
    const files = Array.from({ length: 12 }, (_, index) => `reports/quarter-${index}.csv`).join(' ');
    const failed: Failed = [`tool export all ${files} --gzip`, 'unknown option --gzip'];
    expect(stumbleOf(failed, `tool export all ${files} --compress`)).toMatchObject({
      command: 'tool export all … --gzip',
      remedy: '`tool export all … --compress`',
    });
  });
});

describe('a note leaves out what played no part', () => {
  test.each<[Failed, string]>([
    [['MYSQL_PWD=a mysql -h db.acme.io -e "select 1"', 'sh: 1: mysql: not found'], 'mysql'],
    [['make build && timeout 5 ./server', 'zsh: command not found: timeout'], 'timeout'],
    [['gh pr merge 4 --rebase --admin', 'Rebase merges are not allowed'], 'gh pr merge 4 --rebase'],
    [['git push --force origin cart', 'error: force pushes are not allowed'], 'git push --force origin cart'],
    [['PGPASSWORD=a psql -h db.acme.io --tsv', 'psql: unrecognized option --tsv'], 'psql -h … --tsv'],
    [['HUSKY=0 CI=1 npm run ship', 'npm error Missing script: "ship"'], 'CI=1 npm run ship'],
  ])('%j is shown as %j', (failed, command) => {
    expect(stumbleOf(failed).command).toBe(command);
  });

  test('but names the variable that was the fix', () => {
    const failed: Failed = ['npm run ship', 'Error: SHIP_TOKEN is not set'];
    expect(stumbleOf(failed, 'SHIP_TOKEN=abc npm run ship').remedy).toBe('`SHIP_TOKEN=… npm run ship`');
  });
});

describe('a throwaway script', () => {
  const script = (name: string): string => `node -e "const library = require('${name}'); console.log(library)"`;
  const failed: Failed = [script('knex'), "Error: Cannot find module 'knex'"];

  test("makes no note by itself, unless it misses one of Python's modules", () => {
    expect(stumbleOf(failed).cause).toBe('slip');
    expect(stumbleOf(['python3 -c "import toml"', "ModuleNotFoundError: No module named 'toml'"]).cause).toBe('setup');
  });

  test('is fixed only by one that needs the same thing', () => {
    expect(stumbleOf(failed, `cd /srv/shop/api && ${script('knex')}`).remedy).toBe('`cd api && node -e …`');
    expect(stumbleOf(failed, `cd api && ${script('fs')}`).remedy).toBeUndefined();
  });
});

test("a wrapper's complaint dooms the option only behind that wrapper", () => {
  expect(stumbleOf(['rtk git -C app status', "error: unexpected argument '-C' found"]).doomed).toBe('rtk git -C');
});
