import { shortHash } from '../../base/hash.ts';
import { remembering } from '../../base/remembering.ts';
import { anyOf, brief } from '../../base/text.ts';

// Which line of a failure matters, whether there is anything to learn from it, and when two are the same.

/** Something is missing from the machine or in the way. It is the same failure whichever program meets it. */
const ENVIRONMENT = anyOf(
  [
    /command not found|\S: not found(?![^\n])|not recognized as (?:an internal|the name)|executable (?:file )?(?:not found|doesn't exist)/,
    /\bE(?:ADDRINUSE|CONNREFUSED|ACCES|PERM|NOSPC|MFILE|NOTFOUND|ROFS|BADENGINE|RESOLVE)\b|address already in use|port is already/,
    /no module named|cannot find (?:module|package) ['"](?!\.)|could not resolve ['"](?!\.)|cannot load such file/,
    /out of memory|no space left|too many open files|read-only file system|externally.managed.environment/,
    /\.lock'?: file exists|could not get lock|database is locked|cannot connect to the docker|daemon is not running/,
    /connection refused|could not connect to (?:the )?(?:server|database)|could not resolve host|certificate verify failed/,
    /shared (?:object|librar)|NODE_MODULE_VERSION|ERR_OSSL|\bJAVA_HOME\b|dubious ownership/,
  ],
  'i',
);

/** The program was called in a way that it does not support, or needs setting up first. */
const MISUSE = anyOf(
  [
    /\b(?:unknown|unrecognized|invalid|illegal|unexpected|no such) (?:shorthand )?(?:flag|option|argument|switch|(?:sub)?command|task)/,
    /flag provided but not defined|missing script|no rule to make target|couldn't find a script|accepts at most|no task \S+ found/,
    /build constraints exclude|cannot find main module|invalid command code|permission denied/,
    /env(?:ironment)? var(?:iable)?s?\b|unsupported engine|requires (?:node|python|go|ruby|java)\b/,
    /not logged in|not authenticated|authentication (?:failed|required)|(?:relation|database|role) \S+ does not exist|no such table/,
    /improperlyconfigured|pending migration|migrations are pending/,
  ],
  'i',
);

const UNSET_VARIABLE =
  /\b[A-Z]+_[A-Z_]+\b.{0,20}\b(?:not set|not defined|unset|missing|required|must be set)|(?:[Mm]issing|KeyError:) .{0,20}\b[A-Z]+_[A-Z_]+\b/;
/** When a test got as far as its assertion, whatever else its output says is the test's own logging. */
const ASSERTION = /AssertionError|^E +assert |^\s*Expected:.*\n\s*Received:/m;

const namesCause = (text: string): boolean => ENVIRONMENT.test(text) || MISUSE.test(text) || UNSET_VARIABLE.test(text);

const COMPLAINT =
  /(?:error|fatal|exception|panic|denied|not found|no such|cannot|can't|could not|couldn't|unable to|failed|refus|invalid|unknown|missing|not (?:running|installed|allowed|permitted|supported)|timed out|required|rejected|ERR!)|오류|실패|없습니다/i;

/** It announces that something went wrong, or passes an exit code on, without saying what. */
const BANNER = anyOf(
  [
    /^(?:exit (?:code|status)|traceback \(|at |file "|> |\$ |\[[\w:-]+\] \$ |hint:|usage:|warn(?:ing)?\b|npm warn|note:)/,
    /^npm (?:ERR!|error) (?:code|errno|path|syscall|a complete log|lifecycle|command|workspace|location|in |$)|ELIFECYCLE/,
    /^make(?:\[\d+\])?: \*\*\* \[|task failed|command failed|exited with|failed with exit|exit (?:code|status) \d+\.?$/,
    /^(?:error during build|failed to compile|build failed|compilation failed|found \d+ errors?|\d+ errors?\b)/,
    /^(?:throw |raise |[-=_]{3,}|-\w, +--|--[\w-]+ {2,}|[{}[\]"^])|\t.*\t|error(?:s)? (?:collecting|while importing|during collection)/,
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
    /\binterrupted|^command timed out|sibling tool call|cancell?ed|task not found|inputvalidationerror/,
    // A slip in a one-line program, and a mishap with one object of a repository.
    /^jq: error|failed to parse jq|parse error near|\b[0-9a-f]{40}\b/,
  ],
  'i',
);

/** A compiler's or linter's remark on a place in the code, or an exception from it. */
const ABOUT_CODE =
  /^(?:\[[\w:-]+\] )?\S+\.\w+(?::\d+|\(\d+,\d+\))|^error(?:\[E\d+\]| TS\d+|: could not compile)|^(?:Syntax|Type|Reference|Name|Attribute|Indentation|Index)Error\b|^\d+:\d+ /;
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

/** An error as a note has it. Of a long path, only the end is the same next time. */
export const forNote = (line: string): string =>
  withoutPlace(line).replace(/(?<=^|[\s'"(])(?:\/[^\s/'":]+){3,}(?=(?:\/[^\s/'":]+){2})/g, '…');

/** Whether the way to get past it is to leave out or change an option. */
export const blamesOption = (line: string): boolean => /\b(?:flag|option|argument|switch|arg)\b/i.test(line);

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
    .replace(/\. Available \w+:.*|,? imported from .*| from '[^']*'$/, '')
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
  return `${ENVIRONMENT.test(line) ? '' : program}:${hashed(error + address.replace(/\d+|\?.*/g, '#')).hash}`;
}
