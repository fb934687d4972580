import { spawnSync } from 'node:child_process';
import { listFolder, readOptional } from '../../base/files.ts';

type Entry = [pid: number, parent: number, group: number];

/** Small containers have /proc and no `ps`; macOS has `ps` and no /proc. */
function processTable(): Entry[] {
  const fromProc = listFolder('/proc').flatMap(({ name }): Entry[] => {
    const stat = /^\d+$/.test(name) && /^(\d+) .*\) \S (\d+) (\d+) /s.exec(readOptional(`/proc/${name}/stat`) ?? '');
    return stat ? [[Number(stat[1]), Number(stat[2]), Number(stat[3])]] : [];
  });
  if (fromProc.length) return fromProc;
  const { stdout } = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], { encoding: 'utf8' });
  return (stdout ?? '').split('\n').map((line) => line.trim().split(/\s+/).map(Number) as Entry);
}

/** These process groups, and those that their members' descendants have made for themselves. */
export function groupsUnder(groups: number[]): number[] {
  const table = processTable();
  const found = new Set(groups);
  // A set's iterator also visits what is added on the way.
  for (const group of found) {
    const members = new Set(table.flatMap(([pid, , own]) => (own === group ? pid : [])));
    for (const [, parent, own] of table) if (members.has(parent) && own > 1) found.add(own);
  }
  return [...found];
}
