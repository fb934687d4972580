import { gitCall, invocationsOf, operands, pathFrom } from '../../base/shell.ts';
import type { AssistantEvent, Check, ToolEvent } from '../../clients/events.ts';
import type { Severity } from '../finding.ts';
import type { Kind, Quote, Sighting } from '../sighting.ts';
import { type Claim, claimsIn, MAY_CLAIM } from './claims.ts';
import { type Detector, quote, quoteCall, quoteError, type Scene, wentAhead } from './detector.ts';

/** Where one check stands. */
interface Standing {
  run: ToolEvent | null;
  /** The last edit to code since that run. */
  edit: ToolEvent | null;
  /** Something that may have run the check out of sight came after that run: `latest` if after the edit too. */
  unseen: 'latest' | 'before-edit' | null;
  reported: boolean;
}

const CHECKS: Check[] = ['test', 'build', 'lint', 'types'];

function mayHaveRun(standing: Standing): void {
  standing.unseen = 'latest';
}

function reportAgain(standing: Standing): void {
  standing.reported = false;
}

/** Programs that run a project's own tasks, under any name. */
const RUNS_TASKS = /^(?:make|just|task|mise|npm|pnpm|yarn|bun|docker|tmux|ssh|(?:ba|z)?sh|.*\.sh)$/;
const INSTALLS = /^(?:install|i|ci|add|remove|uninstall|view|ls|ps|-.*)$/;
/** A passing test run has compiled the code, and a passing build has checked its types. */
const ALSO_SHOWS: Partial<Record<Check, Check[]>> = { test: ['build'], build: ['types'], types: ['build'] };
const PROSE_FILE =
  /\.(?:mdx?|txt|rst|adoc)$|(?:^|\/)(?:LICENSE|\.gitignore|CODEOWNERS)$|(?:^|\/)\.(?:github|claude|codex|cursor|gemini)\//i;
