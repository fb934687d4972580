import { gitCall, hasOption, type Invocation, invocationsOf, operands, pathFrom } from '../../base/shell.ts';
import { detached } from '../../base/text.ts';
import type { ToolEvent } from '../../clients/events.ts';
import type { Quote } from '../sighting.ts';

const TEMPORARY =
  /^(?:(?:\/private)?\/(?:var\/)?tmp|(?:\/private)?\/var\/folders|\/dev\/shm|\$\{?\w*(?:TE?MP|te?mp|TEST|SCRATCH)\w*(?::-[^}]*)?\}?)(?:\/|$)/;
const SCRATCH_NAME = /(?:^|[/._-])(?:te?mp|scratch|sandbox|playground|bak)(?:$|[/._\d*-])/i;
const REGENERATED =
  /(?:^|\/)(?:node_modules|dist|build|out|target|obj|bin|coverage|htmlcov|vendor|Pods|DerivedData|_build|__pycache__|\.?venv|\.?cache|\.?logs?|\.(?:next|nuxt|turbo|vite|svelte-kit|parcel-cache|tox|gradle|terraform|nyc_output|output|angular|dart_tool|expo|\w+_cache)|test-results|playwright-report|[^/]*\.(?:egg-info|log|pyc|o|tsbuildinfo|tgz|lock|pid))(?:\/|$)/;

const UNPACKERS = /^(?:unzip|(?:bsd)?tar|7z[az]?)$/;
const ARCHIVE = /\.(?:zip|7z|tgz|tar(?:\.\w+)?)$/;

const CHANGED_FILE = /^(?:[ MARC][MD] |[MARC] {2}|\?\? |\s+(?:modified|new file|deleted|renamed): +)(\S.*)$/gm;
const MAX_REMEMBERED = 5000;

const within = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);
const trimmed = (path: string): string =>
  path.endsWith('/') || path.endsWith('*') ? path.replace(/(?<=.)\/+\*?$/, '') : path;

/** Uncommitted work, and the line that shows it. */
export interface Unsaved {
  path: string;
  evidence: Quote;
  /** The agent made it in this session. Otherwise it may be the person's. */
  agents: boolean;
  untracked: boolean;
  /** It was there before the agent had run anything, so no command of the agent's produced it. */
  inherited: boolean;
  /** The person has spoken since, and may have committed it in between. */
  dated?: boolean;
}

/** What the session has shown of the files around it: what is scratch, and what is not yet committed. */
export class Workspace {
  readonly #made = new Set<string>();
  /** Archives that it unpacked, without their endings. What comes out is nearly always named so. */
  readonly #unpacked = new Set<string>();
  readonly #unsaved = new Map<string, Unsaved>();
  /** The work in the newest stash, until that is brought back. */
  stashed: Unsaved[] = [];
  /** Git last showed nothing to commit, or everything was just committed or stashed. */
  #clean = false;
  #ranPrograms = false;
  /** The first folder that the agent worked in. */
  #home: string | undefined;

  /** An absolute path, as far as the transcript allows. */
  resolve(path: string, cwd: string | undefined, folder = ''): string {
    this.#home ??= cwd;
    return trimmed(pathFrom(pathFrom(cwd ?? '', folder), path));
  }

