import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText, encodingFault } from '../base/encoding.ts';
import { failed } from '../base/errors.ts';
import { readBytes } from '../base/files.ts';
import { type Config, configPath, parseConfig } from '../config/config.ts';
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

const PAGE_BYTES = 4096;

/** Git deletes a file and writes it anew, so a reader may find it missing, empty, or cut at the end of a page. */
const mayBeCut = (bytes: Buffer | null): boolean => (bytes?.length ?? 0) % PAGE_BYTES === 0;

/**
 * The text of a working tree's settings, even while a landing rewrites them. Git holds the index's lock for as long as
 * it writes, and by then HEAD has the text that is coming.
 */
export function configTextIn(repository: Repository): string | null {
  const path = configPath(repository.root);
  let bytes = readBytes(path);
  if (mayBeCut(bytes)) {
    const head = existsSync(join(repository.gitDir, 'index.lock')) && repository.commitOf('HEAD');
    // With no lock, Git may have finished since the first reading.
    bytes = (head && repository.fileAt(head, PATHS.config)) || readBytes(path);
  }
  return bytes && decodeText(bytes);
}

/** The settings in a working tree. */
export const configIn = (repository: Repository): Promise<Loaded> =>
  parse(configTextIn(repository), configPath(repository.root));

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
