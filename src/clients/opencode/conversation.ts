import { basename } from 'node:path';
import { type Fields, fields, items } from '../../base/json.ts';
import { optionsIn, typedAnswers } from '../answers.ts';
import { typedWords } from '../content.ts';
import { QUESTION, REFUSAL } from '../guard-marks.ts';
import type { Recorder } from '../recorder.ts';
import { SKILL, unquoted } from './prompts.ts';

const BY_POLICY =
  /The user has specified a rule|^Permission denied: [\w-]+$|^This non-interactive run cannot ask|^Permission \S+ needs approval/;
const BY_PERSON = /The user rejected permission|^The user declined this tool call/;

/** What both versions' records share: prompts, answers and refusals. Version 2 holds copies of version 1's sessions. */
export class Conversation {
  readonly recorder: Recorder;
  /** The session was started by `opencode run`. A fork keeps the quoted prompts that show it. */
  headless = false;
  #prompts = 0;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  /** Parts are numbered through the session, in place of lines. */
  next(time: number): void {
    this.recorder.at(this.recorder.line + 1, time);
  }

  prompt(text: string): void {
    const { recorder } = this;
    recorder.mark(`${recorder.time}:${text.length}:${recorder.header.cwd}`);
    const [, folder, rest = ''] = SKILL.exec(text) ?? [];
    if (folder) {
      recorder.command(`/${basename(folder)} ${rest.trim()}`.trim());
      return;
    }
    const argument = unquoted(text);
    if (this.#prompts++ === 0 && argument) this.headless = true;
    recorder.human(typedWords(this.headless && argument ? argument : text));
  }

  /** What the person typed in reply to the `question` tool, whose state this is. */
  answers({ input, metadata }: Fields): void {
    const given = items(fields(metadata).answers).flat();
    this.recorder.human(typedAnswers(given, optionsIn(fields(input).questions)), 'answer');
  }

  /** Records who refused the call, if the error is a refusal. */
  wasDenied(id: string, error: string): boolean {
    const { recorder } = this;
    const isRejection = BY_PERSON.test(error);
    if (error.startsWith(REFUSAL) || error.startsWith(QUESTION)) recorder.denial(id, 'hook', error);
    // With nobody to ask, version 1 rejects in the person's name.
    else if (isRejection && !this.headless) recorder.denial(id, 'human', /following feedback: (.*)/s.exec(error)?.[1]);
    else if (isRejection || BY_POLICY.test(error)) recorder.denial(id, 'policy', error);
    else return false;
    return true;
  }
}
