import { contradicts, nearClaim, sameClaim } from '../language/claims/compare.ts';
import type { Rule } from '../rules/rule.ts';
import { inForce, isLive, type Note } from './notes.ts';
import { type Evidence, type Proposal, type Signature, sameFailure, settledFor } from './proposals.ts';

/** Something that might be worth a note. */
export interface Claim {
  kind: 'preference' | 'failure';
  body: string;
  source: Proposal['source'];
  evidence: Evidence[];
  signature?: Signature;
  /** A guard that would enforce it. */
  rule?: Rule;
  /** Where it should apply, if that is not for the evidence to say. */
  project?: string | null;
  root?: string | null;
}

const overlaps = (a: Evidence, b: Evidence): boolean =>
  a.session === b.session && a.line === b.line && (a.quote.includes(b.quote) || b.quote.includes(a.quote));

/** A claim that cites a few of the many messages behind a proposal may well draw a narrower lesson from them. */
const SHARE_QUOTED = 1 / 4;

/** An agent words a claim differently every time, but the words that it quotes stay the same. */
function quotesTheSame(claim: Omit<Claim, 'kind'>, proposal: Proposal): boolean {
  // One sentence may hold two lessons, so the quotes only count once the person has decided.
  if (claim.source !== 'agent' || proposal.status === 'pending') return false;
  const quoted = proposal.evidence.filter((other) => claim.evidence.some((one) => overlaps(one, other))).length;
  const isMuch = proposal.source === 'agent' || quoted >= proposal.evidence.length * SHARE_QUOTED;
  return quoted > 0 && isMuch && !contradicts(claim.body, proposal.body);
}

type Worded = Pick<Proposal, 'kind' | 'body' | 'source' | 'evidence'>;

/** Whether an agent has put into its own words all that code found. */
export const rewords = (byAgent: Worded, byCode: Worded): boolean =>
  byAgent.source === 'agent' &&
  byCode.source === 'dream' &&
  byCode.kind === 'preference' &&
  byCode.evidence.length > 0 &&
  byCode.evidence.every((other) => byAgent.evidence.some((one) => overlaps(one, other))) &&
  !sameClaim(byAgent.body, byCode.body) &&
  !contradicts(byAgent.body, byCode.body);

export function isAbout(claim: Omit<Claim, 'kind'>, proposal: Proposal, alike = sameClaim): boolean {
  if (claim.signature && proposal.signature) return sameFailure(claim.signature.key, proposal.signature.key);
  return (
    !claim.signature && !proposal.signature && (alike(claim.body, proposal.body) || quotesTheSame(claim, proposal))
  );
}

const newest = (evidence: Evidence[]): number => evidence.reduce((most, { time }) => Math.max(most, time), 0);

/** When the person last said it, or else proposed it. */
export const lastSaid = ({ evidence, createdAt }: Proposal): number => newest(evidence) || Date.parse(createdAt);

/** The latest acceptance that wrote this note, which may since have been renamed. */
export const acceptanceOf = (note: Note, proposals: Proposal[]): Proposal | undefined =>
  proposals.findLast(({ id, decision, kind }) => kind !== 'expiry' && decision?.note && id === note.fields.proposal) ??
  proposals.findLast(
    ({ kind, decision }) =>
      kind !== 'expiry' && decision?.note?.target === note.target && decision.note.project === note.project,
  );

/** When the person last said what a note says; 0 if nothing tells, as a file's own time does not. */
export function notedAt(note: Note, proposals: Proposal[]): number {
  const accepted = acceptanceOf(note, proposals);
  return accepted ? lastSaid(accepted) : Date.parse(note.fields.created ?? '') || 0;
}

/** A note that a person wrote may hold a rule on each line. */
const rulesOf = ({ body }: Note): string[] => [body, ...(body.includes('\n') ? body.split(/\n+/) : [])];

/** What the person has already decided or written down. */
export class Precedents {
  readonly #proposals: Proposal[];
  readonly #rejected: Proposal[];
  readonly #accepted: Proposal[];
  readonly #notes: Note[];
  readonly #now: number;

  constructor(proposals: Proposal[], notes: Note[], now: number) {
    const claims = proposals.filter(({ kind }) => kind === 'preference' || kind === 'failure');
    this.#rejected = claims.filter(({ status }) => status === 'rejected');
    this.#accepted = claims.filter(({ status }) => status === 'accepted');
    this.#proposals = proposals;
    this.#notes = notes;
    this.#now = now;
  }

  /** A rejection holds in its own project, and for any claim that reaches into it. */
  rejected(claim: Claim, meaning: string, projects: (string | null)[]): Proposal | undefined {
    return this.#rejected.find(
      (proposal) =>
        (proposal.project === null || projects.includes(proposal.project) || projects.includes(null)) &&
        (proposal.body ? isAbout(claim, proposal, nearClaim) : proposal.meaning === meaning),
    );
  }

  /** A note has it, or once had: what the person has since edited, expired or deleted stays that way. */
  settled(claim: Claim, project: string | null): boolean {
    const reaches = (scope: string | null): boolean => scope === null || scope === project;
    // Whoever proposes a note by hand means it, whatever became of it before.
    const notes = this.#notes.filter((note) => claim.source !== 'manual' || isLive(note, this.#now));
    if (notes.some((note) => reaches(note.project) && rulesOf(note).some((rule) => sameClaim(rule, claim.body))))
      return true;
    const said = newest(claim.evidence.filter((evidence) => evidence.project === project));
    return (
      claim.source !== 'manual' &&
      this.#accepted.some(
        (proposal) => reaches(settledFor(proposal)) && isAbout(claim, proposal) && said <= this.#supersededAt(proposal),
      )
    );
  }

  /** The note of exactly this scope that cannot be followed along with the claim. A list of rules is not replaced. */
  contradicted(claim: Claim, project: string | null): Note | undefined {
    if (claim.kind !== 'preference') return undefined;
    const notes = this.#notes.filter((note) => note.project === project && note.kind !== 'failure');
    return inForce(notes, this.#now)
      .sort((a, b) => Number(a.kind === 'guard') - Number(b.kind === 'guard'))
      .find(({ body }) => !body.includes('\n') && contradicts(body, claim.body));
  }

  /** The note that it contradicts is the person's later word, as accepted or as said again in one of `others`. */
  overtaken(claim: Claim, project: string | null, others: Claim[]): boolean {
    const note = this.contradicted(claim, project) ?? this.contradicted(claim, null);
    if (!note || !claim.evidence.length) return false;
    const there = (evidence: Evidence[]): Evidence[] =>
      evidence.filter((one) => project === null || one.project === project);
    const repeats = others.flatMap(({ body, evidence }) => (sameClaim(body, note.body) ? there(evidence) : []));
    return newest(there(claim.evidence)) < Math.max(notedAt(note, this.#proposals), newest(repeats));
  }

  exists(target: string): boolean {
    return this.#notes.some((note) => note.target === target);
  }

  /** When the person last said otherwise, if that took this proposal's place. Saying it again after that revives it. */
  #supersededAt({ id, decision }: Proposal): number {
    const successors = this.#accepted.filter(
      (other) =>
        other.id !== id &&
        other.replaces !== undefined &&
        other.replaces.target === decision?.note?.target &&
        (other.decision?.at ?? '') >= decision.at,
    );
    const times = successors.map(lastSaid);
    return times.length ? Math.max(...times) : Infinity;
  }
}
