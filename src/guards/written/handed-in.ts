import * as v from 'valibot';
import { lineNumber, listOf, trimmed } from '../../agent/handed-in.ts';
import type { Context } from '../../base/context.ts';
import { tryParse } from '../../base/json.ts';
import { redact } from '../../base/redact.ts';
import { brief } from '../../base/text.ts';
import type { Project } from '../../git/project.ts';
import type { Session } from '../../history/session.ts';
import type { Rulebook, WrittenRule } from '../../instructions/rulebook.ts';
import { comparable, SHORTEST_QUOTE } from '../../language/quotes.ts';
import { readMemory, withMemory } from '../../notes/memory.ts';
import { notesFor } from '../../notes/notes.ts';
import type { Backtest, Proposal } from '../../notes/proposals.ts';
import { checkId, describeRule, type Rule } from '../../rules/rule.ts';
import { prepareFor } from '../../shell/steps.ts';
import { backtest } from '../backtest/backtest.ts';
import { type Example, stops } from '../examples.ts';
import { soundRule } from '../offered.ts';
import { factsOf } from '../project-facts.ts';
import { writtenClaim } from '../sources/written.ts';
import { type GuardClaim, stageGuards } from '../staging.ts';

// The checks that an agent writes for the rules that code cannot read. Each is held to its quote and its own examples.

/** A quote may run over this many lines of the file. */
const QUOTED_LINES = 8;

const text = v.optional(v.string());
const CALL = v.union([
  v.string(),
  v.strictObject({
    command: text,
    folder: text,
    branch: text,
    path: text,
    text,
    new: v.optional(v.boolean()),
    delete: text,
    read: text,
    tool: text,
  }),
]);
const CALLS = v.union([CALL, v.pipe(v.array(CALL), v.nonEmpty())]);

/** The guard and the examples are looked at one by one, so that a slip in one does not turn away the whole list. */
export const OFFERED = v.object(
  {
    file: trimmed,
    line: lineNumber,
    quote: trimmed,
    guard: v.unknown(),
    stop: listOf(v.unknown()),
    allow: listOf(v.unknown()),
  },
  'must be an object',
);
export type Offered = v.InferOutput<typeof OFFERED>;

/** The same for a client's structured output, where what has no fixed shape is JSON in a string. */
export const REQUESTED = v.strictObject({
  guards: v.array(
    v.strictObject({
      file: v.string(),
      line: v.number(),
      quote: v.string(),
      guard: v.string(),
      stop: v.array(v.string()),
      allow: v.array(v.string()),
    }),
  ),
});

export interface Refusal {
  file: string;
  line: number;
  problems: string[];
}

export interface Passed {
  file: string;
  line: number;
  rule: Rule;
  description: string;
  backtest: Backtest;
}

export const describeRefusal = ({ file, line, problems }: Refusal): string => `${file}:${line}: ${problems.join('; ')}`;

