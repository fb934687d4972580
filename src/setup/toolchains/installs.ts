import { isAbsolute } from 'node:path';
import { shellWord } from '../../base/text.ts';
import { commandsReached } from './commands-reached.ts';
import { hasLockFile, packageInstall } from './packages.ts';
import type { ProjectFolder } from './project-folder.ts';
import { pythonInstall } from './python.ts';

/** A command that a new worktree needs before its checks can run. Cargo and Go fetch what they need by themselves. */
export interface Install {
  command: string;
  /** One of these paths is there once it has run. */
  leaves: string[];
}

/** The packages of the folders that the checks go into and that have a lock file of their own. */
function nestedInstalls(project: ProjectFolder, checks: string[]): Install[] {
  const folders = new Set(checks.flatMap((check) => commandsReached(project, check)).map(({ folder }) => folder));
  return [...folders].flatMap((folder) => {
    const isInside = !isAbsolute(folder) && !folder.startsWith('.');
    const command = isInside && hasLockFile(project.at(folder)) && packageInstall(project.at(folder));
    return command ? { command: `cd ${shellWord(folder)} && ${command}`, leaves: [`${folder}/node_modules`] } : [];
  });
}

/** What installs the project's dependencies, for these check commands. */
export function detectInstalls(project: ProjectFolder, checks: string[]): Install[] {
  const installs = [
    { command: packageInstall(project), leaves: ['node_modules', '.pnp.cjs'] },
    { command: pythonInstall(project), leaves: ['.venv'] },
    { command: project.has('mix.lock') ? 'mix deps.get' : null, leaves: ['deps'] },
  ];
  return [
    ...installs.flatMap(({ command, leaves }) => (command ? { command, leaves } : [])),
    ...nestedInstalls(project, checks),
  ];
}
