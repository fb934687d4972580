import { indent, table } from '../base/layout.ts';
import type { Style } from '../base/operation.ts';
import { MERGE_DRIVER } from '../config/ownership.ts';
import { git } from '../git/git.ts';
import { type Change, sameBytes } from './draft.ts';
import type { Plan } from './plan.ts';

/** One line of a plan, as people and scripts see it. */
export interface Step {
  path: string;
  action: 'create' | 'update' | 'delete';
  what: string;
}

const DRIVER = `Git setting merge.${MERGE_DRIVER}.driver`;

function actionOf(changes: Change[]): Step['action'] {
  if (changes.every(({ before }) => !before)) return 'create';
  return changes.every(({ after }) => !after) ? 'delete' : 'update';
}

/** One step for each file, or for a skill's whole folder. */
function stepsFor(changes: Change[]): Step[] {
  const files = new Map<string, Change>();
  for (const change of changes)
    files.set(change.file, { ...change, before: (files.get(change.file) ?? change).before });
  const groups = new Map<string, Change[]>();
  for (const change of files.values()) {
    const path = change.group ?? change.path;
    if (!sameBytes(change.before, change.after)) groups.set(path, [...(groups.get(path) ?? []), change]);
  }
  return [...groups].map(([path, members]) => ({
    path,
    action: actionOf(members),
    what: members[0]?.what ?? '',
  }));
}

export const stepsOf = ({ changes, driver, mapping }: Plan): Step[] => [
  ...stepsFor(changes).sort((a, b) => (a.path < b.path ? -1 : 1)),
  ...mapping.map(
    (args): Step => ({
      path: `Git setting ${args.at(-2)}`,
      action: args.includes('--add') ? 'create' : 'delete',
      what: 'for fetching Proofs',
    }),
  ),
  ...(driver
    ? [{ path: DRIVER, action: driver === 'set' ? 'create' : 'delete', what: 'for generated files' } as const]
    : []),
];

/** What is out of date. A copy that Git ignores may be missing, as it is in a fresh clone. */
export function driftOf({ changes, installation: { scope, context } }: Plan): Step[] {
  const stale = stepsFor(
    changes.filter(({ incidental, local, before }) => !incidental && !(local && !before && scope.checkout)),
  );
  const missing = stale.flatMap(({ path, action }) => (action === 'create' ? path : []));
  const ignored =
    scope.checkout && missing.length ? git(['check-ignore', '--', ...missing], scope.base, context.env) : null;
  return stale.filter(({ path }) => !ignored?.split('\n').includes(path));
}

/** Skills in one folder that are treated alike share a line. */
function folded(steps: Step[]): Step[] {
  const lines = new Map<string, Step>();
  for (const step of steps) {
    // The folder itself is never deleted: the person's own skills are in it.
    const [, folder, name] =
      (step.what === 'skill' && step.action !== 'delete' && /^(.*\/)([^/]+)\/$/.exec(step.path)) || [];
    const key = `${step.action} ${folder ?? step.path}`;
    const earlier = lines.get(key)?.what;
    lines.set(
      key,
      folder ? { ...step, path: folder, what: earlier ? `${earlier}, ${name}` : `skills: ${name}` } : step,
    );
  }
  return [...lines.values()];
}

export function listSteps(steps: Step[], path: Style['path'] = (text) => text): string {
  const rows = folded(steps).map((step) => [step.action, path(step.path), step.what]);
  return indent(table(rows).join('\n'), 2);
}
