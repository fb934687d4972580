import { type AndOr, type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { remembering } from '../base/remembering.ts';
import { ASSIGNMENT, asFarAsItGoes, inlineScriptAt, nameOf, operands, pathFrom, wrappedAt } from './words.ts';

export { gitCall, hasOption, operands, pathFrom } from './words.ts';

/** One program that a command line runs. */
export interface Invocation {
  /** Its name without a folder, after wrappers such as `sudo` and `env`. */
  program: string;
  /** Unquoted, with the variables that the same command line set filled in. */
  args: string[];
  /** `NAME=value` words before it. */
  assignments: string[];
  /** Files that its output is redirected to. */
  writes: string[];
  /** Where an earlier `cd` left it, relative to the start unless absolute; empty if there was none. */
  folder: string;
  /** Its output goes to another program. */
  piped: boolean;
  /** Its output is substituted into another command, not shown. */
  captured: boolean;
  /** The earlier invocations, by index, that `&&` requires to have succeeded. */
  needs: readonly number[];
}

const MAX_NESTING = 3;
const MAX_NEEDS = 32;
const MAX_LENGTH = 256 * 1024;

/** What `$(mktemp)` stands for. */
const TEMPORARY_PATH = '/tmp/mktemp';

/** Moves past wrappers and assignments to the program that does the work. */
function unwrap(words: string[], assignments: string[]): string[] {
  let at = 0;
  for (;;) {
    while (ASSIGNMENT.test(words[at] ?? '')) assignments.push(words[at++] ?? '');
    const next = wrappedAt(words, at);
    if (next < 0 || words.slice(next).every((word) => ASSIGNMENT.test(word))) return words.slice(at);
    at = next;
  }
}

class Walk {
  readonly invocations: Invocation[] = [];
  readonly #variables = new Map<string, string>();
  #folder = '';
  #nesting = 0;
  #needs: readonly number[] = [];

  script(source: string, piped: boolean, captured: boolean): void {
    this.#visit(parse(source), piped, captured);
  }

  /** What comes next needs the last invocation, if there has been one since `before`. */
  #need(before: number): void {
    const { length } = this.invocations;
    if (length > before) this.#needs = [...this.#needs.slice(-MAX_NEEDS), length - 1];
  }

  #visit(node: SyntaxNode, piped: boolean, captured: boolean): void {
    const folder = this.#folder;
    if (node.type === 'Pipeline') {
      for (const command of node.commands) this.#visit(command, piped || command !== node.commands.at(-1), captured);
      return;
    }
    if (node.type === 'AndOr') {
      this.#chain(node, piped, captured);
      return;
    }
    if (node.type === 'Word' && !/[$`(]/.test(node.text)) return;
    const substituted = node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution';
    forEachChild(node, (child) => this.#visit(child, piped && !substituted, captured || substituted));
    if (node.type === 'Command') this.#command(node, piped, captured);
    else if (substituted || node.type === 'Subshell') this.#folder = folder;
  }

  #chain({ commands, operators }: AndOr, piped: boolean, captured: boolean): void {
    const outer = this.#needs;
    commands.forEach((command, index) => {
      const before = this.invocations.length;
      this.#visit(command, piped, captured);
      if (operators[index] !== '&&') this.#needs = outer;
      else if (command.type === 'Command' && operators[index - 1] !== '||') this.#need(before);
    });
  }

  #expand(word: string): string {
    if (!/[$`]/.test(word)) return word;
    return word
      .replace(/\$\(mktemp\b[^)]*\)|`mktemp\b[^`]*`/g, TEMPORARY_PATH)
      .replace(/\$(?:\{(\w+)\}|(\w+))/g, (whole, braced, bare) => this.#variables.get(braced ?? bare) ?? whole);
  }

  #command(node: Command, piped: boolean, captured: boolean): void {
    const textOf = (word: Command['args'][number]): string => {
      if (word.type === 'Word') return this.#expand(word.value);
      const value = word.value.type === 'Word' ? this.#expand(word.value.value) : '';
      this.#variables.set(word.name, value);
      return `${word.name}=${value}`;
    };
    const assignments = node.prefix.flatMap((word) => (word.type === 'Assignment' ? textOf(word) : []));
    const writes = node.redirects.flatMap((redirect) => {
      const toFile = redirect.type === 'Redirect' && /^&?>[>|]?$/.test(redirect.operator);
      const errorsOnly = redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2;
      return toFile && !errorsOnly && redirect.target ? this.#expand(redirect.target.value) : [];
    });
    if (node.name) this.#add([node.name, ...node.args].map(textOf), assignments, writes, piped, captured);
  }

  #add(words: string[], assignments: string[], writes: string[], piped: boolean, captured: boolean): void {
    const [path, ...args] = unwrap(words, assignments);
    if (!path) return;
    const program = nameOf(path);
    const inline = inlineScriptAt(program, args);
    if (inline >= 0 && this.#nesting < MAX_NESTING) {
      const folder = this.#folder;
      this.#nesting++;
      this.script(args[inline] ?? '', piped, captured);
      this.#nesting--;
      this.#folder = folder;
      return;
    }
    this.invocations.push({
      program,
      args,
      assignments,
      writes,
      folder: this.#folder,
      piped,
      captured,
      needs: this.#needs,
    });
    if (program === 'cd' || program === 'pushd') this.#folder = pathFrom(this.#folder, operands(args)[0] ?? '~');
  }
}

/** The programs that a command line runs, in order. Text in a heredoc or a quoted string is not among them. */
export const invocationsOf = remembering((source): readonly Invocation[] => {
  const walk = new Walk();
  asFarAsItGoes(() => walk.script(source.slice(0, MAX_LENGTH), false, false));
  return walk.invocations;
});
