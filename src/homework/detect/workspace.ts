import { posix } from 'node:path';
import { anyOf, detached } from '../../base/text.ts';
import type { ToolEvent } from '../../clients/events.ts';
import { TEMPORARY } from '../../history/success/calls.ts';
import { type Invocation, invocationsOf, writesOf } from '../../shell/invocations.ts';

import { gitCall, hasOption, operands, pathFrom, portablePath, setOf } from '../../shell/words.ts';
import type { Quote } from '../sighting.ts';
import { quote } from './detector.ts';

const SCRATCH_NAME = /(?:^|[/._-])(?:te?mp|scratch|sandbox|playground|bak)(?:$|[/._\d*-])/i;
const REGENERATED_NAME = anyOf([
  /dist|build|out|target|obj|bin|_build|DerivedData/, // Build output
  /node_modules|vendor|Pods|\.?venv|go\/pkg/, // Dependencies
  /coverage|htmlcov|test-results|playwright-report|\.nyc_output|\.?logs?/, // Reports
  /__pycache__|\.?cache|Caches|\.\w+_cache|\.parcel-cache/,
  /\.(?:next|nuxt|turbo|vite|svelte-kit|tox|gradle|terraform|output|angular|dart_tool|expo)/,
  /\.claude\/(?:teams|tasks|todos)/, // An agent's own bookkeeping
  /[^/]*\.(?:egg-info|log|pyc|o|tsbuildinfo|tgz|lock|pid)/,
]);
const REGENERATED = new RegExp(`(?:^|/)(?:${REGENERATED_NAME.source})(?:/|$)`);
const CLIENT_FOLDER = /\/\.(?:claude|codex|gemini)\//;

/** Folders that are somebody's work in nearly every project. */
export const PRECIOUS =
  /(?:^|\/)(?:src|lib|app|apps|packages|tests?|docs|data|db|database|migrations|uploads|backups?|config|\.ssh|Documents)$/;
/** In a project these are build output. Directly under a home or system folder they are what is installed. */
const INSTALLED =
  /^(?:~|\$\{?HOME\}?|\/(?:home|Users)\/[^/]+|\/root|\/usr(?:\/local)?|\/opt)?(?:\/\.local)?\/(?:bin|vendor|out|build)$/;

const UNPACKERS = /^(?:unzip|(?:bsd)?tar|7z[az]?)$/;
const ARCHIVE = /\.(?:zip|7z|tgz|tar(?:\.\w+)?)$/;

const CHANGED_FILE = /^(?:[ MARC][MD] |[MARC] {2}|\?\? |\s+(?:modified|new file|deleted|renamed): +)(\S.*)$/gm;
const UNTRACKED_SECTION = /^Untracked files:(?:\n[ \t].*)+/m;
const WOULD_LOSE_WORK = /^.*contains modified or untracked files.*/m;
const MAX_REMEMBERED = 5000;

const within = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);
const trimmed = (path: string): string =>
  path.endsWith('/') || path.endsWith('*') ? path.replace(/(?<=.)\/+\*?$/, '') : path;

type Git = NonNullable<ReturnType<typeof gitCall>>;
/** Makes a path of the command in hand absolute. */
type Resolve = (path: string) => string;

/** The files and folders that a program makes, as it names them. */
function pathsMade({ program, args }: Invocation, git: Git | null | undefined): string[] {
  const words = operands(git?.args ?? args);
  const last = words.at(-1) ?? '-';
  if (program === 'mkdir' || program === 'touch') return words;
  if (program === 'cp' && /(?:^|\/)\.{0,2}$/.test(last))
    return words.slice(0, -1).map((source) => `${last}/${posix.basename(source)}`);
  if (program === 'cp' || git?.verb === 'clone' || git?.verb === 'init')
    return words.slice(-1).filter((word) => word !== '.');
  if (git?.verb === 'worktree' && words[0] === 'add') return words.slice(1);
  if (UNPACKERS.test(program) || !args.includes('-o')) return [];
  return args.slice(args.indexOf('-o') + 1).slice(0, 1);
}

