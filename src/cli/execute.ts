import type { Context } from '../base/context.ts';
import { EXIT, failed, isSystemError, messageOf, ReinsError } from '../base/errors.ts';
import { isFields } from '../base/json.ts';
import { tilde } from '../base/locations.ts';
import type { Group, Step, Style, Suite } from '../base/operation.ts';
import { version } from '../base/package.ts';
import { plain, safeJson } from '../base/text.ts';
import { hasRecords } from '../git/identity.ts';
import { settleProject } from '../projects/settle.ts';
import { operationsOf, parseInput, route, splitAtDashes, suiteOf } from './parse.ts';

export interface Display {
  json: boolean;
  colour: boolean;
  width: number;
}

export interface Printed {
  stdout: string;
  stderr: string;
  exitCode: number;
}

const NO_COLOURS = { bold: String, dim: String, red: String, yellow: String, green: String, cyan: String };

async function styleOf({ colour, width }: Display, { home }: Context): Promise<Style> {
  const { bold, dim, red, yellow, green, cyan } = colour
    ? (await import('picocolors')).default.createColors(true)
    : NO_COLOURS;
  return { bold, dim, red, yellow, green, cyan, width, path: (path) => tilde(path, home) };
}

/** Whatever a result's text came from, it cannot reach the terminal as an escape sequence. */
function withPlainText<T>(value: T): T {
  if (typeof value === 'string') return plain(value) as T;
  if (Array.isArray(value)) return value.map(withPlainText) as T;
  if (!isFields(value)) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = withPlainText(copy[key]);
  return copy as T;
}

type Next = string | Step | null;

const nextJson = (next: Next): object | null => (typeof next === 'string' ? { command: next } : next);

function nextLine(next: Next, style: Style): string {
  if (!next) return '';
  if (typeof next === 'string') return `\n${style.dim('Next:')} ${plain(next)}\n`;
  const step = `${next.phase} - ${next.command}${next.note ? `   # ${next.note}` : ''}`;
  return `\n${style.bold('NEXT:')} ${plain(step).replaceAll('\n', ' ')}\n`;
}

async function dispatch(groups: Group[], args: string[], context: Context, display: Display): Promise<Printed> {
  const style = await styleOf(display, context);
  const answer = (command: string, payload: object, text: string, next: Next): Printed => ({
    stdout: display.json
      ? `${safeJson({ ok: true, command, ...payload, warnings: [], next: nextJson(next) })}\n`
      : `${text}\n${nextLine(next, style)}`,
    stderr: '',
    exitCode: EXIT.ok,
  });
  const operations = operationsOf(groups);
  const suite = suiteOf(args, operations);
  const request = route(args, operations);
  if (request.wants === 'version') return answer('version', { version: version() }, version(), null);
  if (request.wants === 'help') {
    const help = (await import('./help.ts')).helpFor(groups, request, style, suite);
    return answer('help', { help: plain(help) }, help, (await suite?.resume(args, context, null)) ?? null);
  }

  const { operation, rest } = request;
  const input = parseInput(operation, rest);
  const { run, render } = await operation.load();
  const hadRecords = hasRecords(context);
  const moves = await settleProject(context);
  const result = await run(operation.passesOn ? { ...input, json: display.json } : input, context);
  // The first records are of a project that reins must know again.
  if (!hadRecords) await settleProject(context);
  const { warnings: own, next, ...payload } = result;
  const warnings = [...moves, ...own];
  const exitCode = (operation.passesOn && result.exitCode) || EXIT.ok;
  if (display.json) {
    if (exitCode)
      throw new ReinsError('command_failed', exitCode, `The command ended with exit code ${exitCode}.`).with({
        ...payload,
        warnings,
      });
    const command = operation.name.slice(suite ? suite.name.length + 1 : 0);
    const envelope = { ok: true, command, ...payload, warnings, next: nextJson(next) };
    return { stdout: `${safeJson(envelope)}\n`, stderr: '', exitCode: EXIT.ok };
  }
  const shorten = (text: string): string =>
    context.home.length > 1 ? text.replaceAll(` ${context.home}/`, ' ~/') : text;
  return {
    stdout: `${render(withPlainText(result), style, input)}\n${nextLine(next, style)}`,
    stderr: warnings.map((warning) => `${style.yellow('warning:')} ${shorten(plain(warning))}\n`).join(''),
    exitCode,
  };
}

/** Turns anything that was thrown into output and an exit code. */
export async function report(
  thrown: unknown,
  args: string[],
  context: Context,
  display: Display,
  suite?: Suite,
): Promise<Printed> {
  let error: ReinsError;
  if (thrown instanceof ReinsError) error = thrown;
  else if (isSystemError(thrown)) error = failed('system_error', messageOf(thrown));
  else error = (await import('./crash.ts')).recordCrash(thrown, args, context);

  const { kind, message, exitCode, payload } = error;
  const step = await suite?.resume(args, context, error);
  const next = step ?? error.next;
  if (display.json) {
    return {
      stdout: `${safeJson({ ok: false, error: kind, detail: message, code: exitCode, ...payload, next: nextJson(next) })}\n`,
      stderr: '',
      exitCode,
    };
  }
  const style = await styleOf(display, context);
  const complaint = `${style.red('reins:')} ${plain(message)}\n`;
  if (step) return { stdout: nextLine(step, style), stderr: complaint, exitCode };
  return { stdout: '', stderr: complaint + nextLine(next, style), exitCode };
}

/** Ends reins's own options where another program's command line begins. */
function fencedOff(groups: Group[], args: string[], display: Display): [string[], Display] {
  const [name = -1, first] = splitAtDashes(args)[0].flatMap((arg, at) => (arg.startsWith('-') ? [] : at));
  if (!first || !operationsOf(groups).some((operation) => operation.passesOn && operation.name === args[name]))
    return [args, display];
  const [ours, theirs] = [args.slice(0, first), args.slice(first)];
  const json = display.json && (ours.includes('--json') || !theirs.includes('--json'));
  return [[...ours, '--', ...theirs], { ...display, json }];
}

/** Runs one command line, and returns what to print. */
export async function execute(groups: Group[], line: string[], context: Context, shown: Display): Promise<Printed> {
  const [args, display] = fencedOff(groups, line, shown);
  try {
    return await dispatch(groups, args, context, display);
  } catch (error) {
    return report(error, args, context, display, suiteOf(args, operationsOf(groups)));
  }
}
