import type { Recorder } from '../recorder.ts';

interface Queued {
  words: string;
  line: number;
  delivered?: boolean;
}

/**
 * Words typed while the agent works wait in a queue. They may then arrive as a prompt, as an attachment, or only as
 * their removal from the queue, and some versions write two of these. Each message is recorded once.
 */
export class MessageQueue {
  readonly #recorder: Recorder;
  #waiting: Queued[] = [];
  /** Recorded on removal, so a later copy is no new message. */
  #absorbed: string[] = [];

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  /** `words` is empty for an entry that is not the person's, and undefined if the record names no entry. */
  operate(operation: string, words: string | undefined): void {
    if (operation === 'enqueue') this.#waiting.push({ words: words ?? '', line: this.#recorder.line });
    else if (operation === 'dequeue') this.#waiting.shift();
    else if (operation === 'popAll')
      this.#waiting = []; // Taken back into the editor.
    else if (operation === 'remove') this.#remove(words);
  }

  deliver(words: string, midTurn: boolean): void {
    const copy = this.#absorbed.indexOf(words);
    if (copy >= 0) {
      this.#absorbed.splice(copy, 1);
      return;
    }
    const waiting = this.#waiting.find((entry) => entry.words === words && !entry.delivered);
    if (waiting) waiting.delivered = true;
    if (!midTurn) this.#absorbed = [];
    this.#recorder.human(words, midTurn ? 'mid-turn' : undefined);
  }

  #remove(words: string | undefined): void {
    const index = words === undefined ? 0 : this.#waiting.findIndex((entry) => entry.words === words);
    const [entry] = index < 0 ? [] : this.#waiting.splice(index, 1);
    if (!entry?.words || entry.delivered) return;
    this.#absorbed.push(entry.words);
    this.#recorder.human(entry.words, 'mid-turn', entry.line);
  }
}
