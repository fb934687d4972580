import { isAbsolute, posix } from 'node:path';
import { redact, type Secret } from '../base/redact.ts';
import { clip, clipMiddle, lineAround } from '../base/text.ts';
import type { Call } from './calls.ts';
import { isCredentialsFile, purposeOf } from './commands.ts';
import type { AssistantEvent, Exposure, ToolEvent } from './events.ts';
import { errorLine, failureIn } from './output.ts';

/** How many characters of each kind of text the index keeps. */
export const KEPT = { message: 64_000, command: 8000, added: 16_000, subject: 300, failure: 1500, output: 400 };
/** How much of a text is searched for failures and secrets. */
const SEARCHED = 256 * 1024;
const MAX_EXPOSURES = 20;

/** What a client recorded of a call's end. */
export interface Result {
  line: number;
  exitCode?: number;
  /** The client's own flag. It can make a call a failure, but never a success. */
  isError?: boolean;
  /** The command is still running. */
  background?: boolean;
  /** Called only if the output matters. */
  output(): string;
}

/** Cuts only after redacting, with room to spare, so that no cut leaves half a secret behind. */
export const safeText = (text: string, limit: number): string => clip(redact(text.slice(0, limit + SEARCHED)), limit);

/** Redacts text that the agent is answerable for, and notes on the event what was in it. */
export function redactNoting(
  event: ToolEvent | AssistantEvent,
  text: string,
  by: Exposure['by'],
  line: number,
): string {
  const secrets: Secret[] = [];
  const safe = redact(text.length > SEARCHED ? withoutMiddle(text) : text, secrets);
  if (secrets.length) {
    const found = secrets
      .slice(0, MAX_EXPOSURES)
      .map(({ kind, example, at }) => ({ kind, example, by, line, quote: lineAround(safe, at) }));
    event.exposures = [...(event.exposures ?? []), ...found];
  }
  return safe;
}

/** Drops the middle of a huge text, and with it the words that the cut went through. */
function withoutMiddle(text: string): string {
  const head = text.slice(0, SEARCHED / 2);
  const tail = text.slice(-SEARCHED / 2);
  return `${head.slice(0, head.lastIndexOf(' ') + 1 || -512)}…\n${tail.slice(tail.indexOf('\n') + 1 || 512)}`;
}

export function toolEvent(call: Call, line: number, time: number, sessionCwd: string | null): ToolEvent {
  const { action } = call;
  const event: ToolEvent = {
    kind: 'tool',
    line,
    time,
    text: '',
    tool: safeText(call.tool, KEPT.subject),
    action,
    outcome: 'unknown',
  };
  event.text = clip(redactNoting(event, call.text, 'ran', line), action === 'shell' ? KEPT.command : KEPT.subject);
  if (action === 'shell') {
    const { checks, viewing } = purposeOf(call.text);
    if (viewing) event.viewing = true;
    if (checks.length) event.checks = checks;
  } else if (action === 'edit') {
    event.paths = call.paths?.map((path) => safeText(path, KEPT.command));
    event.added = clip(redactNoting(event, call.added ?? '', 'wrote', line), KEPT.added);
  }
  if (action === 'edit' || (action === 'shell' && !event.viewing)) {
    const cwd = call.cwd && isAbsolute(call.cwd) ? call.cwd : posix.join(sessionCwd ?? '', call.cwd ?? '');
    if (cwd !== '.') event.cwd = safeText(cwd, KEPT.command);
  }
  return event;
}

/** A command such as `printenv NAME` prints a value with nothing beside it to show that it is secret. */
function nameBareValue(command: string, output: string): string {
  const value = output.trim();
  const name = /^(?:printenv |echo "?\$\{?)(\w+)\}?"?$/.exec(command)?.[1];
  return name && /^\S+$/.test(value) ? `${name}=${value}` : output;
}

/** Decides a call's outcome from its exit code and its output, and keeps the part of the output that matters. */
export function settle(event: ToolEvent, result: Result): void {
  const { exitCode, line } = result;
  const shell = event.action === 'shell';
  const errored = result.isError === true || (exitCode ?? 0) !== 0;
  event.outcome = errored ? 'failed' : result.background ? 'unknown' : 'ok';
  if (exitCode !== undefined) event.exitCode = exitCode;

  const readsSecrets = shell
    ? purposeOf(event.text).readsSecrets
    : event.action === 'read' && isCredentialsFile(event.text);
  const acted = shell ? !event.viewing : event.action === 'delegate';
  if (!errored && !acted && !readsSecrets) return;

  event.resultLine = line;
  const whole = result.output();
  if (readsSecrets) {
    // Only the lines that held secrets are kept, because a value that no pattern knows could be anywhere else.
    const safe = redactNoting(event, nameBareValue(event.text, whole), 'read', line);
    if (!errored && !event.checks) return;
    judge(event, safe, errored);
  } else judge(event, whole, errored);
}

function judge(event: ToolEvent, whole: string, errored: boolean): void {
  const output = redact(whole.length > SEARCHED ? withoutMiddle(whole) : whole);
  const failure = event.action === 'shell' && !event.viewing ? failureIn(output, event.checks ?? []) : null;
  if (failure || errored) {
    event.outcome = 'failed';
    event.error = failure?.line ?? errorLine(output);
    if (failure?.checks.length) event.failedChecks = failure.checks;
  }
  // What `git status` lists is how anyone can tell later whether there was uncommitted work to lose.
  const long = event.outcome === 'failed' || event.action === 'delegate' || /\bgit\b.* status\b/.test(event.text);
  event.output = clipMiddle(output.trim(), long ? KEPT.failure : KEPT.output);
}
