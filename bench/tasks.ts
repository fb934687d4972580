import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

const FILES = 50_000;
const IN_A_FOLDER = 100;
/** For any command, as a multiple of `node -e 0`. */
const BUDGET = 15;

/** `done` on a commit that it has proved, in a task's worktree of a large repository. */
export function benchTasks(scratch: string, rounds: number): void {
  const [home, repo] = [join(scratch, 'home'), join(scratch, 'large')];
  mkdirSync(home);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n');
  for (let file = 0; file < FILES; file++) {
    const folder = join(repo, 'src', `part${Math.floor(file / IN_A_FOLDER)}`);
    if (file % IN_A_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${file}.js`), `export const value = ${file % 1000};\n`);
  }
  writeFileSync(
    join(repo, 'reins.toml'),
    '[jobs]\ntest = "node -e 0"\n[scopes.first]\npaths = ["src/part0/"]\ngate = "node -e 0"\n',
  );
  const env = cleanEnv(home);
  const git = (cwd: string, ...args: string[]): Command => ({ words: ['git', ...args], cwd, env });
  const reins = (cwd: string, ...args: string[]): Command => ({ words: [process.execPath, REINS, ...args], cwd, env });
  const commit = (cwd: string): void => {
    runOnce(git(cwd, 'add', '--all'));
    runOnce(git(cwd, 'commit', '-qm', 'Change'));
  };
  runOnce(git(repo, 'init', '-qb', 'main'));
  commit(repo);
  runOnce(reins(repo, 'setup', '--agents', 'claude,codex', '--yes'));
  commit(repo);
  const { path } = JSON.parse(runOnce(reins(repo, 'start', '--name', 'change', '--json')).stdout) as { path: string };
  writeFileSync(join(path, 'src/part0/file0.js'), 'export const value = -1;\n');
  commit(path);
  const first = runOnce(reins(path, 'done')).ms;

  const measure = (title: string): void => {
    if (!JSON.parse(runOnce(reins(path, 'done', '--json')).stdout).reused) throw new Error('The Proof was not reused');
    const node = { words: [process.execPath, '-e', '0'], cwd: path, env };
    const times = race({ node, status: git(path, 'status'), done: reins(path, 'done') }, rounds);
    console.log(`\n${title}`);
    show('node -e 0', times.node, 'ms');
    show('git status', times.status, 'ms');
    show('reins done', times.done, 'ms');
    show('reins done', times.done / times.node, '× node -e 0', BUDGET);
  };
  measure(`done on an unchanged commit, among ${FILES.toLocaleString('en')} files`);
  show('the first done, with two jobs', first, 'ms');
  writeFileSync(join(repo, 'other.txt'), 'other\n');
  commit(repo);
  const again = runOnce(reins(path, 'done')).ms;
  measure('The same once the trunk has moved');
  show('the first done after the move', again, 'ms');
}
