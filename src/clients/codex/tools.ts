import { type Fields, fields, items, number, string, tryParse } from '../../base/json.ts';
import type { FileChange } from '../../shell/file-change.ts';
import { addedByHunks } from '../../shell/patches.ts';
import { commandLine } from '../action.ts';
import { optionsIn, typedAnswers } from '../answers.ts';
import { type Call, callOf, describeCall } from '../calls.ts';
import { textOf } from '../content.ts';
import type { Denier } from '../events.ts';
import type { Deferred } from '../jsonl/pruner.ts';
import type { Recorder } from '../recorder.ts';
import { dialect } from './dialect.ts';

/** The lines that Codex writes above a command's own output. */
const PREAMBLE =
  /^(?:(?:Chunk ID|Wall time|Exit code|Process (?:exited|running)|Original token count|Total output lines).*\n)+Output:\n?/;
/** The same, and the older JSON form, as they stand unparsed in the file. */
const RAW_SUCCESS = /^"(?:Exit code: |Chunk ID: \w+\\nWall time: [\w. ]+\\nProcess exited with code )0\\n/;
const RAW_JSON_SUCCESS = /[^\\]\\"exit_code\\": ?0\b[^{}]*\}\}"$/;

const REFUSALS: [Denier, RegExp][] = [
  ['hook', /^(?:Script failed.*?Script error:\s*)?(?:Command|Tool call) blocked by \w+ hook/s],
  ['safety', /^[^\n]{0,200}rejected due to unacceptable risk|^Script failed.{0,300}rejected due to unacceptable risk/s],
  ['human', /^[^\n]{0,120}rejected by user(?! approval)/],
  [
    'policy',
    /^(?:exec\w* (?:failed|error)|patch rejected|`)[^\n]{0,400}(?:Rejected\(|rejected|blocked by policy)|^approval policy is /,
  ],
];

/** What Codex answers in place of an output when it could not carry a call out. */
const NOT_CARRIED_OUT =
  /^(?:\w+ (?:verification )?failed|failed (?:to|in)|exec(?:ution)? error|patch rejected|unsupported (?:custom tool )?call)/;

const describe = (name: string, input: unknown): Call => describeCall(dialect.tools, name, input);

/** A change as a `FileChange` item has it. */
function changesOf(path: string, { type, content, unified_diff, move_path }: Fields): FileChange[] {
  if (type === 'delete') return [{ kind: 'delete', path }];
  if (type === 'add') {
    const added = string(content).replace(/\n$/, '');
    return [{ kind: 'edit', path, added, content: added }];
  }
  const added = addedByHunks(
    string(unified_diff)
      .replace(/^--- .*\n\+\+\+ .*\n/, '')
      .split('\n'),
  );
  const target = string(move_path);
  const edit: FileChange = { kind: 'edit', path: target || path, added, existed: !target };
  return target ? [{ kind: 'delete', path }, edit] : [edit];
}

const refusalIn = (text: string): Denier | undefined => REFUSALS.find(([, pattern]) => pattern.test(text))?.[0];

interface Output {
  text: string;
  exitCode?: number;
  /** The id under which a command that has not finished can be polled. */
  running?: string;
}

function parseOutput(raw: string): Output {
  const { output, metadata } = fields(raw.startsWith('{') ? tryParse(raw) : null);
  if (typeof output === 'string') return { text: output, exitCode: number(fields(metadata).exit_code) };
  const preamble = PREAMBLE.exec(raw)?.[0] ?? '';
  const code = /(?:Exit code:|exited with code) (-?\d+)/.exec(preamble)?.[1];
  const running = /running with session ID (\d+)/.exec(preamble)?.[1];
  return { text: raw.slice(preamble.length), exitCode: code ? Number(code) : undefined, running };
}

/** Joins Codex's calls, outputs and items, which overlap differently in each version, into one event a call. */
export class Tools {
  readonly #recorder: Recorder;
  /** In code mode the model runs JavaScript, and only items tell what that did. By call id. */
  readonly #scripts = new Map<string, string>();
  /** Commands of a script that was cut short, which may still get an item. */
  readonly #cutShort = new Set<string>();
  /** Commands that outlived their call, by the id that polls them. */
  readonly #running = new Map<string, { id: string; text: string }>();
  readonly #polls = new Map<string, string>();
  /** The options of the questions that await an answer, by call id. */
  readonly #questions = new Map<string, string[]>();
  /** Only a direct call's own id is shared with its item. */
  #direct = false;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  call(payload: Fields): void {
    const id = string(payload.call_id);
    const name = string(payload.name) || 'local_shell';
    const server = string(payload.namespace).startsWith('mcp__')
      ? string(payload.namespace).replace(/(?:__)?$/, '__')
      : '';
    const input =
      typeof payload.arguments === 'string'
        ? tryParse(payload.arguments)
        : (payload.arguments ?? payload.input ?? payload.action);
    if (name === 'request_user_input') this.#questions.set(id, optionsIn(fields(input).questions));
    if (name === 'exec' && typeof input === 'string') this.#scripts.set(id, input);
    else if (name === 'write_stdin') this.#polls.set(id, String(fields(input).session_id));
    else {
      this.#direct = true;
      this.#recorder.call(id, describe(server + name, input));
    }
  }

  output(payload: Fields, deferred: Deferred): void {
    const recorder = this.#recorder;
    const { line } = recorder;
    const id = string(payload.call_id);
    const load = (): string => {
      const value = deferred.value(payload.output);
      return textOf(fields(value).content ?? value);
    };
    if (this.#questions.has(id)) this.#answered(id, load());
    if (this.#scripts.has(id)) this.#scriptEnded(id, load());
    else if (this.#polls.has(id)) this.#polled(id, parseOutput(load()));
    else if (!recorder.pending(id)) return;
    else if (succeeded(payload.output, deferred))
      recorder.result(id, { line, exitCode: 0, output: () => parseOutput(load()).text });
    else this.#ended(id, load());
  }

  /** A `CommandExecution` item, or the event that older versions write in its place. */
  commandItem(item: Fields, deferred: Deferred): void {
    const recorder = this.#recorder;
    const command = commandLine(item.command);
    if (item.source === 'user_shell') {
      recorder.command(`!${command}`);
      return;
    }
    const id = this.#cutShort.delete(command)
      ? command
      : this.#idOf(item, describe('exec_command', { command, cwd: string(item.cwd).replace(/^file:\/\//, '') }));
    const exitCode = number(item.exit_code);
    if (!recorder.pending(id)) return;
    if (item.status === 'declined') recorder.denial(id, 'human');
    else if (item.status === 'failed' && exitCode === undefined) recorder.denial(id, 'policy');
    else
      recorder.result(id, {
        line: recorder.line,
        exitCode,
        output: () => string(deferred.value(item.aggregated_output)),
      });
  }

  /** A `FileChange` item, or the event that older versions write in its place. */
  fileChangeItem(item: Fields, deferred: Deferred): void {
    const recorder = this.#recorder;
    const changes = Object.entries(fields(deferred.value(item.changes))).flatMap(([path, change]) =>
      changesOf(path, fields(change)),
    );
    const id = this.#idOf(item, callOf({ ...describe('apply_patch', '').decoded, changes }));
    if (!recorder.pending(id)) return;
    if (item.status === 'declined') recorder.denial(id, 'human');
    else
      recorder.result(id, {
        line: recorder.line,
        isError: item.status === 'failed' || item.success === false,
        output: () => string(deferred.value(item.stderr)),
      });
  }

  /** An `McpToolCall` item. */
  mcpItem(item: Fields): void {
    const id = this.#idOf(item, describe(`mcp__${item.server}__${item.tool}`, item.arguments));
    this.#recorder.result(id, { line: this.#recorder.line, isError: item.status === 'failed', output: () => '' });
  }

  /** The output of an MCP call does not show whether it failed. Only this event does. */
  mcpEnded({ call_id, result }: Fields, deferred: Deferred): void {
    const { Ok, Err } = fields(result);
    if (Err === undefined && fields(Ok).isError !== true) return;
    const output = (): string => string(Err) || textOf(deferred.value(fields(Ok).content));
    this.#recorder.result(string(call_id), { line: this.#recorder.line, isError: true, output });
  }

  /** The call that an item reports on. One made from a script has none yet. */
  #idOf(item: Fields, call: Call): string {
    const id = string(item.call_id ?? item.id);
    const known = this.#recorder.pending(id) || (this.#direct && !id.startsWith('exec-'));
    if (!known) this.#recorder.call(id, call);
    return id;
  }

  #answered(id: string, raw: string): void {
    const byQuestion = Object.values(fields(fields(tryParse(raw)).answers));
    const answers = byQuestion.flatMap((one) => items(fields(one).answers));
    const words = answers.map((answer) => string(answer).replace(/^user_note: /, ''));
    this.#recorder.human(typedAnswers(words, this.#questions.get(id) ?? []), 'answer');
    this.#questions.delete(id);
  }

  #ended(id: string, raw: string): void {
    const recorder = this.#recorder;
    if (raw.startsWith('aborted')) return; // The next records say whether that was a denial or an interrupt.
    const { text, exitCode, running } = parseOutput(raw);
    const denier = running || exitCode === 0 ? undefined : refusalIn(text === raw || !PREAMBLE.test(raw) ? text : '');
    if (denier) {
      recorder.denial(id, denier, denier === 'human' ? '' : text);
      return;
    }
    if (running) this.#running.set(running, { id, text });
    const isError = exitCode === undefined && !running && NOT_CARRIED_OUT.test(text);
    recorder.result(id, {
      line: recorder.line,
      exitCode,
      isError,
      background: running !== undefined,
      output: () => text,
    });
  }

  #polled(pollId: string, { text, exitCode }: Output): void {
    const session = this.#polls.get(pollId) ?? '';
    const command = this.#running.get(session);
    this.#polls.delete(pollId);
    if (!command) return;
    command.text = (command.text + text).slice(-200_000);
    if (exitCode === undefined) return;
    this.#running.delete(session);
    this.#recorder.result(command.id, { line: this.#recorder.line, exitCode, output: () => command.text });
  }

  /** A command that a hook refused, or that was cut short, is named only in its script. */
  #scriptEnded(id: string, text: string): void {
    const script = this.#scripts.get(id) ?? '';
    this.#scripts.delete(id);
    const blocked = refusalIn(text) === 'hook';
    if (!blocked && !text.startsWith('aborted')) return;
    const literal = /\bcmd["']?\s*:\s*(?:("(?:[^"\\]|\\.)*")|'([^']*)'|`([^`]*)`)/g;
    const [, json, single, template] = [...script.matchAll(literal)].at(-1) ?? [];
    const command = json ? string(tryParse(json)) : (single ?? template);
    if (command === undefined && !blocked) return;
    const key = command ?? id;
    this.#recorder.call(key, command ? describe('exec_command', { command }) : describe('exec', { command: script }));
    if (blocked) this.#recorder.denial(key, 'hook', text.replace(/^.*?Script error:\s*/s, ''));
    else this.#cutShort.add(key);
  }
}

/** Most outputs are long and uninteresting. Their first or last bytes tell, without parsing the rest. */
function succeeded(output: unknown, deferred: Deferred): boolean {
  const head = deferred.head(output, 96);
  return head.startsWith('"{') ? RAW_JSON_SUCCESS.test(deferred.tail(output, 80)) : RAW_SUCCESS.test(head);
}
