import type { Context } from '../../base/context.ts';
import { isSystemError, ReinsError } from '../../base/errors.ts';
import { AGENT_FILES } from '../../config/ownership.ts';
import { carryOut } from '../apply.ts';
import { openInstallation } from '../installation.ts';
import { makePlan, type Plan } from '../plan.ts';
import { findProjectScope, type Scope } from '../scope.ts';

/** The part of a refresh that rewrites our text where it is. Anything that would touch the person's words is left to them. */
async function planText(context: Context, scope: Scope): Promise<Plan> {
  const plan = await makePlan(await openInstallation(context, scope));
  const { sources } = plan.installation.layout;
  const ofAgentFiles = plan.changes.filter(({ path }) => AGENT_FILES.includes(path));
  const movesText = ofAgentFiles.some(({ before, after }) => !before || !after);
  const savesWords = plan.changes.some(({ path }) => path.startsWith(scope.saved) || sources.includes(path));
  return { ...plan, changes: movesText || savesWords ? [] : ofAgentFiles, driver: null, mapping: [] };
}

/**
 * Brings the instruction files of a checkout into line with its shared notes, and returns those that it changed. Where
 * it cannot, they stay as they are, and `reins refresh` says why.
 */
export async function recompile(given: Context, root: string): Promise<string[]> {
  const context = { ...given, cwd: root };
  const scope = findProjectScope(context);
  try {
    if (!scope || !(await openInstallation(context, scope)).installed) return [];
    const { changes } = await carryOut(scope, () => planText(context, scope));
    return changes.map(({ path }) => path);
  } catch (error) {
    if (error instanceof ReinsError || isSystemError(error)) return [];
    throw error;
  }
}
