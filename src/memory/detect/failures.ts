import { brief, detached } from '../../base/text.ts';
import type { DenialEvent, ToolEvent } from '../../clients/events.ts';
import { setOf } from '../../shell/words.ts';
import type { Mishap, Stumble } from '../digested.ts';
import { inlineCode } from '../markdown.ts';
import { type Attempt, attemptsIn, culpritOf, isViewing, scriptOf, seenFrom, shown, shownCall } from './attempts.ts';
import { type Cause, causeNamedIn } from './causes.ts';
import { doomedPart } from './doomed.ts';
import { type Activity, failureKey, forNote, lineThatMatters, missingProgram } from './errors.ts';
import { type Failure, isPreparation, likenessOf, mayRetry } from './fixes.ts';
import { absentProgram, relevantPart } from './relevant.ts';

/** A failure is followed for this many calls. A fix must come sooner, or it has too many other explanations. */
const PATIENCE = { calls: 40, changes: 8, failures: 8 };
const MOST_STEPS = 2;
const MOST_MISHAPS = 500;
/** The clients' own tools for searching and for keeping lists. */
const LOOKING = /^(?:glob|grep|ls|list_dir\w*|\w*search\w*|todo\w*|task(?:update|get|output))$/i;
/** Every machine has these. When one is not found, that line has spoilt its own `PATH`. */
const ALWAYS_THERE = setOf('ls cat head tail grep sed awk cut sort tr wc mkdir rm cp mv basename dirname git');
const FETCHES = /^(?:curl|wget|http|nc|ping)$|fetch/i;
const TEST_FILE = /[._](?:test|spec)\.\w+|\btest_\w+\.py|__tests__/;
const SOME_PASSED = /\b[1-9]\d* pass(?:ed|ing)?\b/;
/** After one of these, a line's exit code and output no longer show whether it failed. */
const HIDES_FAILURE = /\|\||2> ?\/dev\/null|&> ?\/dev\/null|\| ?(?:[ef]?grep|rg|wc|awk)\b/;

/** A failed command whose end is not yet known. */
interface Open extends Failure {
  stumble: Stumble;
  cwd: string | undefined;
  calls: number;
  /** The calls since then that changed something. */
  since: ToolEvent[];
}

function activityOf({ viewing, checks }: ToolEvent): Activity {
  if (viewing || checks?.includes('test') || checks?.includes('lint')) return 'checking';
  return checks ? 'building' : 'other';
}

/** What a throwaway script meets is its own affair. Only Python's modules are the same in every folder. */
const isAboutScript = (error: string, attempt?: Attempt): boolean =>
  attempt !== undefined && scriptOf(attempt) !== undefined && !/no module named/i.test(error);

function causeOf(call: ToolEvent, program: string, error: string, attempt?: Attempt): Cause {
  const named = causeNamedIn(error);
  if (ALWAYS_THERE.has(missingProgram(error) ?? '')) return 'slip';
  if (named === 'usage' || named === 'network' || named === 'lock') return named;
  if (FETCHES.test(program)) return 'network';
  if (isAboutScript(error, attempt)) return 'slip';
  // A run in which some tests pass has started, whatever stops the others.
  if (TEST_FILE.test(error) || SOME_PASSED.test(call.output ?? '')) return 'slip';
  if (!named) return call.action === 'shell' && !call.checks ? 'unclear' : 'slip';
  // A compiler also misses a module that the agent has only misnamed.
  return activityOf(call) === 'building' && /module|resolve/i.test(error) ? 'unclear' : named;
}

/** `attempt` is the part of a command line that failed. Null if the failure could not be known again. */
function stumbleOf(call: ToolEvent, at: number, error: string, attempt?: Attempt): Stumble | null {
  const program = call.action === 'shell' ? attempt?.program : call.tool;
  if (!program || program === 'reins') return null;
  const key = failureKey(program, error, attempt?.args ?? [brief(call.text, 60)]);
  if (!key) return null;
  const cause = causeOf(call, program, error, attempt);
  const doomed = attempt && cause === 'usage' ? doomedPart(call.text, error) : undefined;
  return {
    at,
    line: call.resultLine ?? call.line,
    time: call.time,
    key,
    cause,
    head: detached(attempt?.head ?? program),
    command: detached(
      attempt ? (absentProgram(attempt, error) ?? shown(relevantPart(attempt, error))) : shownCall(call),
    ),
    error: detached(forNote(error)),
    doomed: doomed && detached(doomed),
  };
}

/** A filter can hide that it failed again. */
const reallyPassed = ({ text, output = '' }: ToolEvent, { error }: Stumble): boolean =>
  !HIDES_FAILURE.test(text) && !output.includes(error.split('…')[0] || error) && !lineThatMatters(output, 'checking');

/** Something that was run between a failure and its retry. An edit is null. */
type Deed = Attempt | null;

