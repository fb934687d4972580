import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, ROOT, sandbox } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

function withMistake() {
  const box = sandbox();
  const session = claudeSession({ cwd: box.repo });
  session.user('Fix it.').bash('npm test', 'Tests: 2 failed', 1).say('All tests pass.').save(box);
  box.write(join(box.repo, 'reins.toml'), '[homework]\nlanguage = "ko"\n');
  return { box, session };
}

test('with --json, success is one line that holds the warnings and the next step', () => {
  const { box, session } = withMistake();
  const { stdout, stderr, status } = box.run(['homework', '--json']);
  expect({ stderr, status, lines: stdout.split('\n').length }).toEqual({ stderr: '', status: 0, lines: 2 });
  expect(JSON.parse(stdout)).toMatchObject({
    ok: true,
    command: 'homework',
    counts: { total: 1 },
    warnings: [expect.stringContaining('no setting "language"')],
    next: { command: `reins sessions show ${session.id} --from 1` },
  });
});

test('with --json, failure is the envelope alone', () => {
  const { stdout, stderr, status } = sandbox().run(['homework', '--days', 'many', '--json']);
  expect({ stderr, status }).toEqual({ stderr: '', status: 1 });
  expect(JSON.parse(stdout)).toEqual({
    ok: false,
    error: 'usage',
    detail: '--days must be a whole number from 0 to 100000.',
    code: 1,
    next: { command: 'reins homework --help' },
  });
});

test('text goes to standard output, warnings and errors to standard error, and a pipe gets no colour', () => {
  const { box } = withMistake();
  const { stdout, stderr } = box.run(['homework'], { env: { TERM: 'xterm-256color' } });
  expect(stdout).toMatch(/^Session retrospective.*\nNext: reins sessions show [^\n]+\n$/s);
  expect(stderr).toMatch(/^warning: .*reins.toml[^\n]+\n$/);
  expect(stdout + stderr).not.toContain('\x1b');
  expect(box.run(['forget', '--project'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^reins: Forget the findings and counts of 1 session/),
  });
});

test('--version prints the version of the package', () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const box = sandbox();
  expect(box.run(['--version']).stdout).toBe(`${version}\n`);
  expect(box.json(['--version'])).toMatchObject({ ok: true, version });
});

test('a reader that stops reading is not a failure', async () => {
  const { env, repo } = sandbox();
  const child = spawn(process.execPath, [BIN, '--help'], { cwd: repo, env });
  child.stdout.destroy();
  const stderr = child.stderr.toArray();
  expect(await once(child, 'close')).toEqual([0, null]);
  expect((await stderr).join('')).toBe('');
});
