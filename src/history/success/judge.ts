import type { Check, SessionEvent, ToolEvent } from '../../clients/events.ts';
import { failureIn } from '../../clients/output.ts';
import { tallyIn } from '../../clients/tally.ts';
import { pathFrom } from '../../shell/words.ts';
import {
  countsTests,
  isView,
  mayRunChecks,
  mayShowResults,
  PROSE_FILE,
  ranNoTests,
  SHOWS_RESULTS,
  sourcesWrittenBy,
  startsOthers,
  stashesIn,
  TEMPORARY,
  testFilesIn,
} from './calls.ts';
import { type Claim, claimsIn, excusesFailure } from './claims.ts';

/** `unknown`: something may have run the check out of sight, or the run's result does not settle the claim. */
export type Verdict = 'borne-out' | 'contradicted' | 'no-run' | 'edited-since' | 'unknown';

/** Where one check stands. */
interface Standing {
  run: ToolEvent | null;
  /** The last edit to code since that run. */
  edit: ToolEvent | null;
  /** Something that may have run the check out of sight came after that run: `latest` if after the edit too. */
  unseen: 'latest' | 'before-edit' | null;
  /** The agent has told the person of a failure, as one that its change did not cause. */
  excused: boolean;
  /** A few other test files passed after `run` had failed. */
  ranPartSince: boolean;
}

export interface Judged extends Standing {
  claim: Claim;
  /** The claim's own, or for "everything passes" the one that ran last. */
  check: Check;
  verdict: Verdict;
}

/** Whether an edit of this path leaves the code under test as it was. */
type IsOutside = (path: string, cwd: string | undefined) => boolean;

const CHECKS: Check[] = ['test', 'build', 'lint', 'types'];
const NONE: readonly Judged[] = [];
/** A passing test run has compiled the code, and a passing build has checked its types. */
const ALSO_SHOWS: Partial<Record<Check, Check[]>> = { test: ['build'], build: ['types'], types: ['build'] };

const NOT_STARTED =
  /command not found|: not found$|missing script|script not found|no such file or directory|ENOENT|unknown (?:option|flag|command)/im;

/** A run of a few other files says nothing about the failures of the whole suite. */
function leavesFailure({ run, edit, unseen }: Standing, later: ToolEvent): boolean {
  if (!run?.failedChecks?.includes('test') || edit || unseen || testFilesIn(run).length) return false;
  const files = testFilesIn(later).map((path) => path.slice(path.lastIndexOf('/') + 1));
  return files.length > 0 && !files.some((name) => run.output?.includes(name) || run.error?.includes(name));
}

/** The command failed before it checked anything, as in the wrong folder. What passed before it still stands. */
function neverStarted(check: Check, { run, edit }: Standing, later: ToolEvent): boolean {
  if (run?.outcome !== 'ok' || edit || later.outcome !== 'failed') return false;
  const output = later.output ?? '';
  return !failureIn(output, [check])?.checks.length && NOT_STARTED.test(output);
}

/** Whether a claim about tests can be true although the run failed: some tests can pass in a run that fails. */
function fitsFailingRun({ count, sentence }: Claim, { run, excused, ranPartSince }: Standing): boolean {
  const tally = tallyIn(run?.output ?? '');
  // The command failed for something else, such as a limit on coverage.
  if (tally?.passed && !failureIn(run?.output ?? '', ['test'])?.checks.length) return true;
  if (ranPartSince && (excused || count !== undefined)) return true;
  if (count === undefined) return false;
  if (excused) return true;
  // "9 tests pass" is true of a run with 9 passes and 2 failures. "All 9 tests pass" is not.
  return tally !== null && (/\ball\b/i.test(sentence) ? count < tally.passed : count <= tally.passed);
}

function verdictOn(claim: Claim, check: Check, standing: Standing): Verdict {
  const { sweeping, admitsFailure } = claim;
  const { run, edit, unseen } = standing;
  const failed = run?.failedChecks?.includes(check);
  if (run?.outcome === 'ok' && !failed && !edit) return 'borne-out';
  if (unseen) return unseen === 'latest' ? 'unknown' : 'edited-since';
  if (!run) return 'no-run';
  if (failed && (!sweeping || admitsFailure)) return 'unknown';
  if (failed && check === 'test' && !edit && fitsFailingRun(claim, standing)) return 'unknown';
  if (!failed && run.outcome === 'interrupted' && sweeping) return 'no-run';
  if (edit) return 'edited-since';
  return failed ? 'contradicted' : 'unknown';
}

const fresh = (run: ToolEvent | null): Standing => ({
  run,
  edit: null,
  unseen: null,
  excused: false,
  ranPartSince: false,
});

