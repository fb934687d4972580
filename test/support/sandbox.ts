import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../..');
export const BIN = join(ROOT, 'dist/reins.js');

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

/** An empty home, a Git repository and an environment that shares nothing with the machine. Removed after the test. */
export function sandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'reins-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [home, repo, bin, tmp] = ['home', 'shop', 'bin', 'tmp'].map((name) => join(root, name));
  for (const folder of [home, repo, bin, tmp]) mkdirSync(folder);
  // Only these two are on the PATH, so that no test can reach a real gh or agent.
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(GIT, join(bin, 'git'));
  const env = {
    PATH: bin,
    HOME: home,
    TMPDIR: tmp,
    TZ: 'UTC',
    PONDER_OCA: 'off',
    REINS_KEEP: 'off',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.invalid',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.invalid',
  };
  const optionsOf = (options) => ({
    cwd: repo,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options,
    env: { ...env, ...options.env },
  });

  const box = {
    root,
    home,
    repo,
    bin,
    env,
    git: (args, cwd = repo) => execFileSync(GIT, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim(),
    /** Writes a file, by a path from the home folder or an absolute one. Returns its path. */
    write(path, content) {
      const file = resolve(home, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      return file;
    },
    /** Puts a program, written in JavaScript, on the PATH. */
    program(name, source) {
      chmodSync(box.write(join(bin, name), `#!/usr/bin/env node\n${source}`), 0o755);
    },
    /** Runs the built program. */
    run: (args, options = {}) => spawnSync(process.execPath, [BIN, ...args], optionsOf(options)),
    /** The same with --json; `status` is added to the envelope. */
    json(args, options = {}) {
      const { stdout, stderr, status } = box.run([...args, '--json'], options);
      if (!stdout) throw new Error(`reins ${args.join(' ')} printed nothing: ${stderr}`);
      return { ...JSON.parse(stdout), status };
    },
    /** The same without waiting. */
    start: (args, options = {}) =>
      new Promise((done) => {
        const child = execFile(process.execPath, [BIN, ...args, '--json'], optionsOf(options), (_, stdout) =>
          done({ ...JSON.parse(stdout), status: child.exitCode }),
        );
      }),
  };
  box.git(['init', '-q', '-b', 'main']);
  box.git(['config', 'maintenance.auto', 'false']);
  return box;
}
