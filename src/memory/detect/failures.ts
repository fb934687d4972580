import { brief, detached } from '../../base/text.ts';
import type { DenialEvent, ToolEvent } from '../../clients/events.ts';
import type { Mishap, Stumble } from '../digested.ts';
import { inlineCode } from '../markdown.ts';
import { type Attempt, attemptsIn, culpritOf, shownAs, triesAgain } from './attempts.ts';
import { doomedPart } from './doomed.ts';
import { type Activity, failureKey, forNote, lineThatMatters } from './errors.ts';

/** A success more calls than this after a failure has too many other explanations. */
const PATIENCE = 8;
const MOST_STEPS = 2;
const MOST_MISHAPS = 500;
/** The clients' own tools for searching and for keeping lists. */
const LOOKING = /^(?:glob|grep|ls|list_dir\w*|\w*search\w*|todo\w*|task(?:update|get|output))$/i;

/** A failure whose remedy may be yet to come. */
interface Open {
  stumble: Stumble;
  attempt: Attempt;
  call: ToolEvent;
  calls: number;
  /** What was done since, that changed something. */
  steps: string[];
}

function activityOf({ viewing, checks }: ToolEvent): Activity {
  if (viewing || checks?.includes('test') || checks?.includes('lint')) return 'checking';
  return checks ? 'building' : 'other';
}

/** The call's way of doing the job, if it is another try at what failed. */
function retryIn({ attempt, call, stumble }: Open, event: ToolEvent): string | undefined {
  if (event.action !== call.action) return undefined;
  if (event.action !== 'shell') return event.tool === call.tool ? culpritOf(event, '')?.text : undefined;
  const retry = attemptsIn(event.text).find((next) => triesAgain(attempt, stumble.error, next));
  return retry && shownAs(event.text, retry);
}

/** A pipe or `|| true` can hide that it failed again. */
const reallyPassed = ({ text, output = '' }: ToolEvent, { error }: Stumble): boolean =>
  !text.includes('||') && !output.includes(error.split('…')[0] || error) && !lineThatMatters(output, 'checking');

function remedyOf({ attempt, call, steps }: Open, event: ToolEvent, retry: string): string | undefined {
  // Another call of a tool that succeeds is mostly about something else.
  if (
    event.action !== 'shell' &&
    !attempt.args.every((subject) => subject.split(' ').every((word) => retry.includes(word)))
  )
    return undefined;
  if (retry !== attempt.text && event.text !== call.text) return inlineCode(retry);
  return steps.length && steps.length <= MOST_STEPS ? `${steps.join(' and ')}, then the same command` : undefined;
}

/** The failures that a note could prevent, each with what worked afterwards, and the calls that a hook refused. */
export class Failures {
  readonly mishaps: Mishap[] = [];
  #open: Open[] = [];

  call(event: ToolEvent, at: number): void {
    if (event.outcome === 'failed') this.#failed(event, at);
    else if (this.#open.length && event.outcome === 'ok' && event.action !== 'read') this.#succeeded(event);
  }

  #failed(call: ToolEvent, at: number): void {
    // A path that is not there or an edit that does not apply is a slip, and the client's message says what to do.
    if (call.action === 'read' || call.action === 'edit' || LOOKING.test(call.tool)) return;
    if (this.mishaps.length >= MOST_MISHAPS) return;
    const { output = '', error: marked = '' } = call;
    const error = lineThatMatters(output.includes(marked) ? output : `${output}\n${marked}`, activityOf(call));
    const attempt = error ? culpritOf(call, error) : undefined;
    const key = error && attempt && attempt.program !== 'reins' && failureKey(attempt.program, error, attempt.args);
    if (!key) return;
    const doomed = call.action === 'shell' ? doomedPart(call.text, error) : undefined;
    const stumble: Stumble = {
      at,
      line: call.resultLine ?? call.line,
      time: call.time,
      key,
      head: detached(attempt.head),
      command: detached(attempt.text),
      error: detached(forNote(error)),
      doomed: doomed && detached(doomed),
    };
    this.mishaps.push(stumble);
    const others = this.#open.filter((open) => open.stumble.key !== key).slice(-PATIENCE);
    this.#open = [...others, { stumble, attempt, call, calls: 0, steps: [] }];
  }

  #succeeded(event: ToolEvent): void {
    this.#open = this.#open.filter((open) => {
      if (event.viewing && !open.call.viewing) return ++open.calls < PATIENCE * 3;
      const retry = retryIn(open, event);
      if (retry && reallyPassed(event, open.stumble)) {
        const remedy = remedyOf(open, event, retry);
        open.stumble.remedy = remedy && detached(remedy);
        return false;
      }
      if (event.action === 'edit') open.steps.push(`editing ${inlineCode(event.text.replace(/.*\//, ''))}`);
      else if (event.action === 'shell' && !event.viewing && !retry)
        open.steps.push(inlineCode(brief(event.text, 100)));
      open.calls += 3;
      return open.calls < PATIENCE * 3;
    });
  }

  denial({ by, action, text, tool }: DenialEvent, at: number): void {
    if ((by !== 'hook' && by !== 'policy') || this.mishaps.length >= MOST_MISHAPS) return;
    const heads = action === 'shell' ? attemptsIn(text).map(({ head }) => head) : [tool];
    for (const head of new Set(heads)) this.mishaps.push({ at, blocked: detached(head) });
  }
}
