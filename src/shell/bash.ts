import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';
import { printedBy } from './printed.ts';
import type { ScriptReader, Shell } from './shell.ts';
import type { Surroundings } from './step.ts';

/** For the words of one brace expansion, and for the turns of all loops. */
const MOST_EXPANSIONS = 256;
const MAY_SUBSTITUTE = /[$`(]/;
const MAY_EXPAND = /[$`{]/;
const BRACES = /(?<!\$)\{([^{}]*,[^{}]*)\}/;
const THIS_FOLDER = /^(?:\$PWD\b|\$\{PWD\}|\$\(pwd\)|`pwd`)/;
const PATH_OF_PROGRAM = /^(?:\$\((?:which|command -v) ([\w.-]+)\)|`which ([\w.-]+)`)$/;
const TEMPORARY_FILE = /\$\(mktemp\b[^)]*\)|`mktemp\b[^`]*`/g;
const VARIABLE = /\$(?:\{(\w+)\}|(\w+))/g;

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

const isOfErrors = ({ descriptor }: Redirection): boolean =>
  descriptor?.type === 'FileDescriptor' && descriptor.value === 2;

class BashReader {
  readonly #shell: Shell;
  /** What each `$(…)` stands for, where that is plain. Agents write a commit message as `$(cat <<EOF … EOF)`. */
  readonly #printed = new Map<string, string>();
  #turns = 0;

  constructor(shell: Shell) {
    this.#shell = shell;
  }

  visit(node: SyntaxNode): void {
    if (node.type === 'Word' && !MAY_SUBSTITUTE.test(node.text)) return;
    const shell = this.#shell;
    const children = (): void => void forEachChild(node, (child) => this.visit(child));
    const each = (nodes: readonly SyntaxNode[]): (() => void)[] => nodes.map((child) => () => this.visit(child));
    switch (node.type) {
      case 'CommandExpansion': {
        const start = shell.steps.length;
        shell.capturing(children);
        const sole = shell.steps.length === start + 1 ? shell.steps[start] : undefined;
        const text = sole && !sole.outputs.length && printedBy(sole).trimEnd();
        if (text) this.#printed.set(node.text, text);
        break;
      }
      case 'ProcessSubstitution':
        shell.capturing(children);
        break;
      case 'Subshell':
        shell.apart(children);
        break;
      case 'AndOr':
        shell.chain(each(node.commands), node.operators);
        break;
      case 'If':
        shell.chain([children], []);
        break;
      case 'Pipeline':
        if (node.commands.length > 1) shell.pipeline(each(node.commands));
        else children();
        break;
      case 'For':
        if (node.wordlist?.length) this.#loop(node.name.value, node.wordlist, node.body);
        else children();
        break;
      case 'Redirected': {
        const start = shell.steps.length;
        const around = this.#here(node.redirects);
        children();
        shell.redirect(start, around);
        shell.run([], around);
        break;
      }
      case 'Command':
        children();
        this.#command(node);
        break;
      default:
        children();
    }
  }

  #loop(variable: string, words: readonly Word[], body: SyntaxNode): void {
    for (const word of words) this.visit(word);
    for (const value of words.flatMap((word) => this.#words(word))) {
      this.#shell.assign(variable, value);
      this.visit(body);
      if (this.#turns++ > MOST_EXPANSIONS) break;
    }
  }

  #here(redirects: readonly Redirection[]): Surroundings {
    const here = this.#shell.here();
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        here.input = redirect.body.text;
        continue;
      }
      const target = redirect.target ? this.#expand(redirect.target.value) : '';
      const toDescriptor = redirect.operator === '>&' && /^(?:\d+-?|-)$/.test(target);
      if (redirect.type === 'HereString') here.input = target;
      else if (redirect.operator === '<') here.source = target;
      else if (target && redirect.operator.includes('>') && !toDescriptor)
        here.outputs.push({
          path: target,
          appends: redirect.operator.endsWith('>>'),
          errorsOnly: isOfErrors(redirect),
        });
    }
    return here;
  }

  #expand(word: string): string {
    if (!/[$`]/.test(word)) return word;
    return (
      this.#printed.get(word) ??
      word
        .replace(THIS_FOLDER, '.')
        .replace(TEMPORARY_FILE, '/tmp/mktemp')
        .replace(PATH_OF_PROGRAM, '$1$2')
        .replace(VARIABLE, (whole, braced, bare) => this.#shell.variable(braced ?? bare) ?? whole)
    );
  }

  #words({ text, value }: Word): string[] {
    if (!MAY_EXPAND.test(value)) return [value];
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
      this.#shell.assign(word.name, value);
      return [`${word.name}=${value}`];
    };
    const prefix = node.prefix.filter((word) => word.type === 'Assignment');
    const words = [...prefix, ...(node.name ? [node.name] : []), ...node.args].flatMap(wordsOf);
    this.#shell.run(words, this.#here(node.redirects));
  }
}

export const readBash: ScriptReader = (source, shell) => new BashReader(shell).visit(parse(source));
