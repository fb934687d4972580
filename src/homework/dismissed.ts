import type { Context } from '../base/context.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { plural } from '../base/text.ts';
import { projectAt } from '../git/project.ts';
import { localTime } from '../history/describe.ts';
import { type Dismissal, Dismissals } from './dismissals.ts';
import { shortId } from './draft.ts';

/** One decision: a whole finding, or one occurrence of it. */
interface Dismissed extends Pick<Dismissal, 'category' | 'title' | 'whole' | 'time' | 'relayedBy'> {
  id: string;
  occurrences: Pick<Dismissal, 'session' | 'line' | 'project'>[];
}

interface Result extends Outcome {
  /** Newest first. */
  dismissed: Dismissed[];
}

export function run({ allProjects }: { allProjects: boolean }, context: Context): Result {
  const { entries, warnings } = new Dismissals(context);
  const here = projectAt(context.cwd, context.env).name;
  const decisions = new Map<string, Dismissed>();
  for (const { finding: id, category, title, whole, time, relayedBy, session, line, project } of entries) {
    const key = whole ? id : `${id} ${session} ${line}`;
    const decision = decisions.get(key) ?? { id, category, title, whole, time, relayedBy, occurrences: [] };
    decisions.set(key, decision);
    decision.occurrences.push({ session, line, project });
  }
  const dismissed = [...decisions.values()]
    .filter(({ occurrences }) => allProjects || occurrences.some(({ project }) => project === here))
    .sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  const next = dismissed.length < decisions.size ? 'reins homework dismissed --all-projects' : null;
  return { dismissed, warnings, next };
}

export function render({ dismissed }: Result, { dim }: Style): string {
  if (!dismissed.length) return 'No finding is dismissed.';
  const lines = dismissed.map(({ id, title, whole, time, occurrences }) => {
    const places = occurrences.map(({ session, line }) => `${shortId(session)}:${line}`);
    const extent = whole ? plural(places.length, 'occurrence') : `only at ${places[0]}`;
    return `${id}  ${title} ${dim(`(${extent}; dismissed ${localTime(Date.parse(time)).slice(0, 10)})`)}`;
  });
  return [...lines, '', dim('"reins homework dismiss ID --undo" brings one back.')].join('\n');
}
