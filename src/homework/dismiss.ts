import { consent } from '../base/consent.ts';
import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import type { Outcome } from '../base/operation.ts';
import { brief, plural, shellWord } from '../base/text.ts';
import { callingAgents } from '../clients/registry.ts';
import { advisedFindings } from './advice.ts';
import { type Dismissal, Dismissals, dismissalLog } from './dismissals.ts';
import { withdrawDrafts } from './drafts.ts';
import { type Evidence, type Finding, firstQuotes } from './finding.ts';
import { findingsOf, type Gathered, gather } from './gather.ts';
import { WORDINGS } from './wording/index.ts';

interface Target {
  id: string;
  /** One occurrence, as `SESSION:LINE` of any of its quotes. The start of the session's id is enough. */
  at?: string;
  allProjects?: boolean;
}

interface Input extends Target {
  undo: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  id: string;
  title: string;
  /** `declined` if the person said no, and `unchanged` if it was dismissed already. */
  outcome: 'dismissed' | 'restored' | 'declined' | 'unchanged';
  occurrences: { session: string; line: number }[];
}

/** What a decision would add to the log. */
interface Plan {
  entries: Dismissal[];
  outcome: Result['outcome'];
  /** The quotes that the person decides on. */
  preview: string;
  warnings: string[];
}

const EVERYTHING = { days: 100_000, allProjects: true };
const QUOTES_PREVIEWED = 6;

const decidedNow = ({ now, env }: Context): Pick<Dismissal, 'time' | 'relayedBy'> => ({
  time: new Date(now()).toISOString(),
  relayedBy: callingAgents(env)[0]?.client ?? null,
});

const isId = (id: string, given: string): boolean => id.toLowerCase() === given.toLowerCase();

function isAt({ session, line }: { session: string; line: number }, place: string): boolean {
  const [, start, number] = /^(.+):(\d+)$/.exec(place) ?? [];
  if (!start)
    throw failed('usage', `--at takes SESSION:LINE, as the evidence shows it, and not "${brief(place, 60)}".`);
  return session.startsWith(start) && line === Number(number);
}

async function findFinding(context: Context, gathered: Gathered, id: string): Promise<Finding | undefined> {
  const among = ({ findings }: { findings: Finding[] }): Finding | undefined =>
    findings.find((finding) => isId(finding.id, id));
  // Only a broken rule needs the transcripts to be read again.
  return (
    among(findingsOf(context, gathered, EVERYTHING, WORDINGS.en)) ??
    among(await advisedFindings(context, gathered, EVERYTHING, WORDINGS.en))
  );
}

/** The quotes of the occurrence at a place. A failing run can be quoted by several, so a first quote wins. */
function occurrenceAt({ id, evidence }: Finding, place: string): Evidence[] {
  const quote = firstQuotes(evidence).find((one) => isAt(one, place)) ?? evidence.find((one) => isAt(one, place));
  if (quote) return evidence.filter(({ occurrence }) => occurrence === quote.occurrence);
  throw failed('unknown_occurrence', `${id} has no evidence at ${place}, or that is dismissed already.`);
}

function inForce(context: Context, { id, at }: Target): Dismissal[] {
  return new Dismissals(context).entries.filter((entry) => isId(entry.finding, id) && (!at || isAt(entry, at)));
}

async function planDismissal(context: Context, target: Target): Promise<Plan> {
  const { id, at, allProjects } = target;
  const gathered = await gather(context, EVERYTHING);
  const finding = await findFinding(context, gathered, id);
  const earlier = inForce(context, target);
  if (earlier.length && (at || !finding)) return { entries: earlier, outcome: 'unchanged', preview: '', warnings: [] };
  if (!finding) throw failed('unknown_finding', `There is no finding "${brief(id, 60)}".`, 'reins homework --days 30');

  const { category, title, projects, sessions } = finding;
  const projectOf = new Map(gathered.sessions.map((session) => [session.id, session.project.name]));
  const quotes = at ? occurrenceAt(finding, at) : finding.evidence;
  const places = quotes.length ? firstQuotes(quotes) : [{ session: sessions[0] ?? '', line: 0 }];
  const everywhere = places.map(({ session, line }): Dismissal => {
    const project = projectOf.get(session) ?? projects[0] ?? '';
    return { finding: finding.id, category, title, project, session, line, whole: !at, ...decidedNow(context) };
  });
  const here = everywhere.filter(({ project }) => project === gathered.here.name);
  if (!here.length && !allProjects && earlier.some(({ whole, project }) => whole && project === gathered.here.name))
    return { entries: earlier, outcome: 'unchanged', preview: '', warnings: [] };

  const entries = allProjects || !here.length ? everywhere : here;
  const left = everywhere.length - entries.length;
  const shown = quotes.filter(({ session }) => entries.some((entry) => entry.session === session));
  return {
    entries,
    outcome: 'dismissed',
    preview: [title, ...shown.slice(0, QUOTES_PREVIEWED).map(({ quote }) => `  ${brief(quote, 200)}`)].join('\n'),
    warnings: left
      ? [`It stays in other projects (${plural(left, 'time')}). --all-projects dismisses it there too.`]
      : [],
  };
}

function planUndoing(context: Context, target: Target): Plan {
  const entries = inForce(context, target).map((entry) => ({ ...entry, ...decidedNow(context), undone: true }));
  const [first] = entries;
  if (!first)
    throw failed('unknown_finding', 'No such finding or occurrence is dismissed.', 'reins homework dismissed');
  if (target.at && first.whole)
    throw failed('usage', `${first.finding} was dismissed as a whole. Leave out --at to bring it back.`);
  return { entries, outcome: 'restored', preview: first.title, warnings: [] };
}

function resultOf({ entries, outcome, warnings }: Plan): Result {
  const occurrences = entries.map(({ session, line }) => ({ session, line }));
  return { id: entries[0]?.finding ?? '', title: entries[0]?.title ?? '', outcome, occurrences, warnings, next: null };
}

export async function run(input: Input, context: Context): Promise<Result> {
  const plan = input.undo ? planUndoing(context, input) : await planDismissal(context, input);
  const result = resultOf(plan);
  if (plan.outcome === 'unchanged') return result;
  const subject = `${result.id} (${plural(plan.entries.length, 'occurrence')})`;
  const question = input.undo ? `Bring back ${subject}?` : `Dismiss ${subject} as no mistake?`;
  if (!(await consent(context, { yes: input.yes, preview: plan.preview, question })))
    return { ...result, outcome: 'declined', warnings: [] };

  const log = dismissalLog(context);
  await log.locked(() => log.append(plan.entries));
  const edited = input.undo ? [] : withdrawDrafts(context, plan.entries);
  result.warnings.push(
    ...edited.map(({ path }) => `You have edited ${path}, so it was kept, and may still name this.`),
  );
  return result;
}

export function render({ id, title, outcome, occurrences }: Result, _: unknown, { at }: Input): string {
  const subject = `${id}: ${title} (${plural(occurrences.length, 'occurrence')})`;
  if (outcome === 'declined') return 'Nothing changed.';
  if (outcome === 'unchanged') return `Already dismissed ${subject}`;
  if (outcome === 'restored') return `Brought back ${subject}`;
  const place = at && occurrences[0] ? ` --at ${shellWord(`${occurrences[0].session}:${occurrences[0].line}`)}` : '';
  return `Dismissed ${subject}\nTo bring it back: reins homework dismiss ${id}${place} --undo`;
}
