import type { Step } from './step.ts';

// The text that passes through a step, where the command line holds it. Empty where it does not.

const SLOT = /%[sbd]/g;

/** `printf` uses its format again until the values run out. */
function formatted([format = '', ...values]: string[]): string {
  const once = (): string => format.replace(SLOT, () => values.shift() ?? '');
  let text = once();
  while (values.length && format.search(SLOT) >= 0) text += once();
  return text;
}

export const inputOf = ({ input, feeder }: Step): string => input || (feeder ? printedBy(feeder) : '');

export function printedBy(step: Step): string {
  const { program, args } = step;
  if (program === 'cat' || program === 'tee') return inputOf(step);
  if (program !== 'echo' && program !== 'printf') return '';
  const words = args.filter((arg) => !/^-(?:[neE]+|-)$/.test(arg));
  return (program === 'echo' ? words.join(' ') : formatted(words)).replaceAll('\\n', '\n');
}