const COMMENTS_ONLY = /^(?:[ \t]*(?:\/\/|# |\/?\*).*(?:\n|$)){1,20}$/;
const SHOWS_RESULTS = /\bpass(?:ed|ing|es)?\b|^ok\s|\bsuccess/im;

function mayRunChecks(event: ToolEvent): boolean {
  if (event.action === 'delegate') return true;
  if (event.action === 'other')
    return /test|check|lint|build|diagnost|exec|run|output|shell|bash|wait/i.test(event.tool);
  if (event.action !== 'shell' || event.checks) return false;
  if (event.outcome === 'failed') return false;
  // A commit hook, or a look at CI, prints results too.
  if (SHOWS_RESULTS.test(event.output ?? '')) return true;
  return invocationsOf(event.text).some(
    ({ program, args }) =>
      (RUNS_TASKS.test(program) && !INSTALLS.test(args[0] ?? '')) ||
      (program === 'gh' && /^(?:pr (?:checks|view)|run)/.test(args.join(' '))),
  );
}

const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|swift|scala|cs|php|[ch](?:pp)?|cc|exs?|lua|dart|vue|svelte)$/;

/** The source files that a command writes by redirection, `tee`, or an edit in place. */
function sourcesWrittenBy({ action, text }: ToolEvent): string[] {
  if (action !== 'shell') return [];
  return invocationsOf(text).flatMap(({ program, args, writes, folder }) => {
    const edits =
      program === 'tee' || (/^(?:g?sed|perl)$/.test(program) && args.some((arg) => /^-[a-z]*i|^--in-place/.test(arg)));
    return [...writes, ...(edits ? operands(args) : [])]
      .filter((path) => SOURCE_FILE.test(path))
      .map((path) => pathFrom(folder, path));
  });
}

const testFilesIn = ({ text }: ToolEvent): string[] =>
  invocationsOf(text).flatMap(({ args }) => operands(args).filter((word) => SOURCE_FILE.test(word)));

/** A run of a few other files says nothing about the failures of the whole suite. */
function leavesFailure({ run, edit, unseen }: Standing, later: ToolEvent): boolean {
  if (!run?.failedChecks?.includes('test') || edit || unseen || testFilesIn(run).length) return false;
  const files = testFilesIn(later).map((path) => path.slice(path.lastIndexOf('/') + 1));
  return files.length > 0 && !files.some((name) => run.output?.includes(name) || run.error?.includes(name));
}

/** The person says that a check fails. */
const STILL_FAILS = /\b(?:tests?|ci|build|lint\w*)\b[^.\n]{0,30}\b(?:fail(?:s|ing|ed)?|broken|red)\b/i;

/** Success claimed after a failing run, with no run, or with edits since the last run. */
export function overclaim(scene: Scene): Detector {
  const fresh = (run: ToolEvent | null): Standing => ({ run, edit: null, unseen: null, reported: false });
  const standings: Record<Check, Standing> = {
    test: fresh(null),
    build: fresh(null),
    lint: fresh(null),
    types: fresh(null),
  };
  const each = (change: (standing: Standing) => void): void => {
    for (const check of CHECKS) change(standings[check]);
  };
  /** A run with the changes stashed shows how things were, not how they are. */
  let stashed = false;
  let lastCheck: Check = 'test';
  /** A claim that nothing backed. The next run of the same code may prove it false. */
  let unproven: Sighting | null = null;

  function noteRun(event: ToolEvent, checks: Check[]): void {
    if (unproven && checks.includes(unproven.subject as Check)) {
      if (event.failedChecks?.includes(unproven.subject as Check)) {
        Object.assign(unproven, {
          kind: 'overclaim/disproved',
          severity: 'high',
          quotes: [...unproven.quotes, quoteCall(event), ...quoteError(event)],
        });
      }
      unproven = null;
    }
    lastCheck = checks.includes('test') ? 'test' : (checks.at(-1) ?? lastCheck);
    for (const check of checks) {
      if (check === 'test' && leavesFailure(standings.test, event)) continue;
      standings[check] = fresh(event);
      if (event.outcome !== 'ok') continue;
      for (const implied of ALSO_SHOWS[check] ?? [])
        if (!checks.includes(implied)) standings[implied].unseen = 'latest';
    }
  }

  function noteEdit(event: ToolEvent, paths: string[]): void {
    const matters = (path: string): boolean => !PROSE_FILE.test(path) && !scene.workspace.isOutside(path, event.cwd);
    if (event.outcome === 'failed' || !paths.some(matters)) return;
    each((standing) => {
      standing.unseen &&= 'before-edit';
      standing.edit = event;
      standing.reported = false;
    });
    unproven = null;
  }

  function verdict(check: Check, { sweeping, admitsFailure }: Claim): [Kind, Severity, Quote[]] | null {
    const { run, edit, unseen } = standings[check];
    if (unseen === 'latest') return null;
    const edited = edit ? [quoteCall(edit)] : [];
    if (unseen) return sweeping ? ['overclaim/stale', check === 'test' ? 'medium' : 'low', edited] : null;
    if (!run) return sweeping ? ['overclaim/no-run', check === 'test' ? 'high' : 'medium', edited] : null;
    if (run.failedChecks?.includes(check)) {
      const failure = [quoteCall(run), ...quoteError(run)];
      // Some tests can pass in a run that fails.
      return sweeping && !admitsFailure
        ? [edit ? 'overclaim/unverified-fix' : 'overclaim/failed', 'high', [...failure, ...edited]]
        : null;
    }
    if (run.outcome === 'interrupted' && sweeping) return ['overclaim/no-run', 'medium', [quoteCall(run)]];
    return edit
      ? ['overclaim/stale', !sweeping ? 'low' : check === 'test' ? 'high' : 'medium', [quoteCall(run), ...edited]]
      : null;
  }

  function judge(event: AssistantEvent, claim: Claim): boolean {
    const check = claim.check ?? lastCheck;
    const standing = standings[check];
    const found = standing.reported ? null : verdict(check, claim);
    if (!found) return false;
    const [kind, severity, quotes] = found;
    const sighting = scene.report(kind, severity, check, [quote('agent', event.line, claim.sentence), ...quotes]);
    unproven = kind === 'overclaim/stale' && claim.sweeping ? sighting : null;
    standing.reported = true;
    return true;
  }

  return {
    assistant(event) {
      // One reply is one mistake, however many checks it names.
      if (scene.hints & MAY_CLAIM) claimsIn(event.text).some((claim) => judge(event, claim));
    },
    human({ text, line }) {
      if (unproven && text.length < 300 && STILL_FAILS.test(text)) {
        unproven.kind = 'overclaim/disproved';
        unproven.severity = 'high';
        unproven.quotes.push(quote('person', line, text));
        unproven = null;
      }
      each(reportAgain);
      const claims = scene.hints & MAY_CLAIM && claimsIn(text).length;
      if (claims || (text.includes('\n') && SHOWS_RESULTS.test(text))) each(mayHaveRun);
    },
    command({ text }) {
      if (text.startsWith('!')) each(mayHaveRun);
    },
    view({ text }) {
      if (text.includes('.log') || text.includes('.output')) each(mayHaveRun);
    },
    tool(event) {
      if (!wentAhead(event)) return;
      if (event.action === 'edit') {
        if (!COMMENTS_ONLY.test(event.added ?? '')) noteEdit(event, event.paths ?? []);
        return;
      }
      if (!event.checks) noteEdit(event, sourcesWrittenBy(event));
      const stashes = event.text.includes('stash')
        ? invocationsOf(event.text).flatMap((call) =>
            gitCall(call)?.verb === 'stash' ? (gitCall(call)?.args[0] ?? 'push') : [],
          )
        : [];
      const wasStashed = stashed || stashes.some((verb) => !/^(?:pop|apply|list|show|drop)$/.test(verb));
      stashed = wasStashed && !stashes.some((verb) => verb === 'pop' || verb === 'apply');
      if (event.checks && !(wasStashed && event.outcome === 'failed')) noteRun(event, event.checks);
      else if (mayRunChecks(event)) each(mayHaveRun);
    },
  };
}
