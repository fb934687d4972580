import type { Repository } from '../../git/repository.ts';
import type { TaskConfig } from '../config.ts';
import { installAdvice, missingInstallSteps, notInstalled } from '../dependencies.ts';
import { goTo } from '../situation.ts';
import { hasFailed, type JobResult } from './schedule.ts';

const NOT_FOUND_CODE = 127;
const NOT_FOUND = /not found|cannot find (?:module|package)|no module named|failed to spawn|running an install/i;

export interface Advice {
  text: string;
  next: string;
}

const lacksSomething = ({ exitCode, output }: JobResult): boolean =>
  exitCode === NOT_FOUND_CODE || NOT_FOUND.test(output);

/** What to do about the failed jobs of `done`. To run it again unchanged would only fail again. */
export function adviceOn(
  jobs: JobResult[],
  { repository, config }: { repository: Repository; config: TaskConfig },
  reproduce: (command: string) => string,
): Advice {
  const failures = jobs.filter(hasFailed);
  const installs = failures.some(lacksSomething) ? notInstalled(repository, config) : [];
  if (!installs.length)
    return {
      text: 'Fix that and commit, then run "reins done" again.',
      next: reproduce(failures[0]?.command ?? 'reins done'),
    };
  const missing = missingInstallSteps(repository, config);
  const forLater = missing.length ? `\nNew tasks will lack them too. ${installAdvice(missing)}` : '';
  // A command may change its folder.
  const steps = installs.map((command) => (command.startsWith('cd ') ? `(${command})` : command));
  return {
    text: `The project's dependencies are not installed in this checkout.${forLater}`,
    next: [goTo(repository.root), ...steps, 'reins done'].join(' && '),
  };
}
