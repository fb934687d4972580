import { typedWords } from '../content.ts';
import type { Recorder } from '../recorder.ts';

const CLIENTS_OWN_TEXT =
  /^(?:# AGENTS\.md instructions|Another language model started to solve|Warning: (?:apply_patch|The maximum number)|PLEASE IMPLEMENT THIS PLAN|A previous agent produced the plan below|Generate a file named AGENTS\.md)/;

export function personsWords(text: string): string {
  // The editor extension puts the open files before the request.
  const request = text.startsWith('# ') ? /^## My request for Codex:\s*/m.exec(text) : null;
  const words = typedWords(request ? text.slice(request.index + request[0].length) : text);
  return CLIENTS_OWN_TEXT.test(words) ? '' : words;
}

/**
 * Codex stores a prompt twice: among the model's input, where it mixes with injected text, and as an event, which
 * only the person's words get. The input is trusted alone only in a file that has no such events.
 */
export class Prompts {
  readonly #recorder: Recorder;
  #hasEvents = false;
  #input: { words: string; line: number } | null = null;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  input(texts: string[]): void {
    const words = texts.map(personsWords).filter(Boolean).join('\n');
    if (!words) return;
    this.settle();
    this.#input = { words, line: this.#recorder.line };
  }

  event(text: string, namesSkill: boolean): void {
    const words = personsWords(text);
    const line = this.#input?.words === words ? this.#input.line : undefined;
    this.#hasEvents = true;
    this.#input = null;
    if (namesSkill && words.startsWith('$')) this.#recorder.command(words);
    else this.#recorder.human(words, undefined, line);
  }

  /** The conversation moved on, so no event is coming for the input in hand. */
  settle(): void {
    if (this.#input && !this.#hasEvents) this.#recorder.human(this.#input.words, undefined, this.#input.line);
    this.#input = null;
  }
}
