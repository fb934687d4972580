// Installs and builds whatever is missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
// It is plain JavaScript because it runs before any dependency exists. It writes to standard error only.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const stampFile = join(root, 'dist', 'build-id');

function run(command, args, options) {
  const { status } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function sourceHash() {
  const inFolder = (folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));
  const hash = createHash('sha256');
  for (const path of [...['src', 'wasm', 'scripts'].flatMap(inFolder), 'package.json'].sort()) {
    if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest('hex').slice(0, 16);
}

const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
if (!Object.keys(devDependencies).every((name) => existsSync(join(root, 'node_modules', name)))) {
  // The flags undo what an outer `npm install --global` or NODE_ENV=production would pass down.
  const flags = ['--include=dev', '--global=false', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', '.'];
  run('npm', ['ci', ...flags], { shell: process.platform === 'win32' });
}

const id = sourceHash();
if (!existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== id) {
  run(process.execPath, ['--import', 'tsx', 'scripts/build.ts']);
  writeFileSync(stampFile, id);
}
