import { shortHash } from '../../base/hash.ts';
import { remembering } from '../../base/remembering.ts';
import { anyOf, brief } from '../../base/text.ts';
import { isOfTheMachine, namesCause } from './causes.ts';

// Which line of a failure matters, whether there is anything to learn from it, and when two are the same.

/** When a test got as far as its assertion, whatever else its output says is the test's own logging. */
const ASSERTION = /AssertionError|^E +assert |^\s*Expected:.*\n\s*Received:/m;

const COMPLAINT = anyOf(
  [
    /error|fatal|exception|panic|failed|ERR!|오류|실패|없습니다/,
    /denied|refus|rejected|cannot|can't|could not|couldn't|unable to|timed out/,
    /not found|no such|invalid|unknown|missing|required|not (?:running|installed|allowed|permitted|supported)/,
  ],
  'i',
);

/** It announces that something went wrong, or passes an exit code on, without saying what. */
const BANNER = anyOf(
  [
    /^(?:exit (?:code|status)|traceback \(|at |file "|> |\$ |\[[\w:-]+\] \$ |hint:|usage:|warn(?:ing)?\b|npm warn|note:)/,
    /^npm (?:ERR!|error) (?:code|errno|path|syscall|a complete log|lifecycle|command|workspace|location|in |$)|ELIFECYCLE/,
    /^make(?:\[\d+\])?: \*\*\* \[|task failed|command failed|exited with|failed with exit|exit (?:code|status) \d+\.?$/,
    /^(?:error during build|failed to compile|build failed|compilation failed|found \d+ errors?|\d+ errors?\b)/,
    /error(?:s)? (?:collecting|while importing|during collection)/,
    // Source code, a rule, a usage text, data or a table.
    /^(?:throw |raise |\d+ \| |[-=_]{3,}|-\w, +--|--[\w-]+ {2,}|[{}[\]"^])|\t.*\t/,
  ],
  'i',
);

/** What goes wrong in the course of any day's work. */
const ORDINARY = anyOf(
  [
    /assert|\bexpected\b.*\b(?:got|received|to (?:be|equal|have|contain|throw)|but)\b|\bwant\b.*\bgot\b|\bgot\b.*\bwant\b/,
    /^(?:--- )?FAIL\b|^not ok|^[✓✔✗✘✕×●]|\b\d+ (?:failed|failing|passed)\b|_test\.\w+:\d+: /,
    /\bconflict|could not apply|automatic merge failed|would be overwritten|unmerged|nothing to commit|unstaged changes/,
    /failed to push some refs|\[rejected\]|updates were rejected|pathspec|ambiguous argument|unknown revision|bad (?:revision|object)/,
    /invalid object name|not a valid object|exists on disk, but not|does not exist in '|could not open directory|already exists/,
    /^(?:\S+:)?\s*(?:line \d+: )?(?:cd|ls|cat|stat|rm|cp|mv|head|tail|wc|sed|grep|rg|find)\b.*no such file/,
    /\binterrupted|^command timed out|sibling tool call|cancell?ed|task not found|input ?validation ?error/,
    // A slip in a one-line program, and a mishap with one object of a repository.
    /^jq: error|failed to parse jq|parse error near|\b[0-9a-f]{40}\b/,
  ],
  'i',
);

/** A compiler's or linter's remark on a place in the code, or an exception from it. */
const ABOUT_CODE = anyOf([
  /^(?:\[[\w:-]+\] )?\S+\.\w+(?::\d+|\(\d+,\d+\))|^\d+:\d+ /,
  /^error(?:\[E\d+\]| TS\d+|: could not compile)/,
  /^(?:Syntax|Type|Reference|Name|Attribute|Indentation|Index)Error\b/,
]);
const HTTP_STATUS = /\b(?:HTTP|status|error:) 404\b|\b404 not found/i;
/** Words that any error has. */
const VAGUE =
  /\b(?:error|errors|fatal|failed|failure|exit|code|argument|validation|invalid|request|unknown|the|occurred)\b/g;

/** How much a command's own failure says: that of a test, a linter or a look at a file is nearly always about the code. */
export type Activity = 'checking' | 'building' | 'other';

/** The line that says what went wrong, or null if there is no lesson in it. */
export function lineThatMatters(output: string, activity: Activity): string | null {
  if (activity === 'checking' && (!namesCause(output) || ASSERTION.test(output))) return null;
  const lines = output
    .split('\n')
    .map((line) => line.replace(/<\/?tool_use_error>|^\s*E {2,}|^\(eval\):(?:\d+: )?/g, '').trim())
    .filter((line) => line && !BANNER.test(line));
  const cause = lines.find((line) => namesCause(line) && !ORDINARY.test(line));
  if (cause || activity === 'checking') return cause ? brief(cause, 200) : null;
  // Python names its exception last. Everything else opens with what matters.
  const complaint = output.includes('Traceback (')
    ? lines.findLast((line) => /^[\w.]+(?:Error|Exception)\b/.test(line))
    : lines.find((line) => COMPLAINT.test(line));
  const line = complaint ?? (lines.length === 1 && activity === 'other' ? lines[0] : undefined);
  if (!line || ABOUT_CODE.test(line) || lines.some((other) => ORDINARY.test(other))) return null;
  return brief(line, 200);
}

const PLACE = /^(?:\[[^\]]{1,40}\] ?|\d{4}-\d\d-\d\d[T ][\d:.,Z+-]+ |\S+\.\w+(?:(?::\d+)+|\(\d+,\d+\)):? (?:- )?)+/;

/** Without the time, the task or the place in the code where it came up this once. */
const withoutPlace = (line: string): string => line.replace(PLACE, '');

/** Of a long path, only the end is the same next time. */
export const withShortPaths = (text: string): string =>
  text.replace(/(?<=^|[\s'"(])(?:\/[^\s/'":]+){3,}(?=(?:\/[^\s/'":]+){2})/g, '…');

/** An error as a note has it. */
export const forNote = (line: string): string => withShortPaths(withoutPlace(line));

/** The program that a shell could not find. */
export const missingProgram = (line: string): string | undefined =>
  line.includes('not found')
    ? /command not found: (\S+)|([^\s:]+): (?:command )?not found$/.exec(line)?.slice(1).find(Boolean)
    : undefined;

/** An error without what differs from one run, machine or shell to the next. */
function normalised(line: string): string {
  const missing = missingProgram(line);
  if (missing) return `${missing} command not found`;
  return withoutPlace(line)
    .replace(/^\S*sh:(?: line)? ?\d*:? ?|^npm (?:ERR!|error) /, '')
    .replace(/\. Available \w+:.*|,? imported from .*| from '[^']*'?$/, '')
    .replace(/(?<=^|[\s'"(=])(?:~|\.{0,2}|[A-Z]:)[/\\](?:[^\s'":/\\]+[/\\])+|(?<=^|[\s'"(])\.git\//g, '')
    .replace(/(?<=^package )\S+|\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b(?=[a-f]*\d)[0-9a-f]{7,}\b/gi, '#')
    .replace(/(?<![A-Za-z\d]|HTTP |status )\d+(?:[.:]\d+)*/g, '#')
    .replace(/\S*:+#/g, '#')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#@/_-]+/gu, ' ')
    .trim();
}

const hashed = remembering((error) => ({ hash: shortHash(error, 12) }));

/** `program:error`, as `sameFailure` compares them. Null if the line has too few real words to be known again. */
export function failureKey(program: string, line: string, args: string[] = []): string | null {
  const error = normalised(line);
  if ((error.replace(VAGUE, '').match(/\p{L}{3,}|[가-힣]{2}/gu)?.length ?? 0) < 2) return null;
  // A status says nothing without the address that gave it.
  const address = HTTP_STATUS.test(line) ? (args.find((arg) => /^\S+\/\S+$/.test(arg)) ?? '') : '';
  return `${isOfTheMachine(line) ? '' : program}:${hashed(error + address.replace(/\d+|\?.*/g, '#')).hash}`;
}
