import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../../support/tasks.ts';

const FILES = {
  'package.json': '{"scripts": {"lint": "linter"}}',
  'package-lock.json': '{}',
  '.gitignore': 'node_modules/\n',
};

/** Its npm installs by making the folder, and can run a script only after that. */
function needingInstall(config) {
  const shop = project(config, FILES);
  shop.program(
    'npm',
    `const fs = require('node:fs');
    if (process.argv[2] === 'ci') fs.mkdirSync('node_modules', { recursive: true });
    else if (!fs.existsSync('node_modules')) process.exit(127);`,
  );
  return shop;
}

const taskProblems = async (shop) => (await shop.ask('doctor')).problems.filter(({ check }) => check === 'tasks');

test('after setup, a new task passes done with no editing', async () => {
  const shop = needingInstall('');
  rmSync(join(shop.repo, 'reins.toml'));
  expect(await shop.must('setup --agents codex --yes')).toMatchObject({ installs: ['npm ci'] });
  shop.commit(shop.repo, {});
  expect(await taskProblems(shop)).toEqual([]);
  const path = await shop.task('first', { 'app.txt': 'two\n' });
  expect((await shop.must('done', path)).proof.jobs).toMatchObject([{ name: 'lint' }]);
});

test('with no install step, doctor gives the line to add, and done the command to run', async () => {
  const shop = needingInstall('[jobs]\nlint = "npm run lint"\n');
  expect(await taskProblems(shop)).toMatchObject([{ fix: expect.stringContaining('ensure = "npm ci"') }]);
  const path = await shop.task('first', { 'app.txt': 'two\n' });
  expect(await shop.ask('done', path)).toMatchObject({
    detail: expect.stringContaining('ensure = "npm ci"'),
    next: { command: `cd ${path} && npm ci && reins done` },
  });

  shop.commit(shop.repo, { 'reins.toml': '[jobs]\nlint = "npm run lint"\n[worktree]\nsetup.steps = "./bootstrap"\n' });
  expect(await taskProblems(shop)).toEqual([]);
});

test('after any other failure, the next step is the command that failed', async () => {
  const shop = needingInstall('[jobs]\ntest = "exit 3"\n');
  expect((await shop.ask('done')).next.command).toBe(`cd ${shop.repo} && exit 3`);
});

test("a checkout filter finds its key in the task's Git directory, as git-crypt's does", async () => {
  const shop = project();
  const key = shop.write(join(shop.repo, '.git/git-crypt/keys/default'), 'key');
  shop.program(
    'cipher',
    `const fs = require('node:fs');
    const folder = require('node:child_process').execFileSync('git', ['rev-parse', '--git-dir'], { encoding: 'utf8' });
    fs.readFileSync(folder.trim() + '/git-crypt/keys/default');
    process.stdout.write(fs.readFileSync(0).reverse());`,
  );
  for (const [name, value] of Object.entries({ clean: 'cipher', smudge: 'cipher', required: 'true' }))
    shop.git(['config', `filter.git-crypt.${name}`, value]);
  shop.commit(shop.repo, { '.gitattributes': 'secret filter=git-crypt\n', secret: 'plain' });

  const path = await shop.proved('hidden');
  expect([shop.read(path, 'secret'), shop.git(['show', 'HEAD:secret'], path)]).toEqual(['plain', 'nialp']);
  shop.put(path, { '.env': 'A=1' });
  await shop.must('accept --yes', path);
  expect([shop.read(key), shop.traces()]).toEqual(['key', []]);
  expect((await shop.must('uninstall --dry-run')).kept).toContain('.git/reins-kept/');
});

test('on Windows, a task command refuses and names WSL', async () => {
  const shop = project();
  const platform = Object.getOwnPropertyDescriptor(process, 'platform');
  onTestFinished(() => void Object.defineProperty(process, 'platform', platform));
  Object.defineProperty(process, 'platform', { value: 'win32' });
  for (const command of ['start --name a', 'done', 'accept --yes'])
    expect(await shop.ask(command)).toMatchObject({ status: 2, detail: expect.stringContaining('WSL') });
});
