import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import { ReinsError, refused } from '../base/errors.ts';
import { fields, items, string } from '../base/json.ts';
import type { Repository } from '../git/repository.ts';
import { footprintOperations } from '../setup/index.ts';

/** The paths that it changed. A project in which reins is not set up has no agent files to keep. */
async function refresh(
  context: Context,
  { root, env }: Repository,
  input: { check?: boolean; lenient?: boolean },
): Promise<string[]> {
  const operation = footprintOperations.find(({ name }) => name === 'refresh');
  if (!operation) throw new Error('There is no operation "refresh"');
  try {
    const result = await (await operation.load()).run(
      { ...v.parse(operation.input, {}), ...input },
      { ...context, cwd: root, env },
    );
    return items(fields(result).changes).map((change) => string(fields(change).path));
  } catch (error) {
    if (error instanceof ReinsError && (error.kind === 'not_set_up' || error.kind === 'not_a_project')) return [];
    throw error;
  }
}

export const refreshAgentFiles = (context: Context, worktree: Repository): Promise<string[]> =>
  refresh(context, worktree, {});

export async function requireFreshAgentFiles(context: Context, worktree: Repository): Promise<void> {
  try {
    await refresh(context, worktree, { check: true, lenient: true });
  } catch (error) {
    if (!(error instanceof ReinsError && error.kind === 'drift')) throw error;
    throw refused(
      'stale_agent_files',
      `The agents' files are stale. ${error.message}\nRefresh them, and commit the result.`,
      'reins refresh',
    ).with(error.payload);
  }
}

/** Makes the copies that Git ignores, such as skills, unless that would also change a tracked file. Returns warnings. */
export async function materialize(context: Context, worktree: Repository): Promise<string[]> {
  try {
    await requireFreshAgentFiles(context, worktree);
    await refresh(context, worktree, { lenient: true });
    return [];
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    return [`Run "reins refresh" in ${worktree.root}. ${error.message}`];
  }
}
