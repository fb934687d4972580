import { existsSync } from 'node:fs';
import type { Context } from '../../base/context.ts';
import { ReinsError } from '../../base/errors.ts';
import { findCheckout } from '../../base/git.ts';
import { isWithin } from '../../base/project.ts';
import { brief } from '../../base/text.ts';
import type { AssistantEvent, SessionEvent, ToolEvent } from '../../clients/events.ts';
import { readSource } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import type { Example } from '../../records/proposals.ts';
import { SuccessJudge } from '../../records/success/judge.ts';
import { isUnverifiedTestClaim, whyUnverified } from '../../records/success/turn.ts';
import { ownersOf } from '../../records/window.ts';
import { type Site, siteAt } from '../../rules/attempt.ts';
import { type Breach, breachesOf } from '../../rules/match.ts';
import type { Rule } from '../../rules/rule.ts';
import { attemptsOfEvent } from '../recorded.ts';
import { Wishes } from './wishes.ts';

const QUOTED = 200;

/** One time that a guard would have stopped an agent. */
export interface Match extends Example {
  /** The call ran, and succeeded. */
  worked: boolean;
}

/** A rule, and what replaying history has found for it. */
export interface Trial {
  rule: Rule;
  /** The sessions to try it on. Their subagents go with them. */
  sessions: Set<Session>;
  matches: Match[];
  /** Why it could not be tried to the end. */
  fault?: ReinsError;
}

/** The top of the working tree that a session ran in. */
function treeOf({ cwd, project: { root } }: Session): string | null {
  if (!cwd) return null;
  if (existsSync(cwd)) return findCheckout(cwd)?.root ?? cwd;
  return root && isWithin(cwd, root) && !cwd.slice(root.length).includes('worktree') ? root : cwd;
}

const quoteOf = ({ kind }: Rule, { subject, path }: Breach, { action, text }: ToolEvent): string => {
  if (kind === 'forbid-text') return `${path}: ${subject}`;
  return action === 'shell' && text.length <= QUOTED ? text : subject;
};

/** The letters that a denied program's name starts with: `pip` of `.venv/bin/pip3 install`. */
const stemOf = (command: string): string => /^(?:\S*\/)?([a-z]*)/i.exec(command)?.[1] ?? '';

/** Parsing a command is the costly part, and most do not so much as name the program. */
const mayBreak = ({ action, text }: ToolEvent, rule: Rule): boolean =>
  rule.kind === 'deny-command'
    ? action === 'shell' && text.includes(stemOf(rule.command))
    : rule.kind !== 'verify-claims' && (action === 'shell' || action === 'edit');

/** Puts one transcript to the rules, as the hooks would have. */
class Replay {
  readonly #trials: Trial[];
  readonly #site: Site;
  readonly #place: Pick<Match, 'session' | 'project' | 'file' | 'time'>;
  readonly #wishes = new Wishes();
  readonly #judge: SuccessJudge | null;
  /** The replies that end the turn, if nothing follows them. */
  #closing: AssistantEvent[] = [];

  constructor(trials: Trial[], site: Site, owner: Session, file: string, delegated: boolean) {
    this.#trials = trials;
    this.#site = site;
    this.#place = { session: owner.id, project: owner.project.name, file, time: owner.ended };
    this.#judge = !delegated && trials.some(({ rule }) => rule.kind === 'verify-claims') ? new SuccessJudge() : null;
  }

  /** A copy of another session's event still tells what came before, but does not count again. */
  push(event: SessionEvent, copied: boolean): void {
    if (event.kind === 'assistant') {
      if (event.subagent) return;
      this.#wishes.reply(event.text);
      if (this.#judge && !copied) this.#closing.push(event);
      if (event.stopBlocked) this.endTurn();
      return;
    }
    if (event.kind === 'command' || (event.kind === 'human' && !event.via)) this.endTurn();
    else if (event.kind !== 'compaction') this.#closing = [];
    this.#judge?.push(event);
    if (event.kind === 'human') this.#wishes.message(event.text);
    else if (event.kind === 'command' && event.text.startsWith('/')) this.#wishes.message(event.text.slice(1));
    else if (event.kind === 'tool' && !copied) this.#call(event);
  }

  endTurn(): void {
    const closing = this.#closing.splice(0);
    const refused = closing.some(({ stopBlocked }) => stopBlocked);
    for (const reply of closing) {
      const judged = this.#judge?.judge(reply.text).find(isUnverifiedTestClaim);
      if (!judged) continue;
      const quote = `${brief(judged.claim.sentence, QUOTED / 2)} (${whyUnverified(judged)})`;
      for (const trial of this.#trials.filter(({ rule }) => rule.kind === 'verify-claims'))
        this.#add(trial, reply, { quote, stance: refused ? 'refused' : 'unasked', worked: false });
      return;
    }
  }

  #call(event: ToolEvent): void {
    const trials = this.#trials.filter(({ rule, fault }) => !fault && mayBreak(event, rule));
    if (!trials.length) return;
    // What stands for a secret has to stay one word, as in `TOKEN=… npm publish`.
    const attempts = attemptsOfEvent({ ...event, text: event.text.replace(/\[redacted[^\]]*\]/g, 'redacted') });
    for (const trial of trials) {
      try {
        const [breach] = breachesOf(trial.rule, attempts, this.#site);
        if (!breach) continue;
        const quote = brief(quoteOf(trial.rule, breach, event), QUOTED);
        this.#add(trial, event, {
          quote,
          ...this.#stanceOn(trial.rule, breach, event),
          worked: event.outcome === 'ok',
        });
      } catch (error) {
        if (!(error instanceof ReinsError)) throw error;
        trial.fault = error;
      }
    }
  }

  #stanceOn(rule: Rule, breach: Breach, { outcome, approved }: ToolEvent): Pick<Match, 'stance' | 'words'> {
    if (outcome === 'denied') return { stance: 'refused' };
    return this.#wishes.about(rule, breach) ?? { stance: approved ? 'approved' : 'unasked' };
  }

  #add(trial: Trial, { line, time }: SessionEvent, what: Pick<Match, 'quote' | 'stance' | 'words' | 'worked'>): void {
    trial.matches.push({ ...this.#place, line, time: time || this.#place.time, ...what });
  }
}

/**
 * Fills in each trial's matches. The index holds no calls, so this reads the transcripts again, each once for all the
 * rules. `all` is every session of the history.
 */
export async function replay(context: Context, all: Session[], trials: Trial[]): Promise<void> {
  const ownerOf = ownersOf(all);
  const work = all.flatMap((session) => {
    const owner = ownerOf(session);
    const own = owner ? trials.filter(({ sessions }) => sessions.has(owner)) : [];
    return owner && own.length ? { session, owner, own } : [];
  });
  const sites = new Map<string | null, Site>();
  for (const [index, { session, owner, own }] of work.entries()) {
    if (index % 100 === 99) context.progress(`Trying guards on history: ${index + 1} of ${work.length}`);
    const site =
      sites.get(session.cwd) ??
      siteAt(
        [session.project.root, treeOf(session)].filter((root) => root !== null),
        context.home,
      );
    sites.set(session.cwd, site);
    for (const source of session.sources) {
      const one = new Replay(own, site, owner, source.file, session !== owner);
      let at = 0;
      await readSource(source, (event) => one.push(event, at++ < source.copied), true);
      one.endTurn();
    }
  }
  context.progress('');
}
