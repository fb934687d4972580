import type { Place } from '../base/locations.ts';
import type { SessionEvent, ToolEvent } from '../clients/events.ts';
import type { Project } from '../git/project.ts';
import type { SuccessJudge } from '../history/success/judge.ts';
import { isUnverifiedTestClaim, whyUnverified } from '../history/success/turn.ts';
import { Attempt, type Deed, idleIn } from '../rules/attempt.ts';
import { type Site, siteAt } from '../rules/site.ts';
import { prepareFor } from '../shell/steps.ts';
import { portablePath } from '../shell/words.ts';
import { factsOf } from './project-facts.ts';

// A session as rules see it. A hook follows one up to the present call, and a backtest stops at every call.

const INNER_WORKTREE = /^(?:\.[\w-]+\/|\.)?worktrees\/[^/]+(?:\/|$)/;

/** The project as the calls of a session met it, in the working tree whose top is `top`. */
export function pastSite(
  { root }: Project,
  top: string | null,
  { home, env }: Place,
  facts = factsOf(root, env),
): Site {
  const { locate, ...site } = siteAt([root ?? [], top ?? []].flat(), home);
  return {
    ...site,
    ...facts,
    locate: (path, kind) => locate(path, kind).map((name) => name.replace(INNER_WORKTREE, '') || '.'),
  };
}

/** A session's own events, with its subagents' calls among them in the order of time. */
export async function interleaved<Event extends SessionEvent>(own: Event[], delegated: Event[]): Promise<Event[]> {
  const calls = delegated.filter(({ kind, time }) => kind === 'tool' && time).sort((a, b) => b.time - a.time);
  const events: Event[] = [];
  const takeUntil = (time: number): void => {
    while ((calls.at(-1)?.time ?? Infinity) < time)
      events.push(Object.assign(calls.pop() as Event, { subagent: true }));
  };
  for (const event of own) {
    takeUntil(event.time);
    events.push(event);
  }
  takeUntil(Infinity);
  for (const event of events as SessionEvent[])
    if (event.kind === 'tool' && event.attempt?.shell) await prepareFor(event.attempt.subject, event.attempt.shell);
  return events;
}

export const startsTurn = (event: SessionEvent): boolean =>
  event.kind === 'command' || (event.kind === 'human' && !event.via);

export class Timeline {
  readonly deeds: Deed[] = [];
  readonly #site: Site;
  readonly #judge: SuccessJudge | undefined;
  /** The last call of a subagent that is on record. A delegation after it was carried out unseen. */
  readonly #lastDelegated: SessionEvent | undefined;
  #isPastDelegated: boolean;
  /** Edits in turns that the person takes back. Going back may undo them, which changes those files once more. */
  readonly #abandoned: Deed[] = [];
  #folder = '/';
  #turn = 0;
  /** What the client last said, and what the agent has checked out since. */
  #branch: { recorded?: string; now?: string } = {};

  /** `judge` is needed only for claims of success. */
  constructor(events: SessionEvent[], site: Site, judge?: SuccessJudge) {
    this.#site = site;
    this.#judge = judge;
    this.#lastDelegated = events.findLast(({ subagent }) => subagent);
    this.#isPastDelegated = !this.#lastDelegated;
  }

  /** Stands for the part of the transcript that was not read. */
  skipUnread(): void {
    this.deeds.push({ attempt: new Attempt(idleIn('/'), this.#site), turn: 0, outcome: 'unknown', isUnread: true });
  }

  /** Call it before `push`. */
  attemptOf({ attempt: action, time, subagent }: ToolEvent): Attempt {
    if (!action) throw new Error('The transcript was not read for replaying');
    if (action.branch && action.branch !== this.#branch.recorded && !subagent)
      this.#branch = { recorded: action.branch, now: action.branch };
    const branch = (subagent && action.branch) || this.#branch.now;
    return new Attempt({ ...action, branch }, this.#site, { time: time || undefined });
  }

  push(event: SessionEvent, attempt = event.kind === 'tool' ? this.attemptOf(event) : undefined): void {
    this.#isPastDelegated ||= event === this.#lastDelegated;
    if (event.kind === 'assistant') this.#judge?.hear(event.text);
    else this.#judge?.push(event);
    if (startsTurn(event)) this.#turn++;
    if (event.kind === 'command' && event.text.startsWith('!')) this.#personRan(event.text.slice(1));
    if (event.kind === 'rewind') this.deeds.push(...this.#abandoned.splice(0));
    if (event.kind === 'tool' && attempt) this.#called(event, attempt);
  }

  #called(event: ToolEvent, attempt: Attempt): void {
    const { action, outcome, maskedFailure, failedChecks, output, subagent } = event;
    const hidesCalls = action === 'delegate' && this.#isPastDelegated;
    const deed = { attempt, turn: this.#turn, outcome, maskedFailure, failedChecks, output, hidesCalls };
    this.deeds.push(deed);
    if (event.rewound && action === 'edit') this.#abandoned.push(deed);
    if (subagent) return;
    this.#folder = attempt.action.folder;
    if (outcome === 'ok' && /checkout|switch|merge/.test(event.text)) this.#branch.now = attempt.branchAt();
  }

  /** The turn's end, after these closing words. */
  ending(closing: string[], time?: number): Attempt {
    const judged = closing.flatMap((text) => this.#judge?.judge(text) ?? []).find(isUnverifiedTestClaim);
    const unverified = judged && { sentence: judged.claim.sentence, why: whyUnverified(judged) };
    return new Attempt(idleIn(portablePath(this.#folder)), this.#site, {
      time,
      ending: { turn: this.#turn, unverified },
    });
  }

  /** No client records how the person's own command ended. */
  #personRan(subject: string): void {
    const attempt = new Attempt({ ...idleIn(this.#folder), kind: 'shell', shell: 'bash', subject }, this.#site);
    this.deeds.push({ attempt, turn: this.#turn, outcome: 'unknown' });
  }
}
