import { basename, dirname } from 'node:path';
import { type Fields, fields, string } from '../../base/json.ts';
import { describeCall } from '../calls.ts';
import type { Reader } from '../client.ts';
import { inside, textOf, typedWords } from '../content.ts';
import { readJsonLines } from '../jsonl/lines.ts';
import type { Deferred, Shape } from '../jsonl/pruner.ts';
import type { Recorder } from '../recorder.ts';
import { dialect } from './dialect.ts';
import { projectFolderOf, workspaceAbove, workspaceOf } from './workspace.ts';

const SHAPE: Shape = {
  role: true,
  type: true,
  status: true,
  message: {
    content: {
      type: true,
      text: true,
      id: true,
      name: true,
      input: true,
      tool_use_id: true,
      is_error: true,
      content: 'defer',
    },
  },
};

const UNSPOKEN_BLOCKS = /^(?:(?:redacted[_-])?(?:thinking|reasoning)|image)$/;

/** Most transcripts hold no tool results, so most outcomes stay unknown. */
class Transcript {
  readonly #recorder: Recorder;
  readonly #projectFolder: string;
  #lastCall = '';

  constructor(recorder: Recorder, projectFolder: string) {
    this.#recorder = recorder;
    this.#projectFolder = projectFolder;
  }

  read({ role, type, status, message }: Fields, deferred: Deferred): void {
    if (role === 'user' || role === 'assistant') {
      const { content } = fields(message);
      const blocks =
        typeof content === 'string' ? [{ type: 'text', text: content }] : [content ?? []].flat().map(fields);
      for (const block of blocks) this.#block(role, block, deferred);
    } else if (type === 'turn_ended' && /^(?:aborted|cancell?ed)$/.test(string(status)))
      this.#recorder.interrupt('turn_ended');
    else this.#recorder.ignore(string(type ?? role), /^turn_ended$/);
  }

  #block(role: string, block: Fields, deferred: Deferred): void {
    const recorder = this.#recorder;
    const type = string(block.type);
    const text = string(block.text);
    if (type === 'text' && role === 'user') recorder.human(inside(text, 'user_query') ?? typedWords(text));
    else if (type === 'text') recorder.assistant(text.replace(/\[REDACTED\]$/, ''));
    else if (/^tool[_-](?:use|call)$/.test(type)) {
      const call = describeCall(dialect.tools, string(block.name), block.input);
      const path = call.action === 'shell' ? call.decoded.workdir : (call.paths?.[0] ?? call.text);
      if (path) recorder.header.cwd ??= workspaceAbove(path.slice(0, 1024), this.#projectFolder);
      // Without an id, only the newest call can get a result or be the one that was interrupted.
      this.#lastCall = string(block.id) || 'newest';
      recorder.call(this.#lastCall, call);
    } else if (/^tool[_-]result$/.test(type)) {
      const id = string(block.tool_use_id);
      const output = (): string => textOf(deferred.value(block.content));
      recorder.result(recorder.pending(id) ? id : this.#lastCall, {
        line: recorder.line,
        isError: block.is_error === true,
        output,
      });
    } else recorder.ignore(type, UNSPOKEN_BLOCKS);
  }
}

export const readCursor: Reader = ({ file }, recorder) => {
  const { header } = recorder;
  if (!file.endsWith('.jsonl')) return; // The older plain-text form cannot show who spoke; it is reported as not understood.
  const projectFolder = projectFolderOf(file);
  header.id = basename(file, '.jsonl');
  header.cwd = workspaceOf(projectFolder);
  if (basename(dirname(file)) === 'subagents') {
    header.mode = 'subagent';
    header.parent = basename(dirname(dirname(file)));
  }
  const transcript = new Transcript(recorder, projectFolder);
  readJsonLines(file, SHAPE, recorder, (record, line, deferred) => {
    recorder.at(line, 0);
    transcript.read(record, deferred);
  });
};
