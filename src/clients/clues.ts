import { posix } from 'node:path';
import { redact } from '../base/redact.ts';
import { detached } from '../base/text.ts';
import type { SessionEvent, ToolEvent } from './events.ts';

// What a session shows of the repository that it ran in. Once its folder is gone, nothing else says whose it was.

/** A commit's hash or a file's path from the session's folder, and words that it must hold. They may be empty. */
export type Clue = [name: string, words: string];

export interface Clues {
  /** The last commits that the session made. */
  made: Clue[];
  /** Commits that it listed. */
  listed: Clue[];
  /** Files that it edited, each with a line that it wrote, and then files that it read. */
  files: Clue[];
  branch?: string;
}

const MOST = { made: 4, listed: 5, files: 6 };
/** Shorter lines are in every project. */
const LINE = { least: 40, most: 100 };
const SEARCHED = 8000;

const TELLING_COMMAND = /\bgit (?:-\S+ (?:\. )?)*(?:commit|log|show|push|pull|fetch|remote|rev-parse|config)\b/;
/** In a command whose own folder is written as a dot: `cd ../api`, `git -C vendor/lib`, `git clone`. */
const GOES_ELSEWHERE =
  /(?:\bcd|\bpushd|\bgit -C) +(?!["']?\.\/?["']?(?:[\s;&]|$))|\bgit (?:clone|init)\b|--git-dir|GIT_DIR/;

/** `[main 1a2b3c4] Add the cart`. A short hash may be another commit's too, so a word of the subject goes with it. */
const MADE = /^\[[^\]\n]* ([0-9a-f]{7,64})\] [^\p{L}\n]*(\p{L}+)/gmu;
/** `1a2b3c4 (HEAD -> main) Add the cart`, `commit ` and a whole hash, or that alone. */
const LISTED = /^(?:commit |\* )?(?:([0-9a-f]{40,64})\b|([0-9a-f]{7,16}) (?:\([^)\n]*\) )?[^\p{L}\n]*(\p{L}+))/gmu;

/** Where a command's output gives the address of `origin`. */
const ORIGIN_SHOWN: { command: RegExp; output: RegExp }[] = [
  { command: /\bremote -v/, output: /^origin\s+(.+) \(fetch\)$/m },
  { command: /^git (?:remote get-url origin|config (?:--get )?remote\.origin\.url)$/, output: /^(\S+[:/]\S+)\s*$/ },
  { command: /\bpush(?: +-\S+)*(?: +origin\b| *(?:$|[\n;&|]|2>))/, output: /^To (\S+[:/]\S+)$/m },
  { command: /\b(?:fetch|pull)\b/, output: /^From (\S+[:/]\S+)\n(?: .*\n){0,3}? .* -> origin\//m },
];

const longestLine = (text: string): string =>
  text
    .slice(0, SEARCHED)
    .split('\n')
    .reduce((longest, line) => (line.trim().length > longest.length ? line.trim() : longest), '');

export class ClueCollector {
  origin: string | null = null;
  readonly #made = new Map<string, string>();
  readonly #listed = new Map<string, string>();
  readonly #edited = new Map<string, string>();
  readonly #read = new Map<string, string>();

  /** `folder` is where the session began. A command that ran anywhere else may be about another repository. */
  noteOutput({ text, cwd }: ToolEvent, folder: string | null, load: () => string): void {
    if (cwd !== folder || !text.includes('git ')) return;
    const command = text.replaceAll(folder, '.');
    if (!TELLING_COMMAND.test(command) || GOES_ELSEWHERE.test(command)) return;
    const whole = load();
    const output = whole.length > 2 * SEARCHED ? `${whole.slice(0, SEARCHED)}\n…${whole.slice(-SEARCHED)}` : whole;
    for (const [, hash = '', word = ''] of output.matchAll(MADE)) this.#made.set(detached(hash), detached(word));
    if (this.#listed.size < MOST.listed && /\b(?:log|show|rev-parse)\b/.test(command)) this.#noteListed(output);
    for (const shown of ORIGIN_SHOWN) {
      const address = shown.command.test(command) && shown.output.exec(output)?.[1];
      if (address) this.origin = detached(address);
    }
  }

  #noteListed(output: string): void {
    for (const [, whole, short = '', word = ''] of output.matchAll(LISTED)) {
      this.#listed.set(detached(whole ?? short), detached(word));
      if (this.#listed.size === MOST.listed) return;
    }
  }

  noteFile(event: SessionEvent, folder: string | null): void {
    if (event.kind !== 'tool' || !folder || this.#edited.size >= MOST.files) return;
    const isEdit = event.action === 'edit' && event.paths?.length === 1;
    const isRead = event.action === 'read' && this.#read.size < MOST.files;
    if (!(isEdit || isRead) || (event.outcome !== 'ok' && event.outcome !== 'unknown')) return;
    const path = inFolder(event.text, event.cwd ?? folder, folder);
    if (!path || this.#edited.has(path)) return;
    const line = isEdit ? longestLine(event.added ?? '') : '';
    if (line.length >= LINE.least) this.#edited.set(detached(path), detached(line.slice(0, LINE.most)));
    else this.#read.set(detached(path), '');
  }

  finish(branch: string | undefined): Clues {
    const safe = (commits: Clue[]): Clue[] => commits.map(([hash, word]) => [hash, redact(word)]);
    const read = [...this.#read].filter(([path]) => !this.#edited.has(path));
    return {
      made: safe([...this.#made].slice(-MOST.made)),
      listed: safe([...this.#listed]),
      files: [...this.#edited, ...read].slice(0, MOST.files),
      branch: branch && redact(branch),
    };
  }
}

/** The path from `folder`, or null if it lies outside. */
function inFolder(given: string, cwd: string, folder: string): string | null {
  const [path = '', base = '', top = ''] = [given, cwd, folder].map((one) => one.replaceAll('\\', '/'));
  const whole = /^(?:[a-z]:)?\//i.test(path) ? path : posix.join(base, path);
  return whole.startsWith(`${top}/`) ? whole.slice(top.length + 1) : null;
}
