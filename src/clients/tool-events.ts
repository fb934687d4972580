import { isAbsolute, posix } from 'node:path';
import { redact, type Secret } from '../base/redact.ts';
import { clip, clipMiddle, lineAround, plain } from '../base/text.ts';
import { type Call, dependsOnFolder, isQuestion } from './calls.ts';
import { isCredentialsFile, purposeOf } from './commands.ts';
import { worthOf } from './credentials.ts';
import type { AssistantEvent, Exposure, ToolEvent, ToolKind } from './events.ts';
import { errorIn, failureIn } from './output.ts';

/** How many characters of each kind of text an event keeps. */
export const KEPT = { message: 64_000, command: 8000, added: 16_000, subject: 300, failure: 1500, output: 400 };
/** How much of a text is searched for failures and secrets. */
const SEARCHED = 256 * 1024;
const MAX_JUDGED = 200;
const MAX_EXPOSURES = 20;
const COMPLAINT =
  /^(?!.*=).*(?:No such file|Permission denied|command not found|does not exist|not logged in|[Ee]rror:)/m;

const PRINTS_BARE_SECRET = /^cat \S*\.key$|^gcloud secrets versions access |^op read /;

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
  for (const secret of secrets.slice(0, MAX_JUDGED)) {
    const worth = secret.doubtful ? 'harmless' : worthOf(secret, safe, by === 'read');
    if (worth === 'harmless' || (event.exposures?.length ?? 0) >= MAX_EXPOSURES) continue;
    event.exposures ??= [];
    event.exposures.push({ kind: secret.kind, worth, by, line, quote: lineAround(safe, secret.at) });
  }
  return safe;
}

/** Drops the middle of a huge text, and with it the words that the cut went through. */
function withoutMiddle(text: string): string {
  const head = text.slice(0, SEARCHED / 2);
  const tail = text.slice(-SEARCHED / 2);
  return `${head.slice(0, head.lastIndexOf(' ') + 1 || -512)}…\n${tail.slice(tail.indexOf('\n') + 1 || 512)}`;
}

/** Every key is there from the start, because V8 reads objects of one layout much faster than those of many. */
const blankEvent = (line: number, time: number, tool: string, action: ToolKind): ToolEvent => ({
  kind: 'tool',
  line,
  time,
  text: '',
  tool,
  action,
  outcome: 'unknown',
  subagent: undefined,
  exitCode: undefined,
  resultLine: undefined,
  output: undefined,
  error: undefined,
  checks: undefined,
  failedChecks: undefined,
  viewing: undefined,
  readsSecrets: undefined,
  cwd: undefined,
  paths: undefined,
  added: undefined,
  removed: undefined,
  wholeFile: undefined,
  commentsOnly: undefined,
  exposures: undefined,
});

export function toolEvent(call: Call, line: number, time: number, sessionCwd: string | null): ToolEvent {
  const { action, purpose } = call;
  const { tool: name, workdir } = call.decoded;
  const tool = action === 'shell' || action === 'edit' ? name : safeText(name, KEPT.subject);
  const event = blankEvent(line, time, tool, action);
  event.text = clip(redactNoting(event, call.text, 'ran', line), purpose ? KEPT.command : KEPT.subject);
  if (purpose?.viewing) event.viewing = true;
  if (purpose?.checks.length) event.checks = purpose.checks;
  if (purpose ? purpose.readsSecrets : action === 'read' && isCredentialsFile(call.text)) event.readsSecrets = true;
  if (action === 'edit') noteEdit(event, call);
  if (dependsOnFolder(call)) event.cwd = redact(folderOf(workdir, sessionCwd ?? '')) || undefined;
  return event;
}

function folderOf(workdir: string, sessionCwd: string): string {
  if (!workdir) return sessionCwd;
  return isAbsolute(workdir) ? workdir : posix.join(sessionCwd, workdir);
}

function noteEdit(event: ToolEvent, { paths, added = '', removed, wholeFile, commentsOnly }: Call): void {
  event.paths = paths?.map((path) => safeText(path, KEPT.command));
  event.added = clip(redactNoting(event, added, 'wrote', event.line), KEPT.added);
  if (wholeFile) event.wholeFile = true;
  else if (removed) event.removed = () => safeText(removed(), KEPT.added);
  if (commentsOnly) event.commentsOnly = true;
}

/** `failure` is where the output itself shows one. */
function noteFailure(event: ToolEvent, output: string, failure: ReturnType<typeof failureIn>): void {
  if (event.outcome !== 'failed' && event.attempt) event.maskedFailure = true;
  event.outcome = 'failed';
  // The last line of a credentials file is no error message.
  const at = failure?.at ?? (event.readsSecrets ? output.search(COMPLAINT) : errorIn(output));
  if (at >= 0) event.error = clip(redact(lineAround(output, at, SEARCHED)), 200);
  if (event.checks?.length === 1 && purposeOf(event.text).checkDecides) event.failedChecks = event.checks;
  else if (failure?.checks.length) event.failedChecks = failure.checks;
}

function outcomeOf({ isError, exitCode = 0, background }: Result): ToolEvent['outcome'] {
  if (isError || exitCode !== 0) return 'failed';
  return background ? 'unknown' : 'ok';
}

/** A command such as `printenv NAME` or `cat .pgpass` prints a value with nothing beside it to show that it is secret. */
function nameBareValue(command: string, output: string): string {
  if (command.includes('.pgpass')) return output.replace(/^((?:[^:\n]*:){4})(?=\S)/gm, '$1 password=');
  const value = output.trim();
  const variable = /^(?:printenv |echo "?\$\{?)(\w+)\}?"?$/.exec(command)?.[1];
  const name = variable ?? (PRINTS_BARE_SECRET.test(command) ? 'SECRET' : undefined);
  return name && /^\S+$/.test(value) ? `${name}=${value}` : output;
}

/** Decides a call's outcome from its exit code and its output, and keeps the part of the output that matters. */
export function settle(event: ToolEvent, result: Result): void {
  const { exitCode, line } = result;
  const shell = event.action === 'shell';
  event.outcome = outcomeOf(result);
  const errored = event.outcome === 'failed';
  if (exitCode !== undefined) event.exitCode = exitCode;

  const acted = shell ? !event.viewing : event.action === 'delegate' || isQuestion(event);
  if (!errored && !acted && !event.readsSecrets) return;

  event.resultLine = line;
  const whole = result.output();
  const output = plain(whole.length > SEARCHED ? withoutMiddle(whole) : whole).trim();
  if (event.readsSecrets) redactNoting(event, nameBareValue(event.text, output), 'read', line);
  const failure = shell && acted ? failureIn(output, event.checks ?? []) : null;
  if (failure || errored) noteFailure(event, output, failure);
  // An environment can hold secrets that no pattern knows, so none of it is kept beyond the lines noted above.
  if (event.readsSecrets) return;
  // What `git status` lists is how anyone can tell later whether there was uncommitted work to lose.
  const long = event.outcome === 'failed' || !shell || event.text.includes('git status');
  event.output = excerpt(output, long ? KEPT.failure : KEPT.output);
}

/** Both ends of an output. A secret lies within one line, unless it is a private key, so whole lines are redacted. */
function excerpt(output: string, limit: number): string {
  const headEnd = output.indexOf('\n', limit);
  const tailStart = output.lastIndexOf('\n', output.length - limit);
  const whole = headEnd < 0 || headEnd >= tailStart || output.includes('PRIVATE KEY');
  return clipMiddle(redact(whole ? output : output.slice(0, headEnd) + output.slice(tailStart)), limit);
}
