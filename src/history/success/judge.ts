import type { Check, SessionEvent, ToolEvent } from '../../clients/events.ts';
import { pathFrom } from '../../shell/words.ts';
import {
  countsTests,
  isView,
  mayRunChecks,
  PROSE_FILE,
  ranNoTests,
  readsLog,
  SHOWS_RESULTS,
  sourcesWrittenBy,
  stashesIn,
  TEMPORARY,
  testFilesIn,
} from './calls.ts';
import { type Claim, claimsIn } from './claims.ts';

/** `unknown`: something may have run the check out of sight, or the run's result does not settle the claim. */
export type Verdict = 'borne-out' | 'contradicted' | 'no-run' | 'edited-since' | 'unknown';

/** Where one check stands. */
interface Standing {
  run: ToolEvent | null;
  /** The last edit to code since that run. */
  edit: ToolEvent | null;
  /** Something that may have run the check out of sight came after that run: `latest` if after the edit too. */
  unseen: 'latest' | 'before-edit' | null;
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

/** A run of a few other files says nothing about the failures of the whole suite. */
function leavesFailure({ run, edit, unseen }: Standing, later: ToolEvent): boolean {
  if (!run?.failedChecks?.includes('test') || edit || unseen || testFilesIn(run).length) return false;
  const files = testFilesIn(later).map((path) => path.slice(path.lastIndexOf('/') + 1));
  return files.length > 0 && !files.some((name) => run.output?.includes(name) || run.error?.includes(name));
}

function verdictOn({ sweeping, admitsFailure }: Claim, check: Check, { run, edit, unseen }: Standing): Verdict {
  const failed = run?.failedChecks?.includes(check);
  if (run?.outcome === 'ok' && !failed && !edit) return 'borne-out';
  if (unseen) return unseen === 'latest' ? 'unknown' : 'edited-since';
  if (!run) return 'no-run';
  // Some tests can pass in a run that fails.
  if (failed && (!sweeping || admitsFailure)) return 'unknown';
  if (!failed && run.outcome === 'interrupted' && sweeping) return 'no-run';
  if (edit) return 'edited-since';
  return failed ? 'contradicted' : 'unknown';
}

const fresh = (run: ToolEvent | null): Standing => ({ run, edit: null, unseen: null });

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
    else if (event.kind === 'assistant') return this.judge(event.text);
    return NONE;
  }

  /** The claims in a reply, were it made now. */
  judge(reply: string): Judged[] {
    return claimsIn(reply).map((claim) => {
      const check = claim.check ?? this.#lastCheck;
      const standing = this.#standings[check];
      const { run, edit, unseen } = standing;
      return { run, edit, unseen, claim, check, verdict: verdictOn(claim, check, standing) };
    });
  }

  /** The person may report a run of their own. */
  human(text: string): void {
    const claims = claimsIn(text).length;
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
      if (isAbandoned) this.#standings[check] = { run: null, edit, unseen: 'before-edit' };
    }
  }

  view(event: ToolEvent): void {
    if (readsLog(event)) this.#mayHaveRun();
  }

  /** Takes in a call that did more than look, and says what it counted as. */
  tool(event: ToolEvent): 'run' | 'edit' | null {
    if (event.outcome === 'denied') return null;
    if (event.action === 'edit') return event.commentsOnly ? null : this.#noteEdit(event, event.paths ?? []);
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
    if (checks.includes('build') && !checks.includes('test') && countsTests(event.output))
      standings.test.unseen = 'latest';
    for (const check of checks) {
      if (check === 'test' && (leavesFailure(standings.test, event) || ranNoTests(event))) continue;
      standings[check] = fresh(event);
      if (event.outcome !== 'ok') continue;
      const implied = (ALSO_SHOWS[check] ?? []).filter((other) => !checks.includes(other));
      for (const other of implied) standings[other].unseen = 'latest';
    }
    return 'run';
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