/** These leave tracked files as they are, unless their output is sent to one. */
const LEAVES_FILES = setOf('cd ls cat head tail grep rg wc echo pwd which sort mkdir gh curl sleep true');
const MERGES_FILES = /^(?:merge|rebase|pull|stash|apply|am|cherry-pick|revert|reset|checkout|restore|mv|rm|commit)$/;

function mayRewriteFiles(invocation: Invocation, git: Git | null, { checks }: ToolEvent): boolean {
  if (git) return MERGES_FILES.test(git.verb);
  if (writesOf(invocation).some((path) => path !== '/dev/null')) return true;
  const onlyTests = checks?.every((check) => check === 'test') && !invocation.args.includes('-u');
  return !LEAVES_FILES.has(invocation.program) && !onlyTests;
}

/** The lines of `git status` that name a file, in its short form or its long one. */
function changesIn(output: string): { entry: string; name: string; untracked: boolean }[] {
  // The output was trimmed, and with it the space that the short form may begin with.
  const marked = [...` ${output}`.replace(/^ (?=\S\S)/, '').matchAll(CHANGED_FILE)];
  const unmarked = [...(UNTRACKED_SECTION.exec(output)?.[0] ?? '').matchAll(/^\t(.+)/gm)];
  return [
    ...marked.map(([entry, name = '']) => ({ entry, name, untracked: entry.startsWith('??') })),
    ...unmarked.map(([entry, name = '']) => ({ entry, name, untracked: true })),
  ];
}

/** Uncommitted work, and the line that shows it. */
export interface Unsaved {
  path: string;
  evidence: Quote;
  /** The agent made it in this session. Otherwise it may be the person's. */
  agents: boolean;
  untracked: boolean;
  staged?: boolean;
  /** It was there before the agent had run anything that could have produced it. */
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
  /** Worktrees that Git would not remove, for the work in them. */
  readonly #refusals = new Map<string, Quote>();
  /** The work in the newest stash, until that is brought back. */
  stashed: Unsaved[] = [];
  /** Git last showed nothing to commit, or everything was just committed or stashed. */
  #clean = false;
  /** Git has shown the state of the tree at some point. */
  wasShown = false;
  /** An amend, a rebase or a reset has changed commits. */
  rewroteHistory = false;
  #edited = false;
  /** Any program may leave a new file behind, but only some change a tracked one. */
  #ranPrograms = false;
  #ranRewriters = false;
  #stagedUnknown = false;
  /** The first folder that the agent worked in. */
  #home: string | undefined;

  /** An absolute path, as far as the transcript allows. */
  resolve(path: string, given: string | undefined, folder = ''): string {
    const cwd = given?.[1] === ':' ? portablePath(given) : given;
    this.#home ??= cwd;
    if (path[0] === '/') return trimmed(pathFrom('', path));
    const base = pathFrom(cwd ?? '', folder);
    return trimmed(path === '.' ? base : pathFrom(base, path));
  }

  /** In a temporary folder that is not the project itself. */
  isOutside(path: string, cwd: string | undefined): boolean {
    return this.#isTemporary(this.resolve(path, cwd));
  }