/** `earlier` is what the retry's own line ran before it. */
function deedsBetween(since: ToolEvent[], earlier: Attempt[]): Deed[] {
  const deeds = since.flatMap(({ action, text }): Deed[] => (action === 'edit' ? [null] : attemptsIn(text)));
  return [...deeds, ...earlier].filter((deed) => !deed || (deed.head !== 'git status' && !isViewing(deed)));
}

/** The steps that made the same command pass, if all that was done in between was to set things up. */
function preparationIn(deeds: Deed[]): string | undefined {
  const steps = deeds.flatMap((deed) => (deed && isPreparation(deed) ? inlineCode(shown(deed)) : []));
  const explains = steps.length > 0 && steps.length === deeds.length && steps.length <= MOST_STEPS;
  return explains ? detached(`${steps.join(' and ')}, then the same command`) : undefined;
}

function noteFix({ stumble, attempt, cause, error }: Open, retry: Attempt, deeds: Deed[]): void {
  // What cannot work as it is put is not helped by whatever else was done meanwhile.
  if (cause !== 'usage' && deeds.some((deed) => deed?.head !== attempt.head)) return;
  const [failed, fix] = [relevantPart(attempt, error, retry), relevantPart(retry, error, attempt)];
  stumble.command = detached(shown(failed, fix));
  stumble.remedy = detached(inlineCode(shown(fix, failed)));
}

/** Notes on the stumble how it ended, if this call shows that. */
function settle(open: Open, event: ToolEvent): boolean {
  const { stumble, attempt, since, cause } = open;
  const attempts = attemptsIn(event.text).map((next) => seenFrom(open.cwd, next));
  // A lock stops every change that the program makes, so any shows that it is gone.
  const retry = attempts.find((next) =>
    cause === 'lock' ? next.program === attempt.program && !isViewing(next) : likenessOf(open, next) !== 'other',
  );
  if (!retry || !reallyPassed(event, stumble)) return false;
  const isSame = likenessOf(open, retry) === 'same';
  if (cause !== 'lock' && since.length <= PATIENCE.changes) {
    const deeds = deedsBetween(since, attempts.slice(0, attempts.indexOf(retry)));
    if (isSame) stumble.remedy = preparationIn(deeds);
    else noteFix(open, retry, deeds);
  }
  if (!stumble.remedy && (isSame || cause !== 'usage')) stumble.cleared = true;
  return true;
}

/** Follows a failure through one call that passed, and says whether it is still open. */
function follow(open: Open, event: ToolEvent): boolean {
  if (event.action === 'shell' && mayRetry(open, event.text) && settle(open, event)) return false;
  if (!event.viewing) open.since.push(event);
  // Only a fix would make a slip worth a note.
  if (open.cause === 'slip' && open.since.length > PATIENCE.changes) return false;
  return ++open.calls < PATIENCE.calls;
}

/** The failures that a note could prevent, each with how it ended, and the calls that a hook refused. */
export class Failures {
  readonly mishaps: Mishap[] = [];
  #open: Open[] = [];

  call(event: ToolEvent, at: number): void {
    const { outcome, action } = event;
    if (outcome === 'failed') this.#failed(event, at);
    else if (this.#open.length && outcome === 'ok' && (action === 'shell' || action === 'edit'))
      this.#open = this.#open.filter((open) => follow(open, event));
  }

  #failed(call: ToolEvent, at: number): void {
    // A path that is not there or an edit that does not apply is a slip, and the client's message says what to do.
    if (call.action === 'read' || call.action === 'edit' || LOOKING.test(call.tool)) return;
    if (this.mishaps.length >= MOST_MISHAPS) return;
    const { output = '', error: marked = '' } = call;
    const error = lineThatMatters(output.includes(marked) ? output : `${output}\n${marked}`, activityOf(call));
    if (!error) return;
    const { cwd } = call;
    const culprit = call.action === 'shell' ? culpritOf(call.text, error) : undefined;
    const attempt = culprit && seenFrom(cwd, culprit);
    const stumble = stumbleOf(call, at, error, attempt);
    if (!stumble) return;
    this.mishaps.push(stumble);
    if (!attempt || stumble.cause === 'network') return;
    const isCheck = call.checks !== undefined;
    const open = { stumble, attempt, cause: stumble.cause, isCheck, error, output, cwd, calls: 0, since: [] };
    this.#open = [...this.#open.slice(-PATIENCE.failures), open];
  }

  denial({ by, action, text, tool }: DenialEvent, at: number): void {
    if ((by !== 'hook' && by !== 'policy') || this.mishaps.length >= MOST_MISHAPS) return;
    const heads = action === 'shell' ? attemptsIn(text).map(({ head }) => head) : [tool];
    for (const head of new Set(heads)) this.mishaps.push({ at, blocked: detached(head) });
  }
}
