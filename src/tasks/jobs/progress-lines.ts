import { fstatSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { MIB } from '../../base/files.ts';
import { type Fields, isFields, tryParse } from '../../base/json.ts';
import { plain } from '../../base/text.ts';

const MARK = 'REINS_PROGRESS ';
const LONGEST_LINE = 8192;

/** Follows a log as it grows, for the lines in which a job says how far it is. */
export class ProgressLines {
  readonly #log: number;
  readonly #heard: (report: Fields) => void;
  readonly #decoder = new StringDecoder();
  #position: number;
  #unfinished = '';

  constructor(log: number, heard: (report: Fields) => void) {
    this.#log = log;
    this.#heard = heard;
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

  /** Only the newest report is of any use. */
  #tell(text: string): void {
    if (!text.includes(MARK)) return;
    const reports = text.split(/[\r\n]/).flatMap((raw) => {
      const line = raw.length <= LONGEST_LINE && raw.includes(MARK) ? plain(raw).trim() : '';
      return line.startsWith(MARK) ? line.slice(MARK.length) : [];
    });
    const newest = reports.map(tryParse).findLast(isFields);
    if (newest) this.#heard(newest);
  }
}
