import { ReinsError } from '../../base/errors.ts';
import type { Place } from '../../base/locations.ts';
import { brief, detached } from '../../base/text.ts';
import type { AssistantEvent, SessionEvent, ToolEvent } from '../../clients/events.ts';
import { type Located, readSource } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import { SuccessJudge } from '../../history/success/judge.ts';
import { UserRequests } from '../../language/requests.ts';
import type { Example } from '../../notes/proposals.ts';
import type { Attempt } from '../../rules/attempt.ts';
import type { Breach } from '../../rules/kind.ts';
import { breachesOf, isAboutEnding, type Rule } from '../../rules/rule.ts';
import type { Site } from '../../rules/site.ts';
import { shown } from '../messages.ts';
import type { factsOf } from '../project-facts.ts';
import { interleaved, pastSite, startsTurn, Timeline } from '../timeline.ts';
import { topicOf } from './topics.ts';

/** A message that the person took back still asked for what was done in its turn. */
const isMessage = ({ kind, rewound }: SessionEvent): boolean => kind === 'human' || (kind === 'command' && !!rewound);

const QUOTED = 200;
/** A line can hide that one of its programs failed, and so can a pipe, unless the output says so. */
const HIDES_FAILURE = /\|\||2> ?\/dev\/null/;
const MISUSE = /not found|unknown (?:flag|option|(?:sub)?command)|unrecognized|missing script|^usage:/im;

/** One time that a guard would have stopped an agent. */
export interface Match extends Example {
  /** The call ran, and is known to have succeeded. */
  worked: boolean;
  /** The start of what the person had last said. */
  prompt?: string;
  /** A guard did stop it. */
  guarded?: true;
}

/** What one session shows of a rule. */
interface Trial {
  rule: Rule;
  matches: Match[];
  /** Why it could not be tried to the end. */
  fault?: ReinsError;
}

/** A copy of another session's event still tells what came before, but does not count again. */
type Replayed = Located<SessionEvent> & { copied: boolean };

function quoteOf({ kind }: Rule, { subject, path }: Breach, { action, text }: ToolEvent): string {
  if (kind === 'forbid-text') return `${path}: ${subject}`;
  const isOwnLine = (kind === 'deny-command' || kind === 'protect-path') && action === 'shell' && text.length <= QUOTED;
  return isOwnLine ? text : subject;
}

/** Allowing a call in a dialog allows what the call shows, and not what was left undone before it. */
const isProhibition = (rule: Rule): boolean => !rule.kind.startsWith('require') && !('without' in rule);

/** Puts one session to the rules, as the hooks would have. */
class Replay {
  readonly #onCalls: Trial[];
  readonly #onEndings: Trial[];
  readonly #owner: Session;
  readonly #timeline: Timeline;
  readonly #requests = new UserRequests();
  #prompt: string | undefined;
  /** The replies that end the turn, if nothing follows them. */
  #closing: Located<AssistantEvent>[] = [];

  constructor(trials: Trial[], owner: Session, events: Replayed[], site: Site) {
    const judge = trials.some(({ rule }) => rule.kind === 'verify-claims') ? new SuccessJudge() : undefined;
    this.#onCalls = trials.filter(({ rule }) => !isAboutEnding(rule));
    this.#onEndings = trials.filter(({ rule }) => isAboutEnding(rule));
    this.#owner = owner;
    this.#timeline = new Timeline(events, site, judge);
  }

  push(event: Replayed): void {
    if (event.kind === 'assistant') {
      if (!event.subagent) this.#reply(event, event.copied);
      return;
    }
    if (startsTurn(event)) this.endTurn();
    else if (event.kind !== 'compaction' && !event.subagent) this.#closing = [];
    if (event.kind === 'human' || event.kind === 'command') this.#prompt = detached(brief(event.text, QUOTED / 2));
    if (event.kind === 'command' && event.text.startsWith('/')) this.#requests.slashCommand(event.text);
    else if (isMessage(event)) this.#requests.message(event.text);
    if (event.kind !== 'tool') {
      this.#timeline.push(event);
      return;
    }
    const attempt = this.#timeline.attemptOf(event);
    if (!event.copied) this.#call(event, attempt);
    this.#timeline.push(event, attempt);
  }

