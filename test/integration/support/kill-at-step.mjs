// Preloaded with --import. Kills the process just before its Nth step that could change something, or as it exits.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const READS =
  /^(?:status|rev-parse|rev-list|merge-base|for-each-ref|show-ref|cat-file|diff-tree|ls-files|ls-tree|check-ignore|check-ref-format)$/;
let left = Number(process.env.KILL_AT_STEP);

function step() {
  if (--left === 0) process.kill(process.pid, 'SIGKILL');
}

function watch(module, name, changes) {
  const real = module[name];
  module[name] = (...args) => {
    if (changes(...args)) step();
    return real(...args);
  };
}

watch(fs, 'renameSync', () => true);
for (const name of ['rmSync', 'rmdirSync']) watch(fs, name, (path) => fs.existsSync(path));
watch(childProcess, 'spawn', () => true);
watch(childProcess, 'spawnSync', (_, args) => !args.some((arg) => READS.test(arg)));
syncBuiltinESMExports();
process.on('exit', step);
