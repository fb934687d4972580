import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { packageFile } from '../base/package.ts';
import { type Argument, posixCommand } from './cmdlets.ts';
import { itemsIn, parsable } from './powershell-words.ts';
import type { ScriptReader, Shell } from './shell.ts';
import { portablePath } from './words.ts';

const VARIABLE = /\$(?:\{([\w:]+)\}|((?:env:)?\w+))/gi;
const STRING_PARTS =
  /@'\r?\n([\s\S]*?)\r?\n'@|@"\r?\n([\s\S]*?)\r?\n"@|'((?:[^']|'')*)'|"((?:[^"`]|`.|"")*)"|([^'"]+)/gs;
const KNOWN_FOLDERS: Record<string, string> = { pwd: '.', home: '~', 'env:userprofile': '~', null: '/dev/null' };
const JOINED_PATH = /^\(?Join-Path +([^\s(-]\S*) +([^\s()-][^\s)]*)\)?$/i;
const FILE_METHOD = /^\[(?:System\.)?IO\.File\]::(WriteAll|AppendAll|Delete)/i;
/** A value that is worked out, by an operator or a command. */
const COMPUTED = ['command', 'comparison_operator', 'format_operator', 'invokation_expression'];

interface Span {
  startIndex: number;
  endIndex: number;
}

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
    else if (node.type === 'invokation_expression') this.#method(node);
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
    const value = this.#valueOf(given);
    this.#shell.assign(target.text.slice(1).toLowerCase(), value);
    if (environment) this.#shell.run(['export', `${name.toUpperCase()}=${value}`], this.#shell.here());
  }

  #command(node: Node): void {
    const name = node.childForFieldName('command_name');
    const elements = node.childForFieldName('command_elements')?.namedChildren ?? [];
    for (const part of [...(name?.namedChildren ?? []), ...elements]) this.visit(part);
    if (!name) return;
    const isRedirection = ({ type }: Node): boolean => type === 'redirection';
    const args = this.#argumentsOf(elements.filter((element) => !isRedirection(element)));
    const { words, input = '', cmdlet } = posixCommand(this.#valueOf(name), args);
    const outputs = this.#outputsOf(elements.filter(isRedirection));
    this.#shell.run(words, { ...this.#shell.here(), input, cmdlet, outputs });
  }

  /** `[IO.File]::WriteAllText(path, text)` and its kin. */
  #method(node: Node): void {
    for (const part of node.namedChildren) this.visit(part);
    const verb = FILE_METHOD.exec(node.text)?.[1]?.toLowerCase();
    const [path, input = ''] = node.descendantsOfType('argument_expression').map((one) => this.#valueOf(one));
    if (!verb || !path) return;
    const words = { delete: ['rm'], appendall: ['tee', '-a'] }[verb] ?? ['tee'];
    this.#shell.run([...words, portablePath(path)], { ...this.#shell.here(), input });
  }

  /** Elements that touch, or have a comma between them, are one argument. */
  #argumentsOf(elements: Node[]): Argument[] {
    const spans: Span[] = [];
    for (const { type, startIndex, endIndex } of elements) {
      const last = spans.at(-1);
      if (type === 'command_argument_sep') continue;
      if (last && (last.endIndex === startIndex || this.#textOf(last).endsWith(','))) last.endIndex = endIndex;
      else spans.push({ startIndex, endIndex });
    }
    return spans
      .map((span) => this.#textOf(span))
      .filter((text) => !/^[\d*]>/.test(text))
      .map((text) =>
        text.startsWith('(') ? [this.#computed(text)] : itemsIn(text).map((item) => this.#unquoted(item)),
      );
  }

  #outputsOf(redirections: Node[]): { path: string; appends: boolean }[] {
    return redirections.flatMap((redirection) => {
      const target = redirection.descendantsOfType('redirected_file_name')[0];
      return target
        ? { path: portablePath(this.#valueOf(target).trim()), appends: redirection.text.includes('>>') }
        : [];
    });
  }

  #textOf({ startIndex, endIndex }: Span): string {
    return this.#source.slice(startIndex, endIndex);
  }

  #valueOf(node: Node): string {
    const text = this.#textOf(node);
    return node.descendantsOfType(COMPUTED).length && !/^@?"/.test(text) ? this.#computed(text) : this.#unquoted(text);
  }

  /** Only a path that is joined can be told. */
  #computed(text: string): string {
    const [, folder, name] = JOINED_PATH.exec(text) ?? [];
    return folder ? this.#unquoted(`${folder}/${name}`) : '$unknown';
  }

  #unquoted(text: string): string {
    return text.replace(STRING_PARTS, (_, literalLines, lines, literal, quoted, bare) => {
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
  // V8 would take ten seconds to optimise the grammar's lexer, and Node does not exit until it is done.
  setFlagsFromString('--liftoff-only');
  await Parser.init({ wasmBinary: readFileSync(packageFile('dist/tree-sitter.wasm')) });
  const parser = new Parser();
  parser.setLanguage(await Language.load(readFileSync(packageFile('dist/powershell.wasm'))));
  return (source, shell) => {
    const tree = parser.parse(parsable(source));
    try {
      if (tree) new PowerShellReader(source, shell).visit(tree.rootNode);
    } finally {
      tree?.delete();
    }
  };
}