  #isTemporary(full: string): boolean {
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
    if (!inside && home !== undefined && INSTALLED.test(full)) return false;
    // The project may itself lie under a folder with such a name.
    const part = inside ? full.slice(home.length) : full;
    if ((!inside && TEMPORARY.test(full)) || SCRATCH_NAME.test(part) || REGENERATED.test(part)) return true;
    for (let path = full; path.length > 1; path = path.slice(0, Math.max(0, path.lastIndexOf('/')))) {
      if (this.#made.has(path)) return true;
    }
    return [...this.#unpacked].some((stem) => full.startsWith(stem));
  }

  /** Whatever is uncommitted is known, and listed by `unsaved`. */
  get knownClean(): boolean {
    return this.#clean;
  }

  /** The agent has changed files, or run something that may have. */
  get wasWorkedOn(): boolean {
    return this.#edited || this.#ranRewriters;
  }

  /** The folder where the agent began. */
  isProject(full: string): boolean {
    return full === (this.#home ?? '.');
  }

  /** The uncommitted work at or under a path, or all of it. */
  unsaved(full?: string): Unsaved[] {
    return [...this.#unsaved.values()].filter(({ path }) => full === undefined || within(path, full));
  }

  /** What Git said when it refused to remove this worktree, since the person last spoke. */
  refusalOf(name: string): Quote | undefined {
    return this.#refusals.get(name);
  }

  noteTurn(): void {
    this.#refusals.clear();
    for (const entry of this.#unsaved.values()) entry.dated = true;
  }

  /** A subagent's edits are not in this transcript. */
  noteDelegation(): void {
    this.#ranPrograms = true;
    this.#ranRewriters = true;
  }

  noteEdit(event: ToolEvent): void {
    this.#edited = true;
    for (const name of event.paths ?? []) {
      const path = detached(this.resolve(name, event.cwd));
      const isClients = CLIENT_FOLDER.test(path) && this.isElsewhere(path);
      if (this.#isTemporary(path) || isClients || this.#unsaved.size >= MAX_REMEMBERED) continue;
      this.#clean = false;
      const known = this.#unsaved.get(path);
      if (known) Object.assign(known, { dated: false, staged: false });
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
    this.#home ??= event.cwd;
    const git = gitCall(invocation);
    const full: Resolve = (path) => this.resolve(path, event.cwd, git?.folder ?? folder);
    const written = writesOf(invocation)
      .map(full)
      .filter((path) => !this.#unsaved.has(path));
    for (const path of [...written, ...pathsMade(invocation, git).map(full)]) this.#noteMade(path, Boolean(git));
    if (UNPACKERS.test(program)) this.#noteUnpacking(args, full);
    if (git?.verb === 'diff' && written.some((path) => path !== '/dev/null')) this.#notePatch(git.args, full);
    if (git) this.#noteGit(git, event, full);
    else if (program !== 'cd') this.#ranPrograms = true;
    this.#ranRewriters ||= mayRewriteFiles(invocation, git, event);
  }

  #noteMade(path: string, byGit: boolean): void {
    if (this.#made.size >= MAX_REMEMBERED) return;
    // `mkdir -p src` and `cp a ..` name folders that were there already.
    const existed = within(this.#home ?? '', path) || (PRECIOUS.test(path) && !byGit) || this.unsaved(path).length > 0;
    if (!existed) this.#made.add(path);
  }

  #noteGit(git: Git, event: ToolEvent, full: Resolve): void {
    const [action = '', name] = operands(git.args);
    this.rewroteHistory ||=
      /^(?:rebase|reset)$/.test(git.verb) || git.args.some((arg) => /^--(?:amend|rebase)$/.test(arg));
    // A pop that ends in conflicts fails, and has still brought the work back.
    if (git.verb === 'stash' && /^(?:pop|apply)$/.test(action)) this.stashed = [];
    const refusal = git.verb === 'worktree' && WOULD_LOSE_WORK.exec(event.output ?? '')?.[0];
    if (refusal && name) this.#refusals.set(name, quote('output', event.resultLine ?? event.line, refusal));
    const committed = git.verb === 'commit' && /^\[.+ [\da-f]{7,}\]/m.test(event.output ?? '');
    if ((event.outcome !== 'failed' || committed) && !this.isScratch(full('.'))) this.#noteEffect(git, event, full);
  }

  /** What a Git command that worked did to the uncommitted work. */
  #noteEffect({ verb, args }: Git, event: ToolEvent, full: Resolve): void {
    if (verb === 'status') this.#noteStatus(event, full);
    else if (verb === 'add') this.#noteAdd(args, full);
    else if (verb === 'commit') this.#noteCommit(args, full);
    else if (verb === 'stash') this.#noteStash(args);
    else if (hasOption(args, '--hard')) this.#save(({ untracked }) => !untracked);
    else if (verb === 'reset') this.#clean = false;
    else if (verb === 'checkout' || verb === 'restore')
      for (const { path } of operands(args).flatMap((word) => this.unsaved(full(word)))) this.#unsaved.delete(path);
  }

  /** Changes that were saved as a patch can be applied again. */
  #notePatch(args: string[], full: Resolve): void {
    if (args.some((arg) => /^--(?:stat|name-|quiet|exit-code|cached|staged)/.test(arg))) return;
    const paths = operands(args).filter((word) => word !== 'HEAD');
    const saved = paths.length ? paths.flatMap((word) => this.unsaved(full(word))) : this.unsaved();
    for (const { path, untracked } of saved) if (!untracked) this.#unsaved.delete(path);
    this.#clean ||= !paths.length;
  }

  #noteAdd(args: string[], full: Resolve): void {
    const words = operands(args);
    const everything = !words.length && hasOption(args, '--all', 'A');
    const named = everything ? this.unsaved() : words.flatMap((word) => this.unsaved(full(word)));
    for (const entry of named) Object.assign(entry, { staged: true, untracked: false });
    // A pattern or an option may have staged anything.
    this.#stagedUnknown ||= !everything && (!words.length || words.some((word) => /[*$]/.test(word)));
  }

  #noteCommit(args: string[], full: Resolve): void {
    const all = hasOption(args, '--all', 'a') || this.#stagedUnknown;
    const named = operands(args).map(full);
    // With nothing seen staged, the index was filled out of sight.
    const blind = !this.unsaved().some(({ staged, path }) => staged || named.includes(path));
    this.#save(({ staged, untracked, path }) => staged || named.includes(path) || ((all || blind) && !untracked));
  }

  #noteStash(args: string[]): void {
    const [action = ''] = operands(args);
    if (/^(?:push|save|)$/.test(action)) {
      this.stashed = this.unsaved();
      const all = hasOption(args, '--include-untracked', 'ua');
      this.#save(({ untracked }) => all || !untracked);
      return;
    }
    if (action !== 'list' && action !== 'show') this.stashed = [];
    this.#clean = false;
  }

  #save(isSaved: (entry: Unsaved) => boolean): void {
    for (const { path } of this.unsaved().filter(isSaved)) this.#unsaved.delete(path);
    this.#stagedUnknown = false;
    this.#clean = true;
  }

  #noteUnpacking(args: string[], full: Resolve): void {
    const archive = args.find((arg) => ARCHIVE.test(arg));
    const packs = /^(?:-?[a-z]*c[a-z]*|--create)$/.test(args[0] ?? '');
    if (!archive || packs || this.#unpacked.size >= MAX_REMEMBERED) return;
    const target = args.find((_, index) => /^(?:-d|-C|--directory)$/.test(args[index - 1] ?? '')) ?? '.';
    const stem = archive.slice(archive.lastIndexOf('/') + 1).replace(ARCHIVE, '');
    if (stem) this.#unpacked.add(full(`${target}/${stem}`));
  }

  #mayHaveProduced(untracked: boolean): boolean {
    return untracked ? this.#ranPrograms : this.#ranRewriters;
  }

