import { posix } from 'node:path';
import { matcher } from '../base/patterns.ts';
import type { FileChange } from './file-change.ts';
import { absolutePath, type Ground } from './ground.ts';
import { changesOfPatch } from './patches.ts';
import { printedBy } from './printed.ts';
import type { Step } from './step.ts';
import { gitCall, hasOption, isNoBranch, isOnWindows, nameOf, pathFrom, portablePath } from './words.ts';

// What a command does to files, as far as its words tell. A script or a build tool can do anything, unseen.

/** The arguments that are neither an option nor the value of one of `valued`. */
function operandsOf(args: string[], valued = /^$/): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const before = args.slice(0, end).filter((arg, at) => !/^-./.test(arg) && !valued.test(args[at - 1] ?? '-'));
  return [...before, ...args.slice(end + 1)].filter(Boolean);
}

function optionValue(args: string[], short: string, long: string): string | undefined {
  const at = args.findIndex((arg) => arg === short || arg === long);
  return at >= 0 ? args[at + 1] : args.find((arg) => arg.startsWith(`${long}=`))?.slice(long.length + 1);
}

/** What a script of sed or Perl puts in: replacements, and lines that it appends or inserts. */
function insertedBy(script: string): string {
  const replaced = [...script.matchAll(/(?<![a-z])s([/|#,@:])(?:\\.|(?!\1)[^\\])*\1((?:\\.|(?!\1)[^\\])*)\1/g)];
  const appended = /^(?:\d+|\$|\/(?:\\.|[^\\/])*\/)\s*[aic]\\?\s*(.*)/s.exec(script)?.[1];
  const texts = appended ? [appended] : replaced.map((match) => match[2] ?? '');
  return texts.join('\n').replace(/\\(.)/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
}

class ChangeReader {
  readonly #ground: Ground;

  constructor(ground: Ground) {
    this.#ground = ground;
  }

  #resolved(folder: string, word: string): string {
    return absolutePath(this.#ground, pathFrom(folder, isOnWindows(this.#ground.cwd) ? portablePath(word) : word));
  }

  #paths({ folder, runner }: Step, words: string[]): string[] {
    return words.flatMap((word) => {
      if (word === '{}' && runner) return [];
      const path = this.#resolved(folder, word);
      const found = /[*?[]/.test(word) ? this.#ground.disk?.expand(path) : undefined;
      return found?.length ? found : [path];
    });
  }

  /** The same, with those that `xargs` or `find -exec` adds. */
  #targets(step: Step, words: string[]): string[] {
    let { runner } = step;
    while (runner && runner.program !== 'xargs' && runner.program !== 'find') runner = runner.runner;
    // In PowerShell, `Remove-Item` takes its paths from a pipe.
    const piped = step.program === 'rm' && !words.length ? step.feeder : null;
    const source = runner?.program === 'xargs' ? runner.feeder : (runner ?? piped);
    if (!source) return this.#paths(step, words);
    const named = source.program === 'ls' ? operandsOf(source.args) : printedBy(source).split(/\s+/).filter(Boolean);
    return [
      ...this.#paths(step, words),
      ...(source.program === 'find' ? this.#found(source) : this.#paths(source, named)),
    ];
  }

  /** What `find` would list. With a test that is not on the name, nothing can be said. */
  #found(step: Step): string[] {
    const { args } = step;
    const first = args.findIndex((arg) => /^[-(!]/.test(arg));
    const starts = this.#paths(
      step,
      first === 0 || !args.length ? ['.'] : args.slice(0, first < 0 ? undefined : first),
    );
    const action = args.findIndex((arg) => /^-(?:exec|ok|delete|print)/.test(arg));
    const tests = args.slice(0, action < 0 ? undefined : action).filter((arg) => /^[-!]/.test(arg));
    if (tests.some((test) => !/^-(?:i?name|type|depth|mindepth|o)$/.test(test))) return [];
    const names = args.filter((_, at) => /^-i?name$/.test(args[at - 1] ?? ''));
    if (!names.length) return starts;
    const isNamed = matcher(names);
    const files = starts.flatMap((start) => this.#ground.disk?.filesIn(start).map((file) => ({ start, file })) ?? []);
    return files.flatMap(({ start, file }) =>
      file
        .slice(posix.dirname(start).length)
        .split('/')
        .some((name) => name && isNamed(name))
        ? file
        : [],
    );
  }

  #edits(paths: string[], added = '', whole = false): FileChange[] {
    return paths.map((path) => ({ kind: 'edit', path, added, ...(whole && added && { content: added }) }));
  }

  #deletions(paths: string[]): FileChange[] {
    return paths.map((path) => ({ kind: 'delete', path }));
  }

  /** `cp`, `mv` and the like. */
  #transfer(step: Step, moves: boolean): FileChange[] {
    const words = operandsOf(step.args, /^(?:-[tSmog]|--(?:target-directory|exclude|include))$/);
    const folder = step.program === 'rsync' ? undefined : optionValue(step.args, '-t', '--target-directory');
    const last = folder ?? words.pop();
    const sources = this.#targets(step, words);
    if (!last) return [];
    const { disk } = this.#ground;
    const target = this.#resolved(step.folder, last);
    const into = Boolean(folder) || sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(last) || disk?.isFolder(target);
    const written = sources.flatMap((source, at) => {
      const contents = /\/\.$/.test(words[at] ?? '') || (step.program === 'rsync' && words[at]?.endsWith('/'));
      const top = into && !contents ? posix.join(target, nameOf(source.replace(/\/$/, ''))) : target;
      const files = disk?.isFolder(source) ? disk.filesIn(source) : [];
      return [top, ...files.map((file) => posix.join(top, posix.relative(source, file)))];
    });
    return [...this.#deletions(moves ? sources : []), ...this.#edits(written)];
  }

  #inPlace(step: Step): FileChange[] {
    const { args } = step;
    const SCRIPT = /^(?:-[a-zA-Z]*e|--expression)$/;
    const scripts = args.filter((_, at) => SCRIPT.test(args[at - 1] ?? ''));
    const words = operandsOf(args, /^(?:-[a-zA-Z]*e|--expression|-f|--file)$/);
    if (!scripts.length && !args.some((arg) => /^(?:-f$|--file|--expression=)/.test(arg)))
      scripts.push(words.shift() ?? '');
    return this.#edits(this.#targets(step, words), scripts.map(insertedBy).join('\n'));
  }

  #patched(step: Step, file?: string): FileChange[] {
    const saved = file && this.#ground.disk?.read(this.#resolved(step.folder, file));
    const patch = saved || step.input || (step.feeder ? printedBy(step.feeder) : (step.args[0] ?? ''));
    return changesOfPatch(patch).map((change) => ({ ...change, path: this.#resolved(step.folder, change.path) }));
  }

  #restored(step: Step, verb: 'checkout' | 'restore'): FileChange[] {
    const { args } = step;
    const onlyIndex = hasOption(args, '--staged', 'S') && !hasOption(args, '--worktree', 'W');
    if (onlyIndex || hasOption(args, '--orphan', 'bB')) return [];
    const words = verb === 'restore' ? operandsOf(args, /^(?:-s|--source)$/) : this.#checkedOutPaths(step);
    // `:!db` leaves a part out, and `:/` is the top of the working tree.
    if (words.some((word) => /^:[!^(]/.test(word))) return [];
    const paths = words.map((word) => word.replace(/^:\//, () => `${this.#ground.top}/`));
    return this.#targets(step, paths).map((path) => ({ kind: 'restore', path }));
  }

  /** Without `--`, the first word may be a branch, and one such as `docs` may have a folder's name. */
  #checkedOutPaths({ args, folder }: Step): string[] {
    if (args.includes('--')) return args.slice(args.indexOf('--') + 1);
    const [first = '', ...rest] = operandsOf(args);
    const exists = this.#ground.disk?.exists(this.#resolved(folder, first));
    const isPath = args.some((arg) => arg === '--ours' || arg === '--theirs') || isNoBranch(first, exists);
    return first && isPath ? [first, ...rest] : rest;
  }

  #git(step: Step): FileChange[] {
    const call = gitCall(step);
    if (!call || hasOption(call.args, '--dry-run', 'n')) return [];
    const inner = { ...step, args: call.args, folder: call.folder };
    if (call.verb === 'rm') return this.#deletions(this.#targets(inner, operandsOf(call.args)));
    if (call.verb === 'mv') return this.#transfer(inner, true);
    if (call.verb === 'checkout' || call.verb === 'restore') return this.#restored(inner, call.verb);
    const applies =
      call.verb === 'apply' && !call.args.some((arg) => /^--(?:check|stat|numstat|reverse)$|^-R$/.test(arg));
    return applies ? this.#patched(inner, operandsOf(call.args)[0] ?? step.source) : [];
  }

  #byProgram(step: Step): FileChange[] {
    const { program, args } = step;
    const named = (valued?: RegExp): string[] => this.#targets(step, operandsOf(args, valued));
    const saved = (short: string, long: string): FileChange[] =>
      this.#edits(this.#paths(step, [optionValue(args, short, long) ?? []].flat()));
    switch (program) {
      case 'rm':
      case 'unlink':
      case 'shred':
      case 'trash':
      case 'rimraf':
        return this.#deletions(named());
      case 'find':
        return args.includes('-delete') ? this.#deletions(this.#found(step)) : [];
      case 'mv':
      case 'cp':
      case 'ln':
      case 'install':
        return this.#transfer(step, program === 'mv');
      case 'rsync':
        return hasOption(args, '--dry-run', 'n') ? [] : this.#transfer(step, false);
      case 'tee':
        return this.#edits(named(), printedBy(step), !hasOption(args, '--append', 'a'));
      case 'touch':
      case 'truncate':
      case 'sponge':
        return this.#edits(named(/^-[srdt]$/));
      case 'dd':
        return this.#edits(
          this.#paths(
            step,
            args.flatMap((arg) => (arg.startsWith('of=') ? arg.slice(3) : [])),
          ),
        );
      case 'sed':
      case 'gsed':
      case 'perl':
        return args.some((arg) => /^(?:-[nErsuzpla0-9]*i|--in-place)/.test(arg)) ? this.#inPlace(step) : [];
      case 'curl':
      case 'sort':
        return saved('-o', '--output');
      case 'wget':
        return saved('-O', '--output-document');
      case 'apply_patch':
        return this.#patched(step);
      case 'patch':
        return args.includes('--dry-run') ? [] : this.#patched(step, optionValue(args, '-i', '--input') ?? step.source);
      case 'git':
        return this.#git(step);
      default:
        return [];
    }
  }

  changesOf(step: Step): FileChange[] {
    const redirected = step.outputs.flatMap(({ path, appends }) =>
      path.startsWith('/dev/') ? [] : this.#edits(this.#paths(step, [path]), printedBy(step), !appends),
    );
    return [...redirected, ...this.#byProgram(step)];
  }
}

/** The changes to files that a step spells out, with absolute paths. */
export const changesOfStep = (step: Step, ground: Ground): FileChange[] =>
  step.remote ? [] : new ChangeReader(ground).changesOf(step);