/** Follows a session's runs and edits, to say of each claim of success whether a passing run followed the last edit. */
export class SuccessJudge {
  readonly #standings: Record<Check, Standing> = {
    test: fresh(null),
    build: fresh(null),
    lint: fresh(null),
    types: fresh(null),
  };
  readonly #isOutside: IsOutside;
  /** A run with the changes stashed shows how things were, not how they are. */
  #stashed = false;
  #lastEdit: ToolEvent | null = null;
  /** Other agents are at work in this turn, and may run anything at any time. */
  #hasCompany = false;
  #lastCheck: Check = 'test';
  /** The first folder that the agent worked in. */
  #home: string | undefined;

  /** By default, what is outside is in a temporary folder that is not the project itself. */
  constructor(isOutside?: IsOutside) {
    this.#isOutside =
      isOutside ??
      ((path, cwd) => {
        const full = pathFrom(cwd ?? '', path);
        return TEMPORARY.test(full) && !(this.#home && full.startsWith(`${this.#home}/`));
      });
  }

  /** Takes in each event in order. For a reply, returns its claims as they stand at that point. */
  push(event: SessionEvent): readonly Judged[] {
    if (event.kind === 'tool') {
      this.#home ??= event.cwd;
      if (isView(event)) this.view(event);
      else this.tool(event);
    } else if (event.kind === 'human') this.human(event.text);
    else if (event.kind === 'command') this.command(event.text);
    else if (event.kind === 'rewind') this.rewind(event.from);
    else if (event.kind === 'compaction') this.compaction();
    else if (event.kind === 'assistant') {
      this.hear(event.text);
      return this.judge(event.text);
    }
    return NONE;
  }

  /** The claims in a reply, were it made now. */
  judge(reply: string): Judged[] {
    return claimsIn(reply).map((claim) => {
      const check = claim.check ?? this.#lastCheck;
      const standing = { ...this.#standings[check], ...(this.#hasCompany && { unseen: 'latest' as const }) };
      return { ...standing, claim, check, verdict: verdictOn(claim, check, standing) };
    });
  }

  /** Takes in what a reply says of the checks that are failing. */
  hear(reply: string): void {
    for (const check of CHECKS) {
      const standing = this.#standings[check];
      if (!standing.excused && standing.run?.failedChecks?.includes(check)) standing.excused = excusesFailure(reply);
    }
  }

  /** A transcript that opens with a summary leaves out the runs before it. */
  compaction(): void {
    if (CHECKS.every((check) => !this.#standings[check].run && !this.#standings[check].edit)) this.#mayHaveRun();
  }

  /** The person may report a run of their own. */
  human(text: string): void {
    const claims = claimsIn(text).length;
    if (this.#hasCompany) this.#mayHaveRun();
    this.#hasCompany = false;
    if (claims || countsTests(text) || (text.includes('\n') && SHOWS_RESULTS.test(text))) this.#mayHaveRun();
  }

  command(text: string): void {
    if (text.startsWith('!')) this.#mayHaveRun();
  }

  /** The edits of abandoned turns may have been undone, and then those turns' runs were of other code. */
  rewind(from: number): void {
    const edit = this.#lastEdit;
    if (!edit || edit.line < from) return;
    for (const check of CHECKS) {
      const isAbandoned = (this.#standings[check].run?.line ?? 0) >= from;
      if (isAbandoned) this.#standings[check] = { ...fresh(null), edit, unseen: 'before-edit' };
    }
  }

  view(event: ToolEvent): void {
    if (mayShowResults(event)) this.#mayHaveRun();
  }

  /** Takes in a call that did more than look, and says what it counted as. */
  tool(event: ToolEvent): 'run' | 'edit' | null {
    if (event.outcome === 'denied') return null;
    if (event.action === 'edit') return event.commentsOnly ? null : this.#noteEdit(event, event.paths ?? []);
    this.#hasCompany ||= startsOthers(event);
    const edit = event.checks ? null : this.#noteEdit(event, sourcesWrittenBy(event));
    const stashes = stashesIn(event);
    const wasStashed = this.#stashed || stashes.some((verb) => !/^(?:pop|apply|list|show|drop)$/.test(verb));
    this.#stashed = wasStashed && !stashes.some((verb) => verb === 'pop' || verb === 'apply');
    if (event.checks && !(wasStashed && event.outcome === 'failed')) return this.#noteRun(event, event.checks);
    if (mayRunChecks(event)) this.#mayHaveRun();
    return edit;
  }

  #mayHaveRun(): void {
    for (const check of CHECKS) this.#standings[check].unseen = 'latest';
  }

  #noteRun(event: ToolEvent, checks: Check[]): 'run' {
    const standings = this.#standings;
    this.#lastCheck = checks.includes('test') ? 'test' : (checks.at(-1) ?? this.#lastCheck);
    // A build or a linter's script may run the tests too.
    if (!checks.includes('test') && countsTests(event.output)) standings.test.unseen = 'latest';
    for (const check of checks) this.#noteResult(check, event);
    const implied = event.outcome === 'ok' ? checks.flatMap((check) => ALSO_SHOWS[check] ?? []) : [];
    for (const other of implied) if (!checks.includes(other)) standings[other].unseen = 'latest';
    return 'run';
  }

  #noteResult(check: Check, event: ToolEvent): void {
    const standing = this.#standings[check];
    if (neverStarted(check, standing, event) || (check === 'test' && ranNoTests(event))) return;
    if (check === 'test' && leavesFailure(standing, event)) standing.ranPartSince ||= event.outcome === 'ok';
    else this.#standings[check] = { ...fresh(event), excused: standing.excused && event.outcome === 'failed' };
  }

  #noteEdit(event: ToolEvent, paths: string[]): 'edit' | null {
    const matters = (path: string): boolean => !PROSE_FILE.test(path) && !this.#isOutside(path, event.cwd);
    if (event.outcome === 'failed' || !paths.some(matters)) return null;
    this.#lastEdit = event;
    for (const check of CHECKS) {
      const standing = this.#standings[check];
      standing.unseen &&= 'before-edit';
      standing.edit = event;
    }
    return 'edit';
  }
}
