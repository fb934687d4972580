import { spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, ROOT, sandbox } from '../../support/sandbox.ts';

// Machines on which WebAssembly runs only in part, or not at all.

function withHistory() {
  const box = sandbox();
  cpSync(join(ROOT, 'test/fixtures/recorded/claude'), box.home, { recursive: true });
  const under = (setup, flags, args) => {
    const words = ['-c', `${setup}; exec node "$@"`, 'sh', ...flags, BIN, ...args, '--json'];
    return JSON.parse(spawnSync('/bin/sh', words, { cwd: box.repo, env: box.env, timeout: 20_000 }).stdout);
  };
  return { ...box, under };
}

const SESSIONS = ['sessions', '--all-projects'];

test('on a processor without SIMD, an audit starts, and history is read', () => {
  const box = withHistory();
  const withoutSimd = (args) => box.under(':', ['--no-enable-sse4-1'], args);
  expect(withoutSimd(['ponder', 'start', 'it', '--lens', 'code']).ok).toBe(true);
  expect(withoutSimd(SESSIONS).sessions.length).toBeGreaterThan(0);
});

test.runIf(process.platform === 'linux')(
  'under a limit on addresses that no module fits, history reads the same',
  () => {
    const box = withHistory();
    const { sessions, warnings } = box.under('ulimit -v 8000000', [], SESSIONS);
    expect(warnings).toEqual([]);
    expect(sessions.length).toBeGreaterThan(0);
    rmSync(join(box.home, '.cache'), { recursive: true });
    expect(box.json(SESSIONS).sessions).toEqual(sessions);
  },
);