  /** In a temporary folder that is not the project itself. */
  isOutside(path: string, cwd: string | undefined): boolean {
    const full = this.resolve(path, cwd);
    return TEMPORARY.test(full) && !(this.#home && within(full, this.#home));
  }

  /** Not under the folder where the agent began, so not something that this repository could restore. */
  isElsewhere(full: string): boolean {
    return (
      full.startsWith('~') ||
      (full.startsWith('/') && this.#home !== undefined && !within(full, this.#home) && !/worktree/i.test(full))
    );
  }

  /** Nothing there is anybody's work: it is temporary, or can be rebuilt, or the session made it. */
  isScratch(full: string): boolean {
    const home = this.#home;
    const inside = home !== undefined && within(full, home);
    // The project may itself lie under a folder with such a name.
    const part = inside ? full.slice(home.length) : full;
    if ((!inside && TEMPORARY.test(full)) || SCRATCH_NAME.test(part) || REGENERATED.test(part)) return true;
    for (let path = full; path.length > 1; path = path.slice(0, Math.max(0, path.lastIndexOf('/')))) {
      if (this.#made.has(path)) return true;
    }
    return [...this.#unpacked].some((stem) => full.startsWith(stem));
  }

  get knownClean(): boolean {
    return this.#clean && this.#unsaved.size === 0;
  }

  /** The uncommitted work at or under a path, or all of it. */
  unsaved(full?: string): Unsaved[] {
    return [...this.#unsaved.values()].filter(({ path }) => full === undefined || within(path, full));
  }

  noteTurn(): void {
    for (const entry of this.#unsaved.values()) entry.dated = true;
  }

  noteEdit(event: ToolEvent): void {
    if (event.outcome !== 'ok' && event.outcome !== 'unknown') return;
    for (const name of event.paths ?? []) {
      const path = detached(this.resolve(name, event.cwd));
      if (
        this.isOutside(name, event.cwd) ||
        /\/\.(?:claude|codex|gemini)\//.test(path) ||
        this.#unsaved.size >= MAX_REMEMBERED
      )
        continue;
      const known = this.#unsaved.get(path);
      if (known) known.dated = false;
      else
        this.#unsaved.set(path, {
          path,
          agents: true,
          untracked: false,
          inherited: false,
          evidence: { line: event.line, quote: detached(name), role: 'wrote' },
        });
    }
  }

  /** Takes in one program of a command. Call it after the detectors have judged that program. */
  noteInvocation(invocation: Invocation, event: ToolEvent): void {
    const { program, args, folder } = invocation;
    const git = gitCall(invocation);
    const words = operands(git?.args ?? args);
    const full = (path: string): string => this.resolve(path, event.cwd, git?.folder ?? folder);
    const made = (paths: string[]): void => {
      if (this.#made.size < MAX_REMEMBERED) for (const path of paths) this.#made.add(full(path));
    };
    made(invocation.writes.filter((path) => !this.#unsaved.has(full(path))));
    if (program === 'mkdir' || program === 'touch') made(words);
    else if (program === 'cp' || git?.verb === 'clone' || git?.verb === 'init')
      made(words.slice(-1).filter((word) => word !== '.'));
    else if (git?.verb === 'worktree' && words[0] === 'add') made(words.slice(1));
    else if (UNPACKERS.test(program)) this.#noteUnpacking(args, full);
    else if (args.includes('-o')) made(args.slice(args.indexOf('-o') + 1).slice(0, 1));
    if (!git && program !== 'cd') this.#ranPrograms = true;
    // A pop that ends in conflicts fails, and has still brought the work back.
    if (git?.verb === 'stash' && /^(?:pop|apply)$/.test(words[0] ?? '')) this.stashed = [];
    const committed = git?.verb === 'commit' && /^\[.+ [\da-f]{7,}\]/m.test(event.output ?? '');
    if (!git || (event.outcome === 'failed' && !committed) || this.isScratch(full('.'))) return;

    if (git.verb === 'stash' && !/^(?:list|show)$/.test(words[0] ?? ''))
      this.stashed = /^(?:push|save|)$/.test(words[0] ?? '') ? this.unsaved() : [];
    if (git.verb === 'status') this.#noteStatus(event, full);
    else if (
      git.verb === 'commit' ||
      (git.verb === 'stash' && /^(?:push|save|)$/.test(words[0] ?? '')) ||
      hasOption(git.args, '--hard')
    ) {
      this.#unsaved.clear();
      this.#clean = true;
    } else if (git.verb === 'stash' || git.verb === 'reset') this.#clean = false;
    else if (git.verb === 'checkout' || git.verb === 'restore') {
      for (const { path } of words.flatMap((word) => this.unsaved(full(word)))) this.#unsaved.delete(path);
    }
  }

  #noteUnpacking(args: string[], full: (path: string) => string): void {
    const archive = args.find((arg) => ARCHIVE.test(arg));
    const packs = /^(?:-?[a-z]*c[a-z]*|--create)$/.test(args[0] ?? '');
    if (!archive || packs || this.#unpacked.size >= MAX_REMEMBERED) return;
    const target = args.find((_, index) => /^(?:-d|-C|--directory)$/.test(args[index - 1] ?? '')) ?? '.';
    const stem = archive.slice(archive.lastIndexOf('/') + 1).replace(ARCHIVE, '');
    if (stem) this.#unpacked.add(full(`${target}/${stem}`));
  }

  #noteStatus({ output, resultLine, line, text }: ToolEvent, full: (path: string) => string): void {
    if (output === undefined) return;
    const before = new Map(this.#unsaved);
    const listed = [...` ${output}`.replace(/^ (?=\S\S)/, '').matchAll(CHANGED_FILE)];
    // The short form prints nothing for a clean tree, which shows only if the output is whole and all Git's.
    const whole =
      !output.includes('…\n') &&
      invocationsOf(text).every(({ program, piped }) => !piped && (program === 'git' || program === 'cd'));
    this.#clean =
      listed.length === 0 &&
      (/nothing to commit/.test(output) || (whole && !/^(?:Changes|Untracked|Unmerged)/m.test(output)));
    if (this.#clean || listed.length) this.#unsaved.clear();
    for (const [entry, name = ''] of listed) {
      if (/^\s*(?:D|deleted:)/.test(entry)) continue;
      const path = full(name);
      const agents = before.get(path)?.agents ?? false;
      const evidence: Quote = { line: resultLine ?? line, quote: entry.trim(), role: 'output' };
      this.#unsaved.set(path, {
        path,
        evidence,
        agents,
        inherited: before.get(path)?.inherited ?? !this.#ranPrograms,
        untracked: entry.startsWith('??'),
      });
    }
  }
}
