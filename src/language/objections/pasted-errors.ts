import { anyOf, lineAround } from '../../base/text.ts';

/** A program's report of a failure, as opposed to prose or code that mentions one. */
const REPORT = anyOf(
  [
    /(?:^|[\s(])[A-Z]\w*(?:Error|Exception): \S/,
    /^\s*(?:(?:error|Error|ERROR|fatal|panic)(?:\[\w+\])?: \S|Traceback \(|npm (?:ERR!|error) )/,
    /^\s*(?:(?:--- )?FAIL(?:ED)?\b|\(fail\) |[✗✖✘] )|\berror TS\d+|^\s+at .+:\d+:\d+\)?$/,
  ],
  'm',
);
const SEARCHED = 4000;

/** The line of a message that is a pasted error. */
export function pastedErrorIn(message: string): string | null {
  const found = REPORT.exec(message.slice(0, SEARCHED));
  return found && lineAround(message, found.index + found[0].length - 1).trim();
}
