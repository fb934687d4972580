import { posix } from 'node:path';
import { messageOf } from '../base/errors.ts';
import type { Place } from '../base/locations.ts';
import type { Action } from '../clients/action.ts';
import { findCheckout } from '../git/git.ts';
import type { Project } from '../git/project.ts';
import { Attempt, type Deed, UnreadCalls } from '../rules/attempt.ts';
import type { Breach } from '../rules/kind.ts';
import { hurried } from '../rules/patterns.ts';
import { breachesOf, looksBack, RESPONSES, responseOf } from '../rules/rule.ts';
import { prepareFor } from '../shell/steps.ts';
import { nativePath } from '../shell/words.ts';
import type { Guard } from './load.ts';
import { Machine, MOST_ENTRIES } from './machine.ts';

const MOST_FOLDERS = 20;
const LOOK_BACK_BYTES = [256 * 1024, 4 * 1024 * 1024, Infinity];

export interface Objection {
  guard: Guard;
  project: string;
  /** Never empty. */
  breaches: Breach[];
}

export interface Verdict {
  /** One for each guard that the action breaks, the strictest first. */
  objections: Objection[];
  /** The guards that would have looked back, had there been a session to look through. */
  undecided: Guard[];
  /** About the guards that could not be tried. They do not stop the others. */
  warnings: string[];
}

/** `earlier` is null if the session cannot be read. */
export function verdictOf(
  attempt: Attempt,
  guards: Guard[],
  project: string,
  earlier: readonly Deed[] | null,
): Verdict {
  const verdict: Verdict = { objections: [], undecided: [], warnings: [] };
  for (const guard of guards) {
    const judge = (): void => {
      if (!earlier && looksBack(guard.rule, attempt)) {
        verdict.undecided.push(guard);
        return;
      }
      const breaches = breachesOf(guard.rule, attempt, earlier ?? []);
      if (breaches.length) verdict.objections.push({ guard, project, breaches });
    };
    try {
      if (verdict.warnings.length) hurried(judge);
      else judge();
    } catch (error) {
      if (error instanceof UnreadCalls) verdict.undecided.push(guard);
      else verdict.warnings.push(`Guard ${guard.id} was not applied. ${messageOf(error)}`);
    }
  }
  return verdict;
}

/** Nearly every verdict is settled by the last few calls, so more of a transcript is read only while one is open. */
export async function verdictLookingBack(
  guards: Guard[],
  judge: (guards: Guard[], lastBytes: number) => Promise<Verdict | null>,
): Promise<Verdict> {
  const verdict: Verdict = { objections: [], undecided: guards, warnings: [] };
  for (const lastBytes of LOOK_BACK_BYTES) {
    const next = verdict.undecided.length ? await judge(verdict.undecided, lastBytes) : null;
    if (!next) break;
    verdict.objections.push(...next.objections);
    verdict.warnings.push(...next.warnings);
    verdict.undecided = next.undecided;
  }
  return verdict;
}

/** The other repositories that the attempt reaches into. */
function projectsVisited(attempt: Attempt, own: Project, machine: Machine): Project[] {
  const written = attempt.allChanges.flatMap(({ change }) => machine.spellings(change.path, change.kind === 'edit'));
  const folders = [...written.map((path) => posix.dirname(path)), ...attempt.steps.map((step) => attempt.pathOf(step))];
  const projects = [...new Set(folders)]
    .slice(0, MOST_FOLDERS)
    .map(nativePath)
    .filter((folder) => findCheckout(folder))
    .map((folder) => machine.projectAt(folder));
  return projects.filter(({ name }, at) => name !== own.name && at === projects.findIndex((one) => one.name === name));
}

function searchWarnings({ tooLarge }: Machine, guards: Guard[]): string[] {
  if (!guards.some(({ rule }) => rule.kind === 'protect-path')) return [];
  return tooLarge.map((folder) => `A guard on paths saw only the first ${MOST_ENTRIES} entries of ${folder}.`);
}

const strictness = ({ guard }: Objection): number => RESPONSES.indexOf(responseOf(guard.rule));

/** One for each guard, the strictest first. */
export const ranked = (objections: Objection[]): Objection[] =>
  objections
    .filter(({ guard }, at) => at === objections.findIndex((other) => other.guard.id === guard.id))
    .sort((a, b) => strictness(a) - strictness(b));

/**
 * Tries an action that is about to be made from `place`. The guards of its project judge all of it, and those of any
 * other repository judge what is done there. `lookBack` is called only if a guard needs the session so far.
 */
export async function verdictOn(
  action: Action,
  place: Place,
  guardsOf: (project: Project) => Guard[],
  lookBack?: (project: Project, lastBytes: number) => Promise<readonly Deed[] | null>,
): Promise<Verdict> {
  if (action.shell) await prepareFor(action.subject, action.shell);
  const machine = new Machine(place);
  const own = machine.projectAt(place.cwd);
  const attempt = new Attempt(action, machine.siteOf(own));
  const ownGuards = guardsOf(own);
  const first = verdictOf(attempt, ownGuards, own.name, null);
  const second = await verdictLookingBack(first.undecided, async (guards, lastBytes) => {
    const earlier = await lookBack?.(own, lastBytes);
    return earlier ? verdictOf(attempt, guards, own.name, earlier) : null;
  });
  const visits = projectsVisited(attempt, own, machine).map((project) =>
    verdictOf(new Attempt(action, machine.siteOf(project), { visiting: true }), guardsOf(project), project.name, null),
  );
  const all = [first, second, ...visits];
  return {
    objections: ranked(all.flatMap((verdict) => verdict.objections)),
    undecided: second.undecided,
    warnings: [...all.flatMap((verdict) => verdict.warnings), ...searchWarnings(machine, ownGuards)],
  };
}