const withoutMarkup = (words: string): string =>
  comparable(words.replace(/[*_`#>]/g, ' '))
    .replace(/ (?=[,.:;)])|(?<=\() /g, '')
    .toLowerCase();

function citedLine({ file, line, quote }: Offered, { files, rules }: Rulebook): WrittenRule | string {
  const source = files.find(({ name, path }) => [name, `./${name}`, path].includes(file));
  if (!source) return `it is not an instruction file here, which are ${files.map(({ name }) => name).join(', ')}`;
  const lines = redact(source.text).split('\n');
  const wanted = withoutMarkup(quote);
  if (wanted.length < SHORTEST_QUOTE && wanted !== withoutMarkup(lines[line - 1] ?? ''))
    return `quote at least ${SHORTEST_QUOTE} characters of the line`;
  const passageAt = (at: number): WrittenRule | undefined =>
    rules.findLast((rule) => rule.source === source && rule.line <= at);
  const holds = (from: number, to: number): boolean =>
    withoutMarkup(lines.slice(from - 1, to).join(' ')).includes(wanted);
  const cited = passageAt(line);
  if (cited && holds(cited.line, Math.max(line, cited.passage.lastLine + (cited.passage.code ? QUOTED_LINES : 0))))
    return cited;
  const elsewhere = lines.findIndex((_, index) => holds(index + 1, index + 1)) + 1;
  return `"${brief(quote, 80)}" is not at that line${elsewhere ? `, but at line ${elsewhere}` : ''}`;
}

async function exampleProblems(rule: Rule, offered: Offered, context: Context, root: string | null): Promise<string[]> {
  const { scriptsIn } = factsOf(root, context.env);
  const problems =
    offered.stop.length && offered.allow.length ? [] : ['give at least one call to stop and one to allow'];
  async function tryOn(given: unknown, mustStop: boolean): Promise<void> {
    const shown = brief(redact(JSON.stringify(given)), 160);
    const example = (typeof given === 'string' && /^[[{]/.test(given) && tryParse(given)) || given;
    await prepareFor(JSON.stringify(example), 'bash');
    if (!v.is(CALLS, example)) problems.push(`${shown} is not a call or a list of calls`);
    else if (stops(rule, [example].flat() as Example[], { scriptsIn }) !== mustStop)
      problems.push(mustStop ? `it does not stop ${shown}` : `it stops ${shown}, which it must allow`);
  }
  for (const given of offered.stop) await tryOn(given, true);
  for (const given of offered.allow) await tryOn(given, false);
  return problems;
}

/** Checks each guard's quote and examples, and tries those that pass on history. */
export async function verifyGuards(
  context: Context,
  offered: Offered[],
  { book, project, sessions }: { book: Rulebook; project: Project; sessions: Session[] },
): Promise<{ claims: GuardClaim[]; passed: Passed[]; refused: Refusal[] }> {
  const refused: Refusal[] = [];
  const sound: GuardClaim[] = [];
  for (const one of offered) {
    const [line, read] = [citedLine(one, book), soundRule(one.guard)];
    const ofRule =
      'fault' in read
        ? [`the guard cannot be used: ${read.fault}`]
        : await exampleProblems(read.rule, one, context, project.root);
    const problems = [...(typeof line === 'string' ? [line] : []), ...ofRule];
    if (problems.length) refused.push({ file: brief(redact(one.file), 200), line: one.line, problems });
    else if (typeof line !== 'string' && 'rule' in read)
      sound.push({ ...writtenClaim(read.rule, line, project), source: 'agent' });
  }
  const tried = await backtest(context, sessions, sound);
  const passed: Passed[] = [];
  const claims = sound.filter(({ rule, written }, at) => {
    const { file = '', line = 0 } = written ?? {};
    const { backtest, fault } = tried[at] ?? {};
    if (fault) refused.push({ file, line, problems: [fault.message] });
    else if (backtest) passed.push({ file, line, rule, description: describeRule(rule), backtest });
    return !fault;
  });
  return { claims, passed, refused };
}

/** Staging may have softened a denial to a question. */
const isSame = (offered: Rule, staged: Rule): boolean =>
  checkId(offered) === checkId(staged) &&
  (offered.action === staged.action || (!offered.action && staged.action === 'ask'));

/** Stages them. An agent's new guards for a line take the place of its earlier ones that still wait. */
export async function stageHandedIn(
  context: Context,
  claims: GuardClaim[],
  project: Project,
  sessions: Session[],
): Promise<{ proposals: Proposal[]; withdrawn: string[] }> {
  const withdrawn = await withMemory(context, (memory) => {
    const isReplaced = ({ status, source, written, rule, project: scope }: Proposal): boolean => {
      const own = claims.filter((claim) => claim.written?.id === written?.id && claim.project === scope);
      return (
        status === 'pending' &&
        source === 'agent' &&
        own.length > 0 &&
        !own.some((claim) => rule && isSame(claim.rule, rule))
      );
    };
    const replaced = memory.proposals.filter(isReplaced);
    memory.record(replaced.map((one): Proposal => ({ ...one, status: 'withdrawn' })));
    return replaced.map(({ id }) => id);
  });
  const { proposals } = await readMemory(context);
  const { staged } = await stageGuards(context, claims, { proposals, notes: notesFor(context, project) }, sessions);
  return { proposals: staged, withdrawn };
}
