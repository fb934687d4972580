import { posix, win32 } from 'node:path';

// What can be told of a command from its words, without a parser.

/** Programs that run the rest of their arguments, each with its options that take a value. */
const WRAPPERS = new Map<string, string>([
  ['sudo', '-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir'],
  ['doas', '-u'],
  ['env', '-u -C --unset --chdir'],
  ['time', '-f -o --format --output'],
  ['timeout', '-s -k --signal --kill-after'],
  ['gtimeout', '-s -k --signal --kill-after'],
  ['nice', '-n --adjustment'],
  ['ionice', '-c -n --class'],
  ['stdbuf', '-i -o -e'],
  ['exec', '-a'],
  ['arch', '-arch -d -e'],
  ['flock', '-w -E --timeout'],
  ['xargs', '-n -I -P -L -d -a -E -s --max-args --max-procs --delimiter --arg-file'],
  ...'command builtin nohup setsid busybox caffeinate unbuffer corepack cross-env xvfb-run rtk chronic winpty'
    .split(' ')
    .map((name): [string, string] => [name, '']),
]);
const RTK_MODES = /^(?:proxy|test|err|summary)$/;
const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish']);

export const ASSIGNMENT = /^[A-Za-z_]\w*=/;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The name by which a rule knows a program: no folder, and none of Windows's endings. */
export function programName(path: string): string {
  const name = path.replace(/.*[/\\]/s, '').replace(/\.(?:exe|cmd|bat|ps1)$/i, '');
  // On macOS and Windows, `NPM` and `Npm` start npm.
  return /^[A-Za-z]+$/.test(name) ? name.toLowerCase() : name;
}

export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** A path as Git Bash writes it, so that `C:\app\db` is `/c/app/db` on every system. */
export const portablePath = (path: string): string =>
  path
    .replaceAll('\\', '/')
    .replace(/^(?:\/\/\?\/|\/)?([a-z]):(?=\/|$)/i, (_, drive: string) => `/${drive.toLowerCase()}`);

/** The same path as this system's own calls take it. */
export const nativePath = (path: string): string =>
  process.platform === 'win32' ? win32.normalize(path.replace(/^\/([a-z])(?:\/|$)/, '$1:/')) : path;

export const isWindowsPath = (path: string): boolean => /^[a-z]:[\\/]/i.test(path);

/** The same, for a path in the form that `portablePath` gives. */
export const isOnWindows = (path: string): boolean => /^\/[a-z](?:\/|$)/.test(path);

/** Whether the disk of such a path takes `YARN.LOCK` for `yarn.lock`: Windows's, also from WSL, and macOS's. */
export const ignoresCase = (path: string): boolean =>
  process.platform === 'darwin' || /^(?:(?:\/mnt)?\/[a-z]|\/Users)(?:\/|$)/.test(path);

export const isShell = (program: string): boolean => SHELLS.has(program);

/** If the word at `at` is a wrapper such as `sudo`, the place of the command that it runs. Otherwise -1. */
export function wrappedAt(words: readonly string[], at: number): number {
  const name = nameOf(words[at] ?? '');
  const options = WRAPPERS.get(name);
  if (options === undefined || (name === 'command' && /^-[vV]/.test(words[at + 1] ?? ''))) return -1;
  const valued = options.split(' ');
  let next = at + 1;
  for (let word = words[next]; word?.startsWith('-'); word = words[next]) {
    // In `sudo -Eu root` the last letter takes the value. In `xargs -In` the first has it already.
    const letter = /^-[A-Za-z]{2,}$/.test(word) ? [...word].findIndex((one) => valued.includes(`-${one}`)) : -1;
    next += valued.includes(word) || letter === word.length - 1 ? 2 : 1;
  }
  const hasOwnWord = /^(?:g?timeout|flock)$/.test(name) || (name === 'rtk' && RTK_MODES.test(words[next] ?? ''));
  return hasOwnWord ? next + 1 : next;
}

/** The place among a shell's arguments of the script that `-c` gives it. Otherwise -1. */
export function inlineScriptAt(program: string, args: readonly string[]): number {
  if (!SHELLS.has(program)) return -1;
  let inline = false;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    if (!/^[-+]/.test(arg)) return inline ? at : -1;
    inline ||= /^-[a-zA-Z]*c[a-zA-Z]*$/.test(arg);
    if (/^[-+][a-z]*[oO]$|^--(?:rcfile|init-file)$/.test(arg)) at++;
  }
  return -1;
}

/** A line that is nested thousands deep overflows the stack. What was seen of it until then still counts. */
export function asFarAsItGoes(walk: () => void): void {
  try {
    walk();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
}

/** `path` as seen from `folder`. One that starts with `~` or a variable does not depend on the folder. */
export function pathFrom(folder: string, given: string): string {
  const path = given[1] === ':' ? portablePath(given) : given;
  const joined = !folder || /^[/~$]/.test(path) ? path : folder + (path && `/${path}`);
  return /(?:^|\/)\.\.?(?:\/|$)|\/\/|^$/.test(joined) ? posix.normalize(joined) : joined;
}

/** The arguments that are not options. */
export const operands = (args: readonly string[]): string[] => args.filter((arg) => !arg.startsWith('-'));

/** Whether `args` has the long option, or the letter alone or among other short options. */
export const hasOption = (args: readonly string[], long: string, letters = ''): boolean =>
  args.some((arg) => arg === long || (/^-[A-Za-z]+$/.test(arg) && [...letters].some((letter) => arg.includes(letter))));

/** Whether the word after `git checkout` is surely a path. `exists` is undefined where there is no disk to ask. */
export const isNoBranch = (word: string, exists?: boolean): boolean =>
  /^[./]|\/$|\*/.test(word) || (/\.[a-z]+$/i.test(word) && (exists ?? !/\d\.x$/.test(word)));

/** A Git invocation without its global options; null for any other program. */
export function gitCall({ program, args, folder }: { program: string; args: string[]; folder: string }): {
  verb: string;
  args: string[];
  folder: string;
  settings: string[];
} | null {
  if (program !== 'git') return null;
  const settings: string[] = [];
  let where = folder;
  let at = 0;
  for (; args[at]?.startsWith('-'); at++) {
    if (args[at] === '-C') where = pathFrom(where, args[++at] ?? '');
    else if (args[at] === '-c') settings.push(args[++at] ?? '');
    else if (args[at] === '--git-dir' || args[at] === '--work-tree') at++;
  }
  return { verb: args[at] ?? '', args: args.slice(at + 1), folder: where, settings };
}
