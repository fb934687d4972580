import { invocationsOf } from '../shell/invocations.ts';
import type { Outline } from './markdown.ts';

export interface Example {
  line: number;
  /** After `reins`. */
  args: string[];
}

const SHELL = /^(?:sh|bash|zsh|shell)$/;
/** In these, whatever has no prompt is output. */
const SESSION = /^(?:console|shell-?session|terminal|text|)$/;
const PROMPT = /^\s*\$ /;

const callsIn = (source: string): string[][] =>
  // The shell would take <name> for two redirections.
  invocationsOf(source.replace(/(?<!<)<[\w|. -]*\w>/g, 'PLACEHOLDER')).flatMap(({ program, args }) =>
    program === 'reins' ? [args] : [],
  );

/** The reins commands in a fenced block. */
export function examplesIn({ line, text, language }: Outline['fences'][number]): Example[] {
  if (!text.includes('reins') || !(SHELL.test(language) || SESSION.test(language))) return [];
  const lines = text.split('\n');
  const prompted = !SHELL.test(language) || lines.some((one) => PROMPT.test(one));
  const commands: { line: number; source: string }[] = [];
  lines.forEach((source, at) => {
    const last = commands.at(-1);
    if (last?.source.endsWith('\\')) last.source += `\n${source}`;
    else if (!prompted || PROMPT.test(source)) commands.push({ line: line + at, source: source.replace(PROMPT, '') });
  });
  // A line alone gives the place. The whole block tells a command from a line of a heredoc or of a quoted text.
  const real = new Set(callsIn(commands.map(({ source }) => source).join('\n')).map((args) => args.join('\0')));
  return commands.flatMap(({ line, source }) =>
    callsIn(source).flatMap((args) => (real.has(args.join('\0')) ? { line, args } : [])),
  );
}
