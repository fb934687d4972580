import { readFileSync } from 'node:fs';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { packageFile } from '../base/package.ts';
import { posixWords } from './cmdlets.ts';
import type { ScriptReader, Shell } from './shell.ts';

const VARIABLE = /\$(?:\{([\w:]+)\}|((?:env:)?\w+))/gi;
const STRING_PARTS =
  /@'\r?\n([\s\S]*?)\r?\n'@|@"\r?\n([\s\S]*?)\r?\n"@|'((?:[^']|'')*)'|"((?:[^"`]|`.|"")*)"|([^'"]+)/gs;
const KNOWN_FOLDERS: Record<string, string> = { pwd: '.', home: '~', 'env:userprofile': '~', null: '/dev/null' };

/** The grammar knows PowerShell's own parameters, and stumbles over another program's `--name=value` and `--`. */
const withoutLongOptions = (source: string): string => source.replace(/(?<=\s)--/g, '__');

class PowerShellReader {
  readonly #source: string;
  readonly #shell: Shell;

  constructor(source: string, shell: Shell) {
    this.#source = source;
    this.#shell = shell;
  }

  visit(node: Node): void {
    const parts = node.namedChildren;
    if (node.type === 'command') this.#command(node);
    else if (node.type === 'assignment_expression') this.#assignment(node);
    else if (node.type === 'pipeline') {
      const operators = parts.filter(({ type }) => type === 'pipeline_chain_tail').map(({ text }) => text);
      const links = parts.filter(({ type }) => type !== 'pipeline_chain_tail');
      this.#shell.chain(
        links.map((link) => () => this.visit(link)),
        operators,
      );
    } else if (node.type === 'pipeline_chain' && parts.length > 1) this.#pipeline(parts);
    else for (const part of parts) this.visit(part);
  }

  /** A pipeline may start with a value, which is then as good as printed. */
  #pipeline(parts: Node[]): void {
    const shell = this.#shell;
    const redirections = parts.filter(({ type }) => type === 'redirections').flatMap((part) => part.namedChildren);
    const stage = (part: Node): void => {
      this.visit(part);
      if (part.type === 'command') return;
      shell.run(['echo', this.#valueOf(part)], { ...shell.here(), outputs: this.#outputsOf(redirections) });
    };
    shell.pipeline(parts.filter(({ type }) => type !== 'redirections').map((part) => () => stage(part)));
  }

  #assignment(node: Node): void {
    const [target] = node.namedChildren;
    const given = node.childForFieldName('value');
    if (!target || !given) return;
    this.visit(given);
    const [, environment, name = ''] = /^\$(env:)?(\w+)$/i.exec(target.text) ?? [];
    const value = given.descendantsOfType('command').length ? '$unknown' : this.#valueOf(given);
    this.#shell.assign(target.text.slice(1).toLowerCase(), value);
    if (environment) this.#shell.run(['export', `${name.toUpperCase()}=${value}`], this.#shell.here());
  }

  #command(node: Node): void {
    const name = node.childForFieldName('command_name');
    const elements = node.childForFieldName('command_elements')?.namedChildren ?? [];
    for (const part of [...(name?.namedChildren ?? []), ...elements]) this.visit(part);
    if (!name) return;
    const isRedirection = ({ type }: Node): boolean => type === 'redirection';
    const args = this.#wordsOf(elements.filter((element) => !isRedirection(element)));
    const { words, input = '' } = posixWords(this.#valueOf(name), args);
    this.#shell.run(words, { ...this.#shell.here(), input, outputs: this.#outputsOf(elements.filter(isRedirection)) });
  }

  /** Elements that touch are one word, and the items of `a, b` are one each. */
  #wordsOf(elements: Node[]): string[] {
    const spans: { startIndex: number; endIndex: number }[] = [];
    const parts = elements.flatMap((part) => (part.type === 'array_literal_expression' ? part.namedChildren : part));
    for (const { type, startIndex, endIndex } of parts) {
      const last = spans.at(-1);
      if (type === 'command_argument_sep') continue;
      if (last?.endIndex === startIndex && this.#source[startIndex] !== ',') last.endIndex = endIndex;
      else spans.push({ startIndex, endIndex });
    }
    return spans.map((span) => this.#valueOf(span).replace(/^,|,$/g, '')).filter(Boolean);
  }

  #outputsOf(redirections: Node[]): { path: string; appends: boolean }[] {
    return redirections.flatMap((redirection) => {
      const target = redirection.descendantsOfType('redirected_file_name')[0];
      return target ? { path: this.#valueOf(target).trim(), appends: redirection.text.includes('>>') } : [];
    });
  }

  #valueOf({ startIndex, endIndex }: Pick<Node, 'startIndex' | 'endIndex'>): string {
    return this.#source
      .slice(startIndex, endIndex)
      .replace(STRING_PARTS, (_, literalLines, lines, literal, quoted, bare) => {
        if ((literalLines ?? literal) !== undefined) return literalLines ?? literal.replaceAll("''", "'");
        return this.#expand(lines ?? quoted?.replaceAll('""', '"') ?? bare);
      });
  }

  #expand(text: string): string {
    return text
      .replace(VARIABLE, (whole, braced, bare) => {
        const name = (braced ?? bare).toLowerCase();
        return this.#shell.variable(name) ?? KNOWN_FOLDERS[name] ?? whole;
      })
      .replace(/`(.)/gs, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
  }
}

export async function loadPowerShell(): Promise<ScriptReader> {
  await Parser.init({ wasmBinary: readFileSync(packageFile('dist/tree-sitter.wasm')) });
  const parser = new Parser();
  parser.setLanguage(await Language.load(readFileSync(packageFile('dist/powershell.wasm'))));
  return (source, shell) => {
    const tree = parser.parse(withoutLongOptions(source));
    try {
      if (tree) new PowerShellReader(source, shell).visit(tree.rootNode);
    } finally {
      tree?.delete();
    }
  };
}
