import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { expired, failed, refused } from '../../../src/base/errors.ts';
import { execute } from '../../../src/cli/execute.ts';
import { covers, TEMPORARY } from '../../../src/config/ownership.ts';
import { sandbox } from '../../support/sandbox.ts';

/** Runs a command that does `work`. */
function running(box, work, { cwd = box.repo, now = Date.now, json = false } = {}) {
  const operation = {
    name: 'try',
    input: v.object({ note: v.optional(v.string()) }),
    load: async () => ({ run: work }),
  };
  const context = { cwd, env: box.env, home: box.home, now };
  return execute([{ operations: [operation] }], ['try', '--note', 'private-words'], context, { json, width: 80 });
}
const throwing = (error) => () => {
  throw error;
};
const reportIn = (stderr) => /A report is in (.*\.txt)/.exec(stderr)[1];

test.each([
  [throwing(failed('bad', 'Bad.')), 'bad', 1],
  [throwing(refused('busy', 'Busy.')), 'busy', 2],
  [throwing(expired('late', 'Late.')), 'late', 124],
  [() => readFileSync('/no/such/file'), 'system_error', 1],
  [throwing(new TypeError('Oops')), 'internal_error', 70],
  [throwing(null), 'internal_error', 70],
])('each kind of failure has its exit code (%#)', async (work, error, code) => {
  const { stdout, exitCode } = await running(sandbox(), work, { json: true });
  expect(exitCode).toBe(code);
  expect(JSON.parse(stdout)).toEqual({ ok: false, error, code, detail: expect.any(String), next: null });
});

test('a crash prints no stack, and saves one without secrets or arguments where Git does not look', async () => {
  const box = sandbox();
  const token = `gh${'p_'}${'Zq8x'.repeat(9)}`;
  const { stderr } = await running(box, throwing(new Error(`Lost ${token}\x1b[2J`)));
  expect(stderr).toMatch(/^reins: reins crashed, which is a bug: Lost \[redacted github-token\]\nA report[^\n]+\n$/);
  expect(dirname(reportIn(stderr))).toBe(join(box.repo, '.git/reins/crash'));
  const report = readFileSync(reportIn(stderr), 'utf8');
  expect(report).toMatch(/Command: try\n.*Node.*\n +at /s);
  for (const hidden of [token, 'private-words', '\x1b']) expect(report).not.toContain(hidden);
  expect(box.git(['status', '--porcelain', '--ignored'])).toBe('');
});

test('outside a repository, or where Git has no room for it, the report goes with the private records', async () => {
  const box = sandbox();
  box.write(join(box.repo, '.git/reins'), 'A file in the way.');
  for (const cwd of [box.home, box.repo]) {
    const { stderr } = await running(box, throwing(new Error('Oops')), { cwd });
    expect(dirname(reportIn(stderr))).toBe(join(box.home, '.local/share/reins/crash'));
  }
});

test('with nowhere else to go, it is a private temporary file that the sweep knows', async () => {
  const box = sandbox();
  box.write('.local', 'A file in the way.');
  const { stderr } = await running(box, throwing(new Error('Oops')), { cwd: box.home });
  const [name] = readdirSync(box.env.TMPDIR);
  expect(stderr).toContain(join(box.env.TMPDIR, name));
  expect(statSync(join(box.env.TMPDIR, name)).mode & 0o777).toBe(0o600);
  expect(TEMPORARY.some((row) => covers(row, name))).toBe(true);
});

test('only the newest twenty reports are kept', async () => {
  const box = sandbox();
  const reports = [];
  for (let time = 0; time < 22; time++)
    reports.push(reportIn((await running(box, throwing(new Error('Oops')), { now: () => time })).stderr));
  const folder = dirname(reports[0]);
  expect(readdirSync(folder).map((name) => join(folder, name))).toEqual(reports.slice(2));
});

test('the built program also reports a fault that nothing caught', () => {
  const box = sandbox();
  const fault = box.write(
    'fault.cjs',
    `process.on('newListener', (event) => {
      if (event === 'uncaughtException') setImmediate(() => { throw new Error('Stray'); });
    });`,
  );
  const { stderr, status } = box.run(['sessions'], { env: { NODE_OPTIONS: `--require "${fault}"` } });
  expect(status).toBe(70);
  expect(stderr).not.toMatch(/^ +at /m);
  expect(readFileSync(reportIn(stderr), 'utf8')).toContain('Error: Stray');
});
