import type { Command, forEachChild, parse, Redirection, SyntaxNode, Word } from 'unbash';
import { type SimpleCommand, simpleCommandsIn } from './simple-line.ts';
import { ASSIGNMENT, asFarAsItGoes, inlineScriptAt, isShell, nameOf, pathFrom, wrappedAt } from './words.ts';

// `invocationsOf` says what a command line is for, and is quick enough for all of history. A guard must instead see
// everything that would run or be written: each wrapper, each turn of a loop, each redirection.

/** One program that would run. In `sudo rm x` there are two. */
export interface Step {
  /** Its name without a folder. Empty for a bare redirection or assignment. */
  program: string;
  /** Unquoted, with braces and the line's own variables expanded. */
  args: string[];
  /** The `NAME=value` words that it runs under, those of an earlier `export` included. */
  assignments: string[];
  /** Where it runs, from the start unless absolute. */
  folder: string;
  /** The files that it is redirected to. */
  outputs: { path: string; appends: boolean }[];
  /** The text of its heredoc or here-string. */
  input: string;
  /** The file that it reads through `<`. */
  source?: string;
  /** The step whose output is piped to it. */
  feeder: Step | null;
  /** The program that runs it, such as `xargs`; null for the shell itself. */
  runner: Step | null;
  /** It is run through a launcher such as `npx` or `uv run`. */
  launched: boolean;
}

export interface Parser {
  parse: typeof parse;
  forEachChild: typeof forEachChild;
}

type Surroundings = Omit<Step, 'program' | 'args'>;

const MOST_NESTING = 12;
/** For the words of one brace expansion, and for the turns of all loops. */
const MOST_EXPANSIONS = 256;

const LAUNCHERS =
  /^(?:npx|bunx|pnpx|uvx|(?:npm|pnpm|yarn|bun|bundle) (?:exec|dlx|x)|(?:uv|poetry|pipenv|pdm|pipx) run|python[\d.]* -m)(?= )/;
/** These choose a toolchain, and then run the rest of the line. */
const VERSION_MANAGERS = /^(?:(?:mise|nvm|fnm|asdf|pyenv|rbenv) (?:exec|x)|volta run)$/;
const LAUNCHER_VALUES = /^(?:-p|--package|--with|--from|--python|--project|--directory)$/;
const BRACES = /(?<!\$)\{([^{}]*,[^{}]*)\}/;

function withoutBraces(word: string): string[] {
  const words = [word];
  for (let at = 0; at < words.length && words.length < MOST_EXPANSIONS; ) {
    const text = words[at] ?? '';
    const choices = BRACES.exec(text)?.[1]?.split(',');
    if (choices) words.splice(at, 1, ...choices.map((choice) => text.replace(BRACES, () => choice)));
    else at++;
  }
  return words;
}

/** The command line that a program is handed as text. */
function scriptOf(program: string, args: string[]): string | undefined {
  const after = (option: RegExp): string[] => args.slice(args.findIndex((arg) => option.test(arg)) + 1 || args.length);
  if (program === 'eval') return args.join(' ');
  if (program === 'watch') return args.join(' ').replace(/^(?:(?:-n|--interval) \S+ |-\S+ )+/, '');
  if (program === 'su' || program === 'flock') return after(/^(?:-l?c|--command)$/)[0];
  if (program === 'env' && args[0] === '-S') return args.slice(1).join(' ');
  return args[inlineScriptAt(program, args)];
}

function launchedBy(program: string, args: string[]): string[] {
  if (isShell(program) || program === 'source' || program === '.') {
    const at = args.findIndex((arg) => !arg.startsWith('-'));
    return at < 0 || args.includes('-n') ? [] : args.slice(at);
  }
  if (VERSION_MANAGERS.test(`${program} ${args[0]}`)) {
    const at = args.indexOf('--') + 1 || args.findIndex((arg, index) => index > 0 && !/^(?:-|v?\d|lts\b)/.test(arg));
    return at < 0 ? [] : args.slice(at);
  }
  const launcher = LAUNCHERS.exec(`${program} ${args[0]} `)?.[0];
  if (!launcher) return [];
  let at = launcher.includes(' ') ? 1 : 0;
  while (args[at]?.startsWith('-')) at += LAUNCHER_VALUES.test(args[at] ?? '') ? 2 : 1;
  const [name, ...rest] = args.slice(at);
  return name ? [name.replace(/(?<=.)@.*/, ''), ...rest] : [];
}

