import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN } from '../../support/sandbox.ts';
import { JOBS, project } from '../../support/tasks.ts';

function withScripts(scripts: Record<string, string>, config = JOBS, dir = 'reins/scripts') {
  const shop = project(config);
  for (const [name, text] of Object.entries(scripts)) chmodSync(shop.write(join(shop.repo, dir, name), text), 0o755);
  shop.commit(shop.repo, { [`${dir}/notes.txt`]: 'Not a script.', [`${dir}/lib/helper`]: '' });
  return shop;
}

test('scripts lists the executable files with their first comment', async () => {
  const shop = withScripts({
    'seed.sh': '#!/bin/sh\n# shellcheck disable=SC1091\n\n# Fill the database.\n',
    bare: `#!/bin/sh${'\n'.repeat(80)}echo\n# Too late.\n`,
    'sync.py': '#!/usr/bin/env python3\n"""Copy the prices."""\n',
    '.hidden': '#!/bin/sh\n',
  });
  expect((await shop.must('scripts')).scripts.map(({ name, description }) => [name, description])).toEqual([
    ['bare', ''],
    ['seed.sh', 'Fill the database.'],
    ['sync.py', 'Copy the prices.'],
  ]);
  expect((await project().must('scripts')).scripts).toEqual([]);
});

test('a script gets its arguments and streams untouched, and gives its exit code', () => {
  const shop = withScripts({ 'echo.sh': '#!/bin/sh\nread -r line; printf "<%s>" "$line" "$@"; echo oh >&2; exit 7\n' });
  const args = ['--json', '--help', '-V', '--', '', 'a b', '$HOME', '*'];
  expect(shop.run(['scripts', 'echo', ...args], { input: 'in\n' })).toMatchObject({
    status: 7,
    stdout: ['in', ...args].map((arg) => `<${arg}>`).join(''),
    stderr: 'oh\n',
  });
  const { stdout } = shop.run(['scripts', '--json', 'echo.sh'], { input: '\n' });
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: 'command_failed', code: 7 });
});

test("a script runs at the top of the task's own checkout, and can call reins", async () => {
  const script =
    '#!/bin/sh\necho "$(pwd -P) $REINS_ROOT $REINS_TOML $REINS_SCRIPTS_DIR $REINS_TRUNK"; reins --version\n';
  const shop = withScripts({ where: script }, `${JOBS}[scripts]\ndir = "tools/"\n`, 'tools');
  const path = await shop.task('elsewhere');
  const { stdout, status } = shop.run(['scripts', 'where'], { cwd: join(path, 'tools/lib') });
  expect(stdout).toBe(`${path} ${path} ${path}/reins.toml ${path}/tools main\n${shop.run(['--version']).stdout}`);
  expect(status).toBe(0);
});

test('a signal to reins reaches the script, and one that ends the script shows in the exit code', async () => {
  const shop = withScripts({
    wait: `#!/usr/bin/env node\nprocess.on('SIGTERM', () => process.exit(42)); setInterval(() => {}, 1000); console.log('ready');\n`,
    die: '#!/bin/sh\nkill -s KILL $$\n',
  });
  const child = spawn(process.execPath, [BIN, 'scripts', 'wait'], { cwd: shop.repo, env: shop.env });
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([42, null]);
  expect(shop.run(['scripts', 'die']).status).toBe(137);
});

test('what cannot be run is refused with the cause', async () => {
  const shop = withScripts({
    'a.sh': '#!/bin/sh\n',
    'a.py': '#!/bin/sh\n',
    crlf: '#!/usr/bin/env node\r\n',
    bom: '\ufeff#!/bin/sh\n',
    lost: '#!/no/such/program\n',
  });
  const causes = {
    a: 'could be a.py or a.sh',
    crlf: 'Windows line ends',
    bom: 'byte order mark',
    lost: 'not on this machine',
    notes: 'not executable',
    last: 'Did you mean lost?',
    '../../../bin/git': 'There is no script',
    lib: 'There is no script',
  };
  for (const [name, cause] of Object.entries(causes))
    expect(await shop.ask(['scripts', name])).toMatchObject({ status: 1, detail: expect.stringContaining(cause) });
});
