import { decodeText, encodingFault } from '../base/encoding.ts';
import { failed } from '../base/errors.ts';
import { type Config, configPath, parseConfig } from '../config/config.ts';
import { configTextAt } from '../config/config-text.ts';
import { PATHS } from '../config/ownership.ts';
import type { Repository } from '../git/repository.ts';

export type TaskConfig = Pick<
  Config,
  | 'repository'
  | 'project'
  | 'gate'
  | 'acceptance'
  | 'worktree'
  | 'jobs'
  | 'scopes'
  | 'generated'
  | 'standards'
  | 'checkpoints'
>;

export interface Loaded {
  config: TaskConfig;
  warnings: string[];
}

async function parse(source: string | null, path: string): Promise<Loaded> {
  // A command with a misread character is another command.
  const fault = encodingFault((source ?? '').replace(/^\s*#.*$/gm, ''));
  if (fault) throw failed('bad_config', `${path}: ${fault}`);
  return parseConfig(source, path);
}

/** The settings in a working tree. */
export const configIn = (repository: Repository): Promise<Loaded> =>
  parse(configTextAt(repository.root, repository.env), configPath(repository.root));

/** The settings in a commit. `label` names the commit in messages. */
export async function configAt(repository: Repository, commit: string, label: string): Promise<TaskConfig> {
  const bytes = repository.fileAt(commit, PATHS.config);
  return (await parse(bytes && decodeText(bytes), `${PATHS.config} on ${label}`)).config;
}

/** One command or several, as a list. */
export const listed = (commands: string | string[] | undefined): string[] => [commands ?? []].flat();

export const timeLimit = (config: TaskConfig): number => config.gate.timeout ?? 600;

export const failsFast = (config: TaskConfig): boolean => config.gate.fail_fast ?? true;

export const branchPrefix = (config: TaskConfig): string => config.worktree.branch_prefix ?? 'agent/';