class Walk {
  readonly steps: Step[] = [];
  /** Part of the line was left unread for want of a parser. */
  incomplete = false;
  readonly #parser: Parser | null;
  readonly #variables = new Map<string, string>([['HOME', '~']]);
  #exported: string[] = [];
  #folder = '';
  #previous: string[] = [];
  #feeder: Step | null = null;
  #nesting = 0;
  #turns = 0;

  constructor(parser: Parser | null) {
    this.#parser = parser;
  }

  script(source: string): void {
    const commands = simpleCommandsIn(source);
    if (commands) this.#simple(commands);
    else if (this.#parser) this.#visit(this.#parser.parse(source));
    else this.incomplete = true;
  }

  #simple(commands: SimpleCommand[]): void {
    const outer = this.#feeder;
    for (const [at, { words, outputs, operator }] of commands.entries()) {
      const piped = operator === '|';
      const written = outputs.map(({ path, appends }) => ({ path, appends }));
      const run = (): void => this.#run(words, { ...this.#here(), outputs: written });
      if (piped || commands[at - 1]?.operator === '|') this.#apart(run);
      else run();
      this.#feeder = piped ? (this.steps.at(-1) ?? null) : outer;
    }
  }

  #here(redirects: readonly Redirection[] = []): Surroundings {
    const [assignments, folder, feeder] = [this.#exported, this.#folder, this.#feeder];
    const here: Surroundings = { assignments, folder, feeder, outputs: [], input: '', runner: null, launched: false };
    for (const redirect of redirects) {
      const target = redirect.type !== 'HereDoc' && redirect.target ? this.#expand(redirect.target.value) : '';
      if (redirect.type !== 'Redirect') here.input = redirect.type === 'HereDoc' ? redirect.body.text : target;
      else if (redirect.operator === '<') here.source = target;
      else if (
        target &&
        redirect.operator.includes('>') &&
        !(redirect.operator === '>&' && /^(?:\d+-?|-)$/.test(target))
      )
        here.outputs.push({ path: target, appends: redirect.operator.endsWith('>>') });
    }
    return here;
  }

