import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { GROUPS } from '../../src/cli/table.ts';
import { runInside } from './in-process.ts';
import { sandbox } from './sandbox.ts';

/** The test job of most tests: it fails if there is a file called `broken`, and counts its runs in `$HOME/runs`. */
export const JOBS = `[jobs]\ntest = 'echo test >> "$HOME/runs"; test ! -e broken'\n`;

/** A resource that is a file in the home folder. */
export const RESOURCE = `[worktree.resources.db]
create = 'echo @port@ > "$HOME/@resource@.db"'
destroy = '/bin/rm -f "$HOME/@resource@.db"'
`;

/** Someone at a terminal, who gives this answer. `meanwhile` happens while they read the preview. */
export const person = (answer, meanwhile = () => {}) => {
  const seen = [];
  return { seen, show: (text) => seen.push(text), confirm: () => Promise.resolve(meanwhile()).then(() => answer) };
};

/**
 * The points at which to kill a command, without end: every `stride`-th, from a start that the test's name seeds. With
 * REINS_TEST_ALL_KILLS=1, all of them.
 */
export function* killPoints(stride) {
  const step = process.env.REINS_TEST_ALL_KILLS === '1' ? 1 : stride;
  const seed = createHash('sha256').update(expect.getState().currentTestName).digest()[0];
  for (let point = 1 + (seed % step); ; point += step) yield point;
}

/** A repository with one commit, whose commands run in this process. */
export function project(config = JOBS, files = {}) {
  const box = sandbox();
  chmodSync(box.write(join(box.bin, 'true'), '#!/bin/sh\n'), 0o755); // The merge driver of generated files.
  const call = (args, json, cwd, options) =>
    runInside(box, GROUPS, typeof args === 'string' ? args.split(' ') : args, json, { cwd, ...options });
  const shop = {
    ...box,
    text: (args, cwd = box.repo, options = {}) => call(args, false, cwd, options),
    async ask(args, cwd = box.repo, options = {}) {
      const { stdout, exitCode } = await call(args, true, cwd, options);
      return { ...JSON.parse(stdout), status: exitCode };
    },
    /** The same, for a command that has to succeed. */
    async must(args, cwd = box.repo, options = {}) {
      const result = await shop.ask(args, cwd, options);
      if (!result.ok) throw new Error(`reins ${args}: ${result.detail}`);
      return result;
    },
    put(folder, contents) {
      for (const [path, content] of Object.entries(contents)) box.write(join(folder, path), content);
    },
    commit(folder, contents) {
      shop.put(folder, contents);
      box.git(['add', '--all'], folder);
      const message = `Change ${Object.keys(contents).join(', ')}`;
      const summary = box.git(['-c', 'core.abbrev=no', 'commit', '--allow-empty', '-m', message], folder);
      return /^\[.* ([\da-f]{40,})\] /m.exec(summary)[1];
    },
    tip: (name = 'main', folder = box.repo) => box.git(['rev-parse', name], folder),
    refs: (prefix) => box.git(['for-each-ref', '--format=%(refname)', prefix]).split('\n').filter(Boolean),
    read: (...path) => (existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : null),
    runs: () => shop.read(box.home, 'runs')?.trim().split('\n') ?? [],
    resources: () => readdirSync(box.home).filter((name) => name.endsWith('.db')),
    hook: (name, script) => chmodSync(box.write(join(box.repo, '.git/hooks', name), `#!/bin/sh\n${script}\n`), 0o755),
    /** Starts a task, commits these files if there are any, and returns its folder. */
    async task(name, contents) {
      const { path } = await shop.must(['start', '--name', name]);
      if (contents) shop.commit(path, contents);
      return path;
    },
    async proved(name, contents = { [`${name}.txt`]: name }) {
      const path = await shop.task(name, contents);
      await shop.must('done', path);
      return path;
    },
    /** Every trace of a task that is not meant to outlive it. */
    traces: () => [
      ...[
        `${box.repo}.worktrees`,
        ...[
          'worktrees',
          'reins/resources',
          'reins/pending-worktrees',
          'reins/integration-landings',
          'reins/parked-tasks',
        ].map((name) => join(box.repo, '.git', name)),
      ].flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : [])),
      ...shop.refs('refs/heads/agent'),
      ...shop.refs('refs/worktree'),
      ...shop.resources(),
    ],
  };
  shop.commit(box.repo, {
    'reins.toml': config,
    '.gitignore': '.env*\n!.env.example\nbuild/\n',
    'app.txt': 'one\n',
    ...files,
  });
  return shop;
}
