import { type ReinsError, refused } from '../../../base/errors.ts';
import { indent } from '../../../base/layout.ts';
import { oneLine, plural, shellWord } from '../../../base/text.ts';
import { pathLines } from '../../../git/status.ts';
import type { Question } from './questions.ts';

export type Shown = Omit<Question, 'basis' | 'digest'>;

export const shown = ({ basis: _, digest: __, ...rest }: Question): Shown => rest;

const STATES: Record<Question['state'], string> = {
  open: 'open',
  met: 'met',
  unmet: 'unmet',
  advice: 'advice, which needs no answer',
  pending: 'not known until done runs its "when" command',
  passed: 'not asked, on the word of its "when" command',
};

export function questionText({ name, question, state, why, reopened, paths, fault }: Shown): string {
  const heading = `${oneLine(name)}: ${reopened ? 'open again, because it or its files changed' : STATES[state]}`;
  if (state === 'passed') return heading;
  const lines = [
    question,
    ...(why ? [`Why not: ${why}`] : []),
    ...(fault ? [`Its "when" command ${fault}, so it is asked to be safe.`] : []),
    `About:${pathLines(paths)}`,
  ];
  return `${heading}\n${indent(lines.join('\n'), 2)}`;
}

export function howToAnswer(open: Shown[]): string {
  const name = open.length === 1 ? shellWord(open[0]?.name ?? '') : 'NAME';
  return [
    `Look at the change, and answer${open.length === 1 ? '' : ' each; the options may be repeated'}:`,
    `  reins done --met ${name}`,
    `  reins done --unmet ${name} --why TEXT    (only the person can then land it)`,
  ].join('\n');
}

/** `inMerge`: they arose in the merge that accept made, where nobody can answer. */
export function openError(open: Shown[], inMerge: boolean): ReinsError {
  const parts = [
    `${plural(open.length, 'checkpoint needs', 'checkpoints need')} an answer${inMerge ? ' for the merged files' : ' before the checks run'}.`,
    ...open.map(questionText),
    inMerge ? 'Merge with "reins update", and answer through "reins done".' : howToAnswer(open),
  ];
  return refused('checkpoint_open', parts.join('\n\n'), 'reins checkpoints').with({ checkpoints: open });
}
