import { dirname, resolve } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { findCheckout } from '../../base/git.ts';
import type { Place } from '../../base/locations.ts';
import type { Project } from '../../base/project.ts';
import { shellWord } from '../../base/text.ts';
import type { Attempt } from './attempt.ts';
import type { Guard } from './guards.ts';
import { Machine } from './live.ts';
import { type Breach, changesOf, Trial } from './match.ts';
import type { Rule } from './rule.ts';
import { stepsOf } from './steps.ts';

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

/** The other repositories that the attempts reach into, each with its share of them. */
function visits(attempts: Attempt[], own: Project, machine: Machine): Map<string, [Project, Attempt[]]> {
  const reached: [folder: string, attempt: Attempt][] = [];
  for (const change of changesOf(attempts, machine.siteOf(own)))
    for (const path of machine.spellings(change.path, change.kind === 'edit')) reached.push([dirname(path), change]);
  for (const attempt of attempts)
    if (attempt.kind === 'command')
      for (const { folder, program, args } of stepsOf(attempt.command)) {
        if (!folder) continue;
        const cwd = resolve(attempt.cwd, folder);
        reached.push([cwd, { kind: 'command', command: [program, ...args].map(shellWord).join(' '), cwd }]);
      }
  const found = new Map<string, [Project, Attempt[]]>();
  for (const folder of [...new Set(reached.map(([folder]) => folder))].slice(0, MOST_FOLDERS)) {
    const project = machine.projectAt(folder);
    if (project.name === own.name || !findCheckout(folder)) continue;
    const share = reached.flatMap(([where, attempt]) => (where === folder ? attempt : []));
    found.set(project.name, [project, [...(found.get(project.name)?.[1] ?? []), ...share]]);
  }
  return found;
}

/**
 * Tries attempts that are about to be made from `place`. The guards of its project judge all of them, and those of
 * any other repository judge what is done there.
 */
export function verdictOn(
  attempts: Attempt[],
  place: Place,
  guardsOf: (project: Project, matters: (rule: Rule) => boolean) => Guard[],
): Verdict {
  const machine = new Machine(place);
  const own = machine.projectAt(place.cwd);
  const verdict: Verdict = { objections: [], warnings: [] };
  function judge(project: Project, share: Attempt[]): void {
    const trial = new Trial(share, machine.siteOf(project));
    function mayObject(rule: Rule): boolean {
      try {
        return trial.breaches(rule, HURRIED_MS).length > 0;
      } catch {
        return true; // It has not been checked yet, and may be unsound.
      }
    }
    for (const guard of guardsOf(project, mayObject)) {
      if (verdict.objections.some((objection) => objection.guard.id === guard.id)) continue;
      try {
        const [breach] = trial.breaches(guard.rule, verdict.warnings.length ? HURRIED_MS : undefined);
        if (breach) verdict.objections.push({ ...breach, guard, project: project.name });
      } catch (error) {
        verdict.warnings.push(`Guard ${guard.id} was not applied. ${messageOf(error)}`);
      }
    }
  }
  judge(own, attempts);
  if (!verdict.objections.length)
    for (const [project, share] of visits(attempts, own, machine).values()) judge(project, share);
  return verdict;
}
