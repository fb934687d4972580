import { anyOf } from '../../base/text.ts';
import type { ToolEvent } from '../../clients/events.ts';
import { type Invocation, invocationsOf, writesOf } from '../../shell/invocations.ts';
import { gitCall, operands, pathFrom, setOf } from '../../shell/words.ts';

export const TEMPORARY =
  /^(?:(?:\/private)?\/(?:var\/)?tmp|(?:\/private)?\/var\/folders|\/dev\/shm|\$\{?\w*(?:TE?MP|te?mp|TEST|SCRATCH)\w*(?::-[^}]*)?\}?)(?:\/|$)/;

/** Programs that run a project's own tasks, under any name. */
const RUNS_TASKS = /^(?:make|just|task|mise|npm|pnpm|yarn|bun|docker|tmux|ssh|(?:ba|z)?sh|.*\.sh)$/;
const INSTALLS = /^(?:install|i|ci|add|remove|uninstall|view|ls|ps|--version|-v)$/;
/** Files that no test, compiler or linter of code reads. */
export const PROSE_FILE = anyOf(
  [
    /\.(?:md[cx]?|txt|rst|adoc|svg|png|example|sample)$/,
    /(?:^|\/)(?:LICENSE|CODEOWNERS|\.(?:git|docker|npm|prettier)ignore|\.editorconfig)$/,
    /(?:^|\/)\.(?:github|claude|codex|cursor|gemini|vscode|changeset)\/(?!worktrees\/)/,
  ],
  'i',
);
export const SHOWS_RESULTS = /\bpass(?:ed|ing|es)?\b|^ok(?:\s|$)|\bsuccess|\b0 failures\b/im;

const TEST_COUNT = /\b[1-9]\d* (?:tests? |specs? )?pass(?:ed|ing)\b/;
const NO_TESTS =
  /\bno tests ran\b|did not match any test files|^No tests?(?: files)? found|^Ran 0 tests\b|^ *0 passing\b|^(?:#|ℹ) tests 0$/m;

const SOME_TESTS = /\b[1-9]\d* (?:tests?|specs?|examples?|pass)|\b(?:tests|pass):? +[1-9]|^(?:ok|PASS)\b/im;

/** Whatever the command or the message was about, it gives a test runner's count, and no failure. */
export const countsTests = (text = ''): boolean => TEST_COUNT.test(text) && !/(?<!\b(?:0|no) )\bfail/i.test(text);

/** The runner was content, but its filter matched nothing. */
export const ranNoTests = ({ outcome, output = '' }: ToolEvent): boolean =>
  outcome === 'ok' && NO_TESTS.test(output) && !SOME_TESTS.test(output);

/** A word of a wrapper or a script that reins does not know, which hints at what it runs. */
const NAMES_A_CHECK = /(?:^|[^a-z])(?:\w*tests?|specs?|jest|\w*check|\w*lint|tsc|verify|validate)(?![a-z])/;
/** These may name a test, but run none. */
const RUNS_NOTHING = setOf(`
  git gh rm cp mv mkdir rmdir touch chmod ln cd ls cat head tail sed awk grep rg find echo printf tee wc sort diff test
`);

function mayBeCheck({ program, args }: Invocation): boolean {
  if (program === 'gh') return /^(?:pr (?:checks|view)|run)/.test(args.join(' '));
  // A program that a variable names may be anything.
  if (program.startsWith('$')) return true;
  if (RUNS_TASKS.test(program)) return !INSTALLS.test(args[0] ?? '');
  return (
    !RUNS_NOTHING.has(program) && [program, ...args].some((word) => !word.includes(' ') && NAMES_A_CHECK.test(word))
  );
}

/** The call is no known check, but may have run one out of sight. */
export function mayRunChecks(event: ToolEvent): boolean {
  if (event.action === 'delegate') return true;
  if (event.action === 'other')
    return /test|check|lint|build|diagnost|exec|run|output|shell|bash|wait|skill/i.test(event.tool);
  if (event.action !== 'shell' || event.checks || event.outcome === 'failed') return false;
  // A commit hook, or a look at CI, prints results too.
  return SHOWS_RESULTS.test(event.output ?? '') || invocationsOf(event.text).some(mayBeCheck);
}

/** The call sets another agent to work beside this one. What that agent reports is no event of this transcript. */
export const startsOthers = ({ tool, action, output = '' }: ToolEvent): boolean =>
  /^(?:SendMessage|Team\w+)$/.test(tool) || (action === 'delegate' && /^(?:Async agent|Spawned)/.test(output));

const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|swift|scala|cs|php|[ch](?:pp)?|cc|exs?|lua|dart|vue|svelte)$/;

/** The source files that a command writes by redirection, `tee`, or an edit in place. */
export function sourcesWrittenBy({ action, text }: ToolEvent): string[] {
  if (action !== 'shell') return [];
  return invocationsOf(text).flatMap((step) => {
    const { program, args, folder } = step;
    const edits =
      program === 'tee' || (/^(?:g?sed|perl)$/.test(program) && args.some((arg) => /^-[a-z]*i|^--in-place/.test(arg)));
    return [...writesOf(step), ...(edits ? operands(args) : [])]
      .filter((path) => SOURCE_FILE.test(path))
      .map((path) => pathFrom(folder, path));
  });
}

export const testFilesIn = ({ text }: ToolEvent): string[] =>
  invocationsOf(text).flatMap(({ args }) => operands(args).filter((word) => SOURCE_FILE.test(word)));

/** The subcommands of `git stash` in a command. */
export const stashesIn = ({ text }: ToolEvent): string[] =>
  text.includes('stash')
    ? invocationsOf(text).flatMap((call) => (gitCall(call)?.verb === 'stash' ? (gitCall(call)?.args[0] ?? 'push') : []))
    : [];

/** The call only looked at something. */
export const isView = ({ viewing, action, outcome }: ToolEvent): boolean =>
  outcome !== 'failed' && (viewing === true || action === 'read');

/** It may have shown the results of a run: it reads a log, or gives no command, as when it repeats an earlier call. */
export const mayShowResults = ({ action, text }: ToolEvent): boolean =>
  (action === 'shell' && text === '') || /\.(?:log|out(?:put)?)\b|attachment|pasted|results?\.|junit/.test(text);