  /** What `work` does to the folder does not last. */
  #apart(work: () => void): void {
    const [folder, exported] = [this.#folder, this.#exported];
    work();
    [this.#folder, this.#exported] = [folder, exported];
  }

  #visit(node: SyntaxNode): void {
    const children = (): void => this.#parser?.forEachChild(node, (child) => this.#visit(child));
    if (node.type === 'Word' && !/[$`(]/.test(node.text)) return;
    if (node.type === 'Subshell' || node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution')
      this.#apart(children);
    else if (node.type === 'Pipeline' && node.commands.length > 1) {
      const outer = this.#feeder;
      for (const command of node.commands) {
        this.#apart(() => this.#visit(command));
        this.#feeder = this.steps.at(-1) ?? null;
      }
      this.#feeder = outer;
    } else if (node.type === 'For' && node.wordlist?.length) {
      for (const word of node.wordlist) this.#visit(word);
      for (const value of node.wordlist.flatMap((word) => this.#words(word))) {
        this.#variables.set(node.name.value, value);
        this.#visit(node.body);
        if (this.#turns++ > MOST_EXPANSIONS) break;
      }
    } else if (node.type === 'Redirected') {
      const [start, { outputs, folder }] = [this.steps.length, this.#here(node.redirects)];
      children();
      for (const step of this.steps.slice(start))
        if (step.folder === folder) step.outputs = [...step.outputs, ...outputs];
      this.#run([], { ...this.#here(), outputs, folder });
    } else {
      children();
      if (node.type === 'Command') this.#command(node);
    }
  }

  #expand(word: string): string {
    if (!/[$`]/.test(word)) return word;
    return word
      .replace(/^(?:\$PWD\b|\$\{PWD\}|\$\(pwd\)|`pwd`)/, '.')
      .replace(/^(?:\$\((?:which|command -v) ([\w.-]+)\)|`which ([\w.-]+)`)$/, '$1$2')
      .replace(/\$(?:\{(\w+)\}|(\w+))/g, (whole, braced, bare) => this.#variables.get(braced ?? bare) ?? whole);
  }

  #words({ text, value }: Word): string[] {
    const expanded = this.#expand(value);
    if (/["'\\]/.test(text)) return /\{[^"']*,[^"']*\}[^"']*$/.test(text) ? withoutBraces(expanded) : [expanded];
    // An unquoted variable is split into words.
    const words = expanded === value || expanded.includes('$') ? [expanded] : expanded.split(/\s+/).filter(Boolean);
    return words.flatMap(withoutBraces);
  }

  #command(node: Command): void {
    const wordsOf = (word: Command['args'][number]): string[] => {
      if (word.type === 'Word') return this.#words(word);
      const value = word.value.type === 'Word' ? this.#expand(word.value.value) : '';
      // Variables that double one another must not fill the memory.
      this.#variables.set(word.name, value.slice(0, 4096));
      return [`${word.name}=${value}`];
    };
    const prefix = node.prefix.filter((word) => word.type === 'Assignment');
    this.#run(
      [...prefix, ...(node.name ? [node.name] : []), ...node.args].flatMap(wordsOf),
      this.#here(node.redirects),
    );
  }

  #run(words: string[], around: Surroundings): void {
    let at = 0;
    while (ASSIGNMENT.test(words[at] ?? '')) at++;
    const program = nameOf(words[at] ?? '').replace(/\.(?:exe|cmd)$/, '');
    const args = words.slice(at + 1);
    const step = { ...around, program, args, assignments: [...around.assignments, ...words.slice(0, at)] };
    this.steps.push(step);
    if (program === 'export') this.#exported = [...this.#exported, ...args];
    else if (/^(?:cd|pushd|popd)$/.test(program)) this.#move(step);
    else if (this.#nesting < MOST_NESTING) {
      this.#nesting++;
      this.#runInside(step);
      this.#nesting--;
    }
  }

  #move({ program, args }: Step): void {
    const target = args.find((arg) => !/^-./.test(arg));
    if (program === 'popd' || target === '-') this.#folder = this.#previous.pop() ?? '';
    else {
      this.#previous.push(this.#folder);
      this.#folder = pathFrom(this.#folder, target ?? '~');
    }
  }

  /** Follows a program that runs another. */
  #runInside(step: Step): void {
    const { program, args } = step;
    const inside = { ...step, runner: step };
    const script = scriptOf(program, args);
    const wrapped = wrappedAt([program, ...args], 0) - 1;
    if (script !== undefined) {
      const start = this.steps.length;
      this.#apart(() => {
        [this.#folder, this.#exported] = [step.folder, step.assignments];
        this.script(script);
      });
      for (const inner of this.steps.slice(start))
        if (inner.folder === step.folder) inner.outputs = [...inner.outputs, ...step.outputs];
    } else if (wrapped >= 0) {
      const moved = /(?:^| )(?:env.* -C |sudo.* -D |--chdir[= ])(\S+)/.exec(
        [program, ...args.slice(0, wrapped)].join(' '),
      );
      if (moved?.[1]) Object.assign(inside, { folder: pathFrom(step.folder, moved[1]), outputs: [] });
      if (wrapped < args.length) this.#run(args.slice(wrapped), inside);
    } else if (program === 'find') {
      args.forEach((arg, at) => {
        if (!/^-(?:exec|ok)(?:dir)?$/.test(arg)) return;
        const end = args.findIndex((word, index) => index > at && (word === ';' || word === '+'));
        this.#run(args.slice(at + 1, end < 0 ? undefined : end), inside);
      });
    } else {
      const launched = launchedBy(program, args);
      if (launched.length) this.#run(launched, { ...inside, launched: true });
    }
  }
}

/**
 * All that a command line would run, in order. Text in a heredoc or a quoted string is not among it. Null if it cannot
 * be read without the parser, which takes a hook a fifth of its time to load.
 */
export function stepsOf(source: string, parser: Parser | null): Step[] | null {
  const walk = new Walk(parser);
  asFarAsItGoes(() => walk.script(source));
  return walk.incomplete ? null : walk.steps;
}
