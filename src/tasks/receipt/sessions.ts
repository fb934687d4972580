import type { Context } from '../../base/context.ts';
import { forgottenLog } from '../../history/forgotten.ts';
import { SuccessJudge, type Verdict } from '../../history/success/judge.ts';
import type { Receipt } from '../gate/receipt.ts';
import { candidatesFor } from './candidates.ts';
import { type Trail, trailOf } from './trail.ts';
import type { Workplace } from './workplace.ts';

const KEYS: Record<Verdict, NonNullable<Receipt['claims']['last']>> = {
  'borne-out': 'borneOut',
  contradicted: 'contradicted',
  'no-run': 'noRun',
  'edited-since': 'editedSince',
  unknown: 'unknown',
};

export interface Sessions extends Pick<Receipt, 'sessions' | 'claims'> {
  /** As `CLIENT:ID`. */
  ids: Set<string>;
  whole: boolean;
}

export const noSessions = (whole: boolean): Sessions => ({
  sessions: { count: 0, subagents: 0, clients: [] },
  claims: { borneOut: 0, contradicted: 0, noRun: 0, editedSince: 0, unknown: 0, last: null },
  ids: new Set(),
  whole,
});

const idOf = ({ client, header }: Trail): string => `${client}:${header.id}`;

/** Each session with its subagents. They share a judge, since one may edit and another run the tests. */
function familiesOf(trails: Trail[]): Trail[][] {
  const parents = new Map(
    trails.flatMap((trail) =>
      trail.header.parent ? [[idOf(trail), `${trail.client}:${trail.header.parent}`] as const] : [],
    ),
  );
  const families = new Map<string, Trail[]>();
  for (const trail of trails) {
    const line = new Set([idOf(trail)]);
    for (const id of line) line.add(parents.get(id) ?? id);
    const head = [...line].at(-1) ?? '';
    families.set(head, [...(families.get(head) ?? []), trail]);
  }
  return [...families.values()];
}

interface Made {
  time: number;
  verdict: Verdict;
  /** Two claims that share one of these are a claim and its copy in a resumed or forked session. */
  marks: string[];
}

function claimsOf(family: Trail[]): Made[] {
  const judge = new SuccessJudge(() => false);
  // A session that only delegates speaks of this branch, unless its subagents worked on others too.
  const single = !family.some(({ strayed }) => strayed);
  const steps = family
    .flatMap((trail) => trail.steps.map((step) => ({ ...step, trail })))
    .sort((a, b) => a.event.time - b.event.time);
  const repeats = new Map<string, number>();
  let begun = false;
  return steps.flatMap(({ event, here, trail }) => {
    begun ||= here === true;
    if (event.kind !== 'assistant') {
      judge.push(event);
      return [];
    }
    judge.hear(event.text);
    if (!(here ?? (single && begun))) return [];
    const { id, forkOf, copiesFork } = trail.header;
    const repeat = (repeats.get(`${id} ${event.text}`) ?? 0) + 1;
    repeats.set(`${id} ${event.text}`, repeat);
    // A reply makes one claim about a check, however often it says so.
    const byCheck = new Map(
      judge
        .judge(event.text)
        .reverse()
        .map((judged) => [judged.check, judged]),
    );
    return [...byCheck.values()].map(({ check, verdict, claim, edit }) => ({
      time: event.time,
      // Before any edit, words about some named tests only describe the project.
      verdict: verdict === 'no-run' && !claim.sweeping && !edit ? 'unknown' : verdict,
      marks: [event.time || [], `${copiesFork ? forkOf : id} ${repeat}`]
        .flat()
        .map((mark) => `${trail.client} ${mark} ${check} ${event.text}`),
    }));
  });
}

/** The sessions that produced a branch, and how their claims of success stand. */
export async function sessionsBehind(context: Context, place: Workplace): Promise<Sessions> {
  const { sources, whole } = candidatesFor(context, place);
  const forgotten = new Set(
    forgottenLog(context)
      .read()
      .entries.map(({ session }) => session),
  );
  const trails: Trail[] = [];
  for (const source of sources) {
    const trail = await trailOf(source, place);
    if (!forgotten.has(trail.header.id) && !forgotten.has(trail.header.parent ?? '')) trails.push(trail);
  }
  const families = familiesOf(trails).filter((family) => family.some(({ produced }) => produced));
  const members = families.flat().filter(({ present, header }) => present || !header.parent);
  const seen = new Set<string>();
  const made = families
    .flatMap(claimsOf)
    .sort((a, b) => a.time - b.time)
    .filter(({ marks }) => !marks.some((mark) => seen.has(mark)) && marks.map((mark) => seen.add(mark)));

  const { claims } = noSessions(true);
  for (const { verdict } of made) claims[KEYS[verdict]]++;
  // Of the claims in the last reply, one that is not borne out is what a reader needs to know.
  const closing = made.filter(({ time }) => time === made.at(-1)?.time);
  const last =
    (closing[0]?.time ? closing.find(({ verdict }) => verdict !== 'borne-out' && verdict !== 'unknown') : undefined) ??
    made.at(-1);
  const ids = new Set(members.map(idOf));
  return {
    sessions: {
      count: ids.size,
      subagents: new Set(members.filter(({ header }) => header.mode === 'subagent').map(idOf)).size,
      clients: [...new Set(members.map(({ client }) => client))].sort(),
    },
    claims: { ...claims, last: last ? KEYS[last.verdict] : null },
    ids,
    whole: whole && !trails.some(({ damaged }) => damaged),
  };
}