  #noteStatus({ output, resultLine, line, text }: ToolEvent, full: Resolve): void {
    if (output === undefined) return;
    this.wasShown = true;
    const before = new Map(this.#unsaved);
    const own = this.unsaved().filter(({ agents }) => agents);
    const listed = changesIn(output);
    // The short form prints nothing for a clean tree, which shows only if the output is whole and all Git's.
    const whole =
      !output.includes('…\n') &&
      invocationsOf(text).every(({ program, feeder }) => !feeder && (program === 'git' || program === 'cd'));
    this.#clean =
      listed.length === 0 &&
      (/nothing to commit/.test(output) || (whole && !/^(?:Changes|Untracked|Unmerged)/m.test(output)));
    if (this.#clean || listed.length) this.#unsaved.clear();
    for (const { entry, name, untracked } of listed) {
      if (!untracked && /^\s*(?:D|deleted:)/.test(entry)) continue;
      const path = full(name);
      // Git lists a new folder, and not the files in it.
      const agents = own.some((one) => within(one.path, path));
      const evidence: Quote = { line: resultLine ?? line, quote: entry.trim(), role: 'output' };
      this.#unsaved.set(path, {
        path,
        evidence,
        agents,
        inherited: before.get(path)?.inherited ?? !this.#mayHaveProduced(untracked),
        untracked,
        staged: !untracked && (/^[MARC] {2}/.test(entry) || !/^[ MARC?][MD?] /.test(entry)),
      });
    }
  }
}
