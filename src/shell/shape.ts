import { skipsHooks } from './git-hooks.ts';
import { type Grammar, grammarOf, isValued, meaningsOf } from './grammars.ts';
import type { Step } from './step.ts';

export type Invoked = Pick<Step, 'program' | 'args' | 'assignments'>;

export interface Operand {
  text: string;
  /** The options just before it, if it may be the value of one. */
  after: string[];
}

/** A command in its one spelling. */
export interface Shape {
  program: string;
  /** Each with its values. */
  options: Map<string, string[]>;
  operands: Operand[];
  /** The same with the words that may be left out, as `run` in `pnpm run lint`. */
  written: Operand[];
  flat: boolean;
}

/** After an option that reins does not know, these are still the subcommand and not its value. */
const VERBS =
  /^(?:run|exec|help|test|view|info|show|search|list|ls|get|describe|logs?|why|config|install|uninstall|add)$/;
/** `pnpm run install` is a script, but `pnpm run lint` and `pnpm lint` are one command. */
const BUILT_IN = /^(?:install|add|remove|update|publish|link|pack|audit|exec|dlx|init|deploy|prune)$/;
const NPM_SCRIPTS = /^(?:test|start|stop|restart)$/;

export function sameProgram(name: string): string {
  if (name === 'docker-compose') return 'docker';
  return name.startsWith('pip3') ? 'pip' : name;
}

/** The options in one word, and the value that is attached to the last. */
function optionsIn(word: string, grammar: Grammar): { names: string[]; value?: string } {
  const [, name = word, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  if (grammar.longOptions) return { names: [name.replace(/^--/, '-')], value };
  if (word.startsWith('--') || !/^-[A-Za-z]/.test(word)) return { names: [name], value };
  const names: string[] = [];
  for (let at = 1; at < word.length; at++) {
    const letter = word[at] ?? '';
    if (!/[A-Za-z]/.test(letter) || isValued(grammar, names.at(-1) ?? '-'))
      return { names, value: word.slice(at).replace(/^=/, '') };
    names.push(`-${letter}`);
  }
  return { names };
}

function respellPush({ options, operands }: Shape): void {
  for (const operand of operands.slice(1)) {
    if (operand.text.startsWith('+')) options.set('--force', []);
    if (/^:./.test(operand.text)) options.set('--delete', []);
    operand.text = operand.text.replace(/^\+?(?:[^:@/]*:(?!\/))?(?:refs\/heads\/)?/, '');
  }
}

function mayOmitRun(program: string, script: string): boolean {
  if (program === 'npm') return NPM_SCRIPTS.test(script);
  return !BUILT_IN.test(script) && !(program === 'bun' && /^(?:test|build)$/.test(script));
}

/** Writes as the usual form what a program lets be said in another way. */
function respell(shape: Shape, command: Invoked): void {
  const { program, options, operands } = shape;
  const [verb = '', second = ''] = operands.map(({ text }) => text);
  if (program === 'git' && verb === 'push') respellPush(shape);
  // Git takes any start of an option that is not ambiguous.
  if (program === 'git' && (options.has('--no-veri') || options.has('--no-verif') || skipsHooks(command)))
    options.set('--no-verify', []);
  if (program === 'docker' && verb === 'container' && second && second !== 'prune') operands.shift();
  if (program === 'cargo' && verb.startsWith('+')) operands.shift();
  if (program === 'mise' && verb === 'run' && second) operands.shift();
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(program)) return;
  if (options.get('--location')?.includes('global')) options.set('--global', []);
  if (verb === 'run' && second && mayOmitRun(program, second)) operands.shift();
}

/** Reads a command's words one by one. The grammar changes with each subcommand that has its own. */
class ShapeReader {
  readonly shape: Shape;
  #grammar: Grammar;
  /** The options just read, if the next word may be their value. */
  #after: string[] = [];

  constructor(program: string) {
    this.#grammar = grammarOf(program) ?? {};
    this.shape = { program, options: new Map(), operands: [], written: [], flat: this.#grammar.flat === true };
  }

  read(args: string[]): void {
    let literal = false;
    for (let at = 0; at < args.length; at++) {
      const word = args[at] ?? '';
      if (word === '--' && !literal) {
        literal = !this.#grammar.passesOn;
        this.shape.options.set(word, []);
        this.#after = [];
      } else if (literal || !/^-./.test(word)) this.#operand(word);
      else this.#option(word, () => args[++at]);
    }
  }

  #operand(word: string): void {
    const { program, operands } = this.shape;
    const isVerb = operands.every((operand) => operand.after.length);
    const text = (isVerb && meaningsOf(this.#grammar, word)[0]) || word.replace(/^\.\/(?=.)|(?<=.)\/+$/g, '');
    const own = grammarOf(isVerb ? `${program} ${text}` : `${program} ${operands[0]?.text} ${text}`);
    operands.push({ text, after: isVerb && VERBS.test(text) ? [] : this.#after });
    this.#after = [];
    // Git's global options mean something else after the subcommand.
    if (own || (isVerb && program === 'git')) this.#grammar = own ?? {};
  }

  #option(word: string, takeNext: () => string | undefined): void {
    const grammar = this.#grammar;
    const { options } = this.shape;
    const { names, value: attached } = optionsIn(word, grammar);
    const last = names.at(-1) ?? '';
    const value = attached ?? (isValued(grammar, last) ? takeNext() : undefined);
    for (const option of names)
      for (const meaning of meaningsOf(grammar, option)) {
        const values = options.get(meaning) ?? [];
        if (option === last && value !== undefined) values.push(value);
        options.set(meaning, values);
      }
    this.#after = value === undefined && !grammar.complete ? meaningsOf(grammar, last) : [];
  }
}

/** A step is compared with many guards, and a guard with many steps. */
const shapes = new WeakMap<Invoked, Shape>();

export function shapeOf(command: Invoked): Shape {
  const known = shapes.get(command);
  if (known) return known;
  const reader = new ShapeReader(sameProgram(command.program));
  reader.read(command.program === 'docker-compose' ? ['compose', ...command.args] : command.args);
  reader.shape.written.push(...reader.shape.operands);
  respell(reader.shape, command);
  shapes.set(command, reader.shape);
  return reader.shape;
}
