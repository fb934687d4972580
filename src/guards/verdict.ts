import { dirname, resolve } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { findCheckout } from '../base/git.ts';
import type { Place } from '../base/locations.ts';
import type { Project } from '../base/project.ts';
import type { Attempt } from '../rules/attempt.ts';
import type { Rule } from '../rules/rule.ts';
import { type Act, type Breach, changesOf, Trial } from '../rules/trial.ts';
import { stepsOf } from '../shell/steps.ts';
import type { Concern, Guard } from './load.ts';
import { Machine } from './machine.ts';

/** Once one pattern has run out of time, the others together must still end before the client gives up. */
const HURRIED_MS = 50;
const MOST_FOLDERS = 20;

export interface Objection extends Breach {
  guard: Guard;
  project: string;
}

export interface Verdict {
  /** One for each guard that the attempts break. */
  objections: Objection[];
  /** About the guards that could not be tried. They do not stop the others. */
  warnings: string[];
}

async function actOf(attempt: Attempt): Promise<Act> {
  if (attempt.kind !== 'command') return attempt;
  const steps = stepsOf(attempt.command, null);
  return steps ? { kind: 'run', steps, cwd: attempt.cwd } : (await import('../rules/match.ts')).actOf(attempt);
}

/** The other repositories that the acts reach into, each with its share of them. */
function visits(acts: Act[], own: Project, machine: Machine): [Project, Act[]][] {
  const reached: [folder: string, act: Act][] = [];
  for (const change of changesOf(acts, machine.siteOf(own)))
    for (const path of machine.spellings(change.path, change.kind === 'edit')) reached.push([dirname(path), change]);
  for (const act of acts)
    if (act.kind === 'run')
      for (const step of act.steps)
        if (step.folder) reached.push([resolve(act.cwd, step.folder), { ...act, steps: [step] }]);
  const found = new Map<string, [Project, Act[]]>();
  for (const folder of [...new Set(reached.map(([folder]) => folder))].slice(0, MOST_FOLDERS)) {
    const project = machine.projectAt(folder);
    if (project.name === own.name || !findCheckout(folder)) continue;
    const share = reached.filter(([where]) => where === folder).map(([, act]) => act);
    found.set(project.name, [project, [...(found.get(project.name)?.[1] ?? []), ...share]]);
  }
  return [...found.values()];
}

/**
 * Tries attempts that are about to be made from `place`. The guards of its project judge all of them, and those of
 * any other repository judge what is done there.
 */
export async function verdictOn(
  attempts: Attempt[],
  place: Place,
  guardsOf: (project: Project, concern: Concern) => Guard[],
): Promise<Verdict> {
  const acts = await Promise.all(attempts.map(actOf));
  const machine = new Machine(place);
  const own = machine.projectAt(place.cwd);
  const verdict: Verdict = { objections: [], warnings: [] };
  function judge(project: Project, share: Act[]): void {
    const trial = new Trial(share, machine.siteOf(project));
    function mayObject(rule: Rule): boolean {
      try {
        return trial.breaches(rule, HURRIED_MS).length > 0;
      } catch {
        return true; // It has not been checked yet, and may be unsound.
      }
    }
    for (const guard of guardsOf(project, { kind: (kind) => trial.concerns(kind), rule: mayObject })) {
      if (verdict.objections.some((objection) => objection.guard.id === guard.id)) continue;
      try {
        const [breach] = trial.breaches(guard.rule, verdict.warnings.length ? HURRIED_MS : undefined);
        if (breach) verdict.objections.push({ ...breach, guard, project: project.name });
      } catch (error) {
        verdict.warnings.push(`Guard ${guard.id} was not applied. ${messageOf(error)}`);
      }
    }
  }
  judge(own, acts);
  if (!verdict.objections.length) for (const [project, share] of visits(acts, own, machine)) judge(project, share);
  return verdict;
}
