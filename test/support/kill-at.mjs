// Preloaded with `node --import`. Sends the process SIGKILL at its KILL_AT-th write point: before and after each call
// that changes a file, and halfway through each write.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

let left = Number(process.env.KILL_AT);

function point(lastAct) {
  if (--left !== 0) return;
  lastAct?.();
  process.kill(process.pid, 'SIGKILL');
}

const { writeFileSync, renameSync, rmSync } = fs;

fs.writeFileSync = (file, content) => {
  const bytes = Buffer.from(content);
  point();
  point(() => writeFileSync(file, bytes.subarray(0, bytes.length >> 1)));
  writeFileSync(file, bytes);
  point();
};

fs.renameSync = (from, to) => {
  renameSync(from, to);
  point();
};

fs.rmSync = (path, options) => {
  point();
  rmSync(path, options);
};

syncBuiltinESMExports();
