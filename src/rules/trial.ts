import { matcher } from '../base/patterns.ts';
import { remembering } from '../base/remembering.ts';
import { shellWord } from '../base/text.ts';
import { deniedStep } from '../shell/commands.ts';
import type { Step } from '../shell/steps.ts';
import { type Change, newLines, type Site } from './attempt.ts';
import { firstMatch } from './patterns.ts';
import { pushesInFull } from './pushes.ts';
import type { Rule } from './rule.ts';
import { changesOfSteps } from './shell-changes.ts';

/** An attempt whose command has been read. */
export type Act = Change | { kind: 'run'; steps: readonly Step[]; cwd: string };

/** How an attempt breaks a rule. */
export interface Breach {
  /** The command, the path or the line. Not redacted. */
  subject: string;
  /** From the top of the project. Null for a command. */
  path: string | null;
}

/** A change inside the project. */
interface Located {
  change: Change;
  names: string[];
  /** The lines that it adds, once they have been needed. */
  lines?: string[];
}

const compiled = remembering((glob) => matcher([glob]));

/** Compiling a glob is slow, and a path that lacks one of its plain words cannot match. */
function covers(glob: string, path: string): boolean {
  // `*.lock` is not about `.git/index.lock`.
  if (path.startsWith('.git/') && !/\.git\b/.test(glob)) return false;
  const words = glob.replace(/[[{\\].*/, '').split(/[*?/]+/);
  const composed = path.normalize();
  return words.every((word) => word === '.' || composed.includes(word)) && compiled(glob)(path);
}

/** The folders that every match starts with. Empty for a glob that matches at any depth. */
const baseOf = (glob: string): string =>
  /^\/.+\/$/.test(glob) ? '' : glob.replace(/^\.?\//, '').replace(/\/?[^/]*[*?[{].*$|\/$/, '');

/** Attempts, worked out once to be tried against many rules. */
export class Trial {
  readonly #attempts: Act[];
  readonly #site: Site;
  #located: Located[] | undefined;
  #runs: (readonly Step[])[] | undefined;

  constructor(attempts: Act[], site: Site) {
    this.#attempts = attempts;
    this.#site = site;
  }

  #changes(): Located[] {
    this.#located ??= changesOf(this.#attempts, this.#site)
      .map((change) => ({ change, names: this.#site.locate(change.path, change.kind) }))
      .filter(({ names }) => names.length);
    return this.#located;
  }

  #commands(): (readonly Step[])[] {
    const { disk } = this.#site;
    this.#runs ??= this.#attempts
      .filter((attempt) => attempt.kind === 'run')
      .map(({ steps, cwd }) => (disk ? [...steps, ...pushesInFull(steps, cwd, disk)] : steps));
    return this.#runs;
  }

  /** Whether any rule of this kind could be broken. */
  concerns(kind: string): boolean {
    if (kind === 'deny-command') return this.#attempts.some((attempt) => attempt.kind === 'run');
    if (kind === 'protect-path') return this.#changes().length > 0;
    return kind === 'forbid-text' && this.#changes().some(({ change }) => change.kind === 'edit' && change.added);
  }

  /** Claims are judged elsewhere, so `verify-claims` gives none. Throws `slow_pattern` after `limitMs`. */
  breaches(rule: Rule, limitMs?: number): Breach[] {
    if (rule.kind === 'verify-claims') return [];
    if (rule.kind === 'deny-command')
      return this.#commands().flatMap((steps) => {
        const step = deniedStep(rule.command, steps);
        return step ? { subject: spelt(step), path: null } : [];
      });
    const found = new Map<string, Breach>();
    for (const located of this.#changes()) {
      const breach =
        rule.kind === 'protect-path' ? this.#touched(rule.glob, located) : this.#added(rule, located, limitMs);
      if (breach) found.set(`${breach.path}\n${breach.subject}`, breach);
    }
    return [...found.values()];
  }

  #touched(glob: string, { change, names }: Located): Breach | null {
    const path =
      names.find((name) => name !== '.' && covers(glob, name)) ??
      (change.kind === 'delete' ? names.find((name) => this.#holds(change.path, name, glob)) : undefined);
    return path ? { subject: path, path } : null;
  }

  /** Whether a protected file would go with this folder. */
  #holds(folder: string, name: string, glob: string): boolean {
    const base = baseOf(glob);
    const inside = name === '.' ? '' : `${name}/`;
    if (base && `${base}/`.startsWith(inside)) return true;
    if (base && !inside.startsWith(`${base}/`)) return false;
    const skipped = folder.replace(/\/$/, '').length + 1;
    const files = this.#site.disk?.isFolder(folder) ? this.#site.disk.filesIn(folder) : [];
    return files.some((file) => covers(glob, inside + file.slice(skipped)));
  }

  #added({ pattern, paths }: Rule & { kind: 'forbid-text' }, located: Located, limitMs?: number): Breach | null {
    const { change, names } = located;
    if (change.kind !== 'edit' || !change.added) return null;
    const path = names.find((name) => !paths.length || paths.some((glob) => covers(glob, name)));
    // The note of a guard has to spell out what it forbids.
    if (!path || path.startsWith('reins/memory/')) return null;
    if (!located.lines) {
      const before = change.whole ? this.#site.disk?.read(change.path) : null;
      const lines = change.added.split(/\r?\n/);
      located.lines = before ? newLines(before.split('\n'), lines).split('\n') : lines;
    }
    const subject = firstMatch(pattern, located.lines, limitMs);
    return subject ? { subject, path } : null;
  }
}

const spelt = ({ program, args }: Step): string => [program, ...args].map(shellWord).join(' ');

/** The edits and deletions among the attempts, with those that commands spell out. */
export const changesOf = (attempts: Act[], site: Site): Change[] =>
  attempts.flatMap((attempt) => (attempt.kind === 'run' ? changesOfSteps(attempt.steps, attempt.cwd, site) : attempt));
