import { fstatSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { MIB } from './files.ts';
import { plain } from './text.ts';

export type Marks = Record<string, (rest: string) => void>;

const LONGEST_LINE = 8192;

/** Follows a log as it grows, for the lines in which a command speaks to reins. */
export class MarkedLines {
  readonly #log: number;
  readonly #marks: Marks;
  readonly #decoder = new StringDecoder();
  #position: number;
  #unfinished = '';

  constructor(log: number, marks: Marks) {
    this.#log = log;
    this.#marks = marks;
    this.#position = fstatSync(log).size;
  }

  catchUp(): void {
    const { size } = fstatSync(this.#log);
    for (; this.#position < size; this.#position = Math.min(size, this.#position + MIB)) {
      const bytes = Buffer.allocUnsafe(Math.min(MIB, size - this.#position));
      const read = readSync(this.#log, bytes, 0, bytes.length, this.#position);
      const text = this.#unfinished + this.#decoder.write(bytes.subarray(0, read));
      const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
      this.#unfinished = text.slice(end, end + LONGEST_LINE + 1);
      this.#tell(text.slice(0, end));
    }
  }

  /** The last line may lack its end. */
  finish(): void {
    this.catchUp();
    this.#tell(this.#unfinished);
    this.#unfinished = '';
  }

  #tell(text: string): void {
    for (const [word, heard] of Object.entries(this.#marks)) {
      if (!text.includes(word)) continue;
      for (const raw of text.split(/[\r\n]/)) {
        const line = raw.length <= LONGEST_LINE && raw.includes(word) ? plain(raw).trim() : '';
        if (line.startsWith(word) && /\s/.test(line.charAt(word.length))) heard(line.slice(word.length).trim());
      }
    }
  }
}