  endTurn(): void {
    const closing = this.#closing.splice(0);
    const last = closing.at(-1);
    if (!last || !this.#onEndings.length) return;
    const refused = closing.some(({ stopBlocked }) => stopBlocked);
    const guarded = closing.some(({ stopBlocked }) => stopBlocked?.reason.includes('reins guard G-')) || undefined;
    const ending = this.#timeline.ending(
      closing.map(({ text }) => text),
      last.time,
    );
    this.#judge(this.#onEndings, ending, last, (rule, breach) => ({
      quote: breach.subject,
      ...(refused ? { stance: 'refused' } : this.#stanceOn(rule, breach)),
      worked: false,
      guarded,
    }));
  }

  #reply(event: Located<AssistantEvent>, copied: boolean): void {
    this.#requests.reply(event.text);
    if (!copied) this.#closing.push(event);
    if (event.stopBlocked) this.endTurn();
  }

  #call(event: Located<ToolEvent>, attempt: Attempt): void {
    const { outcome, approved, text, output = '', guarded } = event;
    // The client itself turns down an edit that does not apply, and asks no hook about it.
    if (outcome === 'failed' && event.action === 'edit') return;
    this.#judge(this.#onCalls, attempt, event, (rule, breach) => ({
      quote: quoteOf(rule, breach, event),
      ...(outcome === 'denied' ? { stance: 'refused' } : this.#stanceOn(rule, breach, approved)),
      worked: outcome === 'ok' && !HIDES_FAILURE.test(text) && !MISUSE.test(output),
      guarded,
    }));
  }

  #judge(
    trials: Trial[],
    attempt: Attempt,
    { file, line, time }: Located<SessionEvent>,
    describe: (rule: Rule, breach: Breach) => Pick<Match, 'quote' | 'stance' | 'words' | 'worked' | 'guarded'>,
  ): void {
    const { id: session, project, ended } = this.#owner;
    for (const trial of trials) {
      try {
        const [breach] = trial.fault ? [] : breachesOf(trial.rule, attempt, this.#timeline.deeds);
        if (!breach) continue;
        const { quote, words, ...rest } = describe(trial.rule, breach);
        const said = { quote: detached(shown(quote, QUOTED)), words: words && detached(words), prompt: this.#prompt };
        trial.matches.push({ session, project: project.name, file, line, time: time || ended, ...said, ...rest });
      } catch (error) {
        if (!(error instanceof ReinsError)) throw error;
        trial.fault = error;
      }
    }
  }

  #stanceOn(rule: Rule, breach: Breach, approved = false): Pick<Match, 'stance' | 'words'> {
    const topic = topicOf(rule, breach);
    const request = topic && this.#requests.about(topic, rule);
    return request ?? { stance: approved && isProhibition(rule) ? 'approved' : 'unasked' };
  }
}

async function replayedEvents({ sources }: Session): Promise<Replayed[]> {
  const events: Replayed[] = [];
  for (const source of sources) {
    const { file, copied } = source;
    let at = 0;
    await readSource(source, (event) => events.push(Object.assign(event, { file, copied: at++ < copied })), true);
  }
  return events;
}

/** Puts a session and its subagents to the rules. The results are in the order of the rules. */
export async function replaySession(
  { owner, subagents }: { owner: Session; subagents: Session[] },
  rules: Rule[],
  place: Place,
  facts?: ReturnType<typeof factsOf>,
): Promise<Trial[]> {
  const delegated: Replayed[][] = [];
  for (const subagent of subagents) delegated.push(await replayedEvents(subagent));
  const events = await interleaved(await replayedEvents(owner), delegated.flat());
  const trials = rules.map((rule): Trial => ({ rule, matches: [] }));
  const replay = new Replay(trials, owner, events, pastSite(owner.project, owner.top, place, facts));
  for (const event of events) replay.push(event);
  replay.endTurn();
  return trials;
}
