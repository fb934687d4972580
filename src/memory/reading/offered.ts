import * as v from 'valibot';
import { lineNumber, listOf, trimmed } from '../../agent/handed-in.ts';
import { redact } from '../../base/redact.ts';
import { brief, clip, escapeRegExp, oneLine } from '../../base/text.ts';
import type { SessionEvent } from '../../clients/events.ts';
import { OFFERED_GUARD, REQUESTED_GUARD } from '../../guards/offered.ts';
import { eventsOf, type Located } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import { aroundKeeping } from '../../language/asks/keeping.ts';
import { isUnrelated } from '../../language/claims/related.ts';
import { comparable, SHORTEST_QUOTE } from '../../language/quotes.ts';
import type { Claim } from '../../notes/precedents.ts';
import type { Evidence } from '../../notes/proposals.ts';
import { spokenPart } from '../detect/spoken.ts';
import { keptToProjects } from '../lessons/lessons.ts';

const CLAIM_CHARACTERS = 500;
const SHORTEST_PREFIX = 4;
/** How far from a quote its subject may be named. */
const NEARBY_CHARACTERS = 240;
const UNRELATED =
  'its quotes are about something else; quote where the person asks for this, and keep their words for it';

/** A claim as an agent hands it in. It has no count, because reins does the counting. */
export const OFFERED = v.object(
  {
    text: v.pipe(trimmed, v.nonEmpty('must not be empty')),
    guard: OFFERED_GUARD,
    evidence: listOf(
      v.object({ session: trimmed, line: lineNumber, quote: trimmed }, 'must be {"session", "line", "quote"}'),
    ),
  },
  'must be an object',
);
export type Offered = v.InferOutput<typeof OFFERED>;

/** The same with nothing forgiven, which is what clients' structured output needs. */
export const REQUESTED_CLAIM = v.strictObject({
  text: v.string(),
  guard: REQUESTED_GUARD,
  evidence: v.array(v.strictObject({ session: v.string(), line: v.number(), quote: v.string() })),
});

export const CLAIMS_GUIDE = 'skills/dream/references/claims.md';

export interface Refusal {
  text: string;
  problems: string[];
}

export const refusalOf = (text: string, problems: string[]): Refusal => ({
  text: clip(redact(text), CLAIM_CHARACTERS),
  problems,
});

export const describeRefusal = ({ text, problems }: Refusal): string => `"${brief(text, 80)}": ${problems.join('; ')}`;

/** A client puts the name of an agent or a file in quotation marks when the person picks it. */
const MENTION = /@"([^"\n]{1,200})"/g;

/** Most of it must be the person's own: a rule can have a name in quotation marks or a command in it. */
function isSpoken(message: string, quote: string): boolean {
  const spoken = spokenPart(message.replace(MENTION, '@ $1 '));
  const pattern = quote
    .split(' ')
    .map((word) => escapeRegExp(word).replace(/['"]/g, '.'))
    .join('\\s+');
  const places = [...message.matchAll(new RegExp(pattern, 'g'))];
  if (!places.length) return comparable(spoken).includes(quote);
  const letters = (text: string): number => text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  return places.some(({ index, 0: found }) => letters(spoken.slice(index, index + found.length)) * 3 >= letters(found));
}

/** A quote with the words around it, and the end of the reply that it answers: "yes, always" names no subject. */
function surroundings(quote: string, message: SessionEvent, before: SessionEvent | undefined): string {
  const text = comparable(message.text);
  const at = text.indexOf(quote);
  const reply = before?.kind === 'assistant' ? before.text.slice(-NEARBY_CHARACTERS) : '';
  return `${reply}\n${text.slice(Math.max(0, at - NEARBY_CHARACTERS), at + quote.length + NEARBY_CHARACTERS)}`;
}

/** A message or a command of the person's, or a reply that they saw. */
const isTalk = ({ kind, subagent, text }: SessionEvent): boolean =>
  kind === 'human' || (kind === 'command' && text.startsWith('/')) || (kind === 'assistant' && !subagent);

interface Found {
  evidence: Evidence;
  /** Null if it only points at its subject, as "add this to CLAUDE.md" does. */
  said: string | null;
}

/** Checks claims against the transcripts. One false quote refuses its claim, and so does having none on its subject. */
export class Verifier {
  readonly #sessions: Session[];
  readonly #messages = new Map<Session, Located<SessionEvent>[]>();

  constructor(sessions: Session[]) {
    this.#sessions = sessions;
  }

  async verify(offered: Offered[]): Promise<{ claims: Claim[]; refused: Refusal[] }> {
    const claims: Claim[] = [];
    const refused: Refusal[] = [];
    for (const claim of offered) {
      const body = oneLine(redact(claim.text));
      const checked: (Found | string)[] = [];
      for (const citation of claim.evidence) checked.push(await this.#check(citation));
      const found = checked.filter((result) => typeof result !== 'string');
      const problems = [
        ...(checked.length ? [] : ['it quotes nobody']),
        ...(body.length > CLAIM_CHARACTERS ? [`it is longer than ${CLAIM_CHARACTERS} characters`] : []),
        ...checked.filter((result) => typeof result === 'string'),
      ];
      if (!problems.length && found.every(({ said }) => said !== null && isUnrelated(body, said)))
        problems.push(UNRELATED);
      const evidence = found.map((one) => one.evidence);
      if (problems.length) refused.push(refusalOf(body, problems));
      else claims.push(...keptToProjects({ kind: 'preference', source: 'agent', body, evidence, rule: claim.guard }));
    }
    return { claims, refused };
  }

  /** The session with this id, or the only one whose id starts so. Otherwise, what is wrong. */
  sessionNamed(id: string): Session | string {
    const exact = this.#sessions.find((one) => one.id === id);
    const [session, other] = this.#sessions.filter((one) => id.length >= SHORTEST_PREFIX && one.id.startsWith(id));
    return exact ?? (session && !other ? session : `"${brief(redact(id), 40)}" does not name one session`);
  }

  async #check({ session: id, line, quote: given }: Offered['evidence'][number]): Promise<Found | string> {
    const session = this.sessionNamed(id);
    if (typeof session === 'string') return session;
    if (session.automated) return `nobody was talking in session ${session.id}: it ran on a script's prompt`;
    const messages = this.#messages.get(session) ?? (await eventsOf(session, isTalk));
    this.#messages.set(session, messages);

    const quote = comparable(redact(given));
    const holders = messages.filter(({ kind, text }) => kind !== 'assistant' && comparable(text).includes(quote));
    const message = holders.find((holder) => holder.line === line);
    const shown = `"${brief(quote, 80)}"`;
    if (!message)
      return holders[0]
        ? `${shown} is not at line ${line}, but at line ${holders[0].line}`
        : `the person did not say ${shown} at line ${line}`;
    if (quote.length < SHORTEST_QUOTE && comparable(message.text) !== quote)
      return `${shown} is too short to prove anything; quote at least ${SHORTEST_QUOTE} characters`;
    if (!isSpoken(message.text, quote.slice(0, CLAIM_CHARACTERS)))
      return `${shown} is text that the person quoted or pasted, not their own words`;
    const { file, time } = message;
    const place = { session: session.id, project: session.project.name, file, line };
    return {
      evidence: { ...place, time: time || session.ended, quote: clip(quote, CLAIM_CHARACTERS) },
      said: aroundKeeping(message.text)?.points
        ? null
        : surroundings(quote, message, messages[messages.indexOf(message) - 1]),
    };
  }
}
