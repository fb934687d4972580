import { brief } from '../../base/text.ts';
import type { Located } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import { subjectsOf } from '../../language/asks/subjects.ts';
import { NEGATION } from '../../language/directives.ts';
import { asInstruction } from '../../language/preferences/wording.ts';
import type { Claim } from '../../notes/precedents.ts';
import type { Evidence, Proposal } from '../../notes/proposals.ts';
import type { Statement } from '../digested.ts';
import { groupBy } from '../dream/claims.ts';
import { evidenceAt, type Said } from '../remarks.ts';
import { orderGuardFor } from './order-guards.ts';
import { pointedClaims } from './pointed.ts';
import { type Repeated, repeatedRequests } from './requests.ts';
import { statedClaims } from './stated.ts';

/** An order alone would be taken for a task. Some, such as filing an issue, the agent should only offer. */
const STANDING = 'Do or offer this whenever it applies, without waiting to be asked.';
/** A source file, or a path through folders. */
const NAMES_CODE =
  /\b[\w-]+\/[\w.-]+\/|\b[\w-]+\/[\w-]+\.\w{1,5}\b|\b[\w-]+\.(?:[cm]?[jt]sx?|go|py|rs|rb|java|kt|swift|sql)\b(?<!(?:node|next|vue)\.js)/i;

const placeOf = ({ session, line }: Pick<Evidence, 'session' | 'line'>): string => `${session}:${line}`;

export function noteFor({ kind, request }: Repeated): string {
  if (kind === 'chore') return request;
  return kind === 'ban' ? asInstruction(request) : `${asInstruction(request)} ${STANDING}`;
}

export const evidenceFor = ({ asked }: Repeated): Evidence[] =>
  asked.map(({ said, sentence }) => evidenceAt(said, brief(sentence, 400)));

/** Each project's own: what goes with a change in one need not in another. */
export const requestsByProject = (remarks: Said[]): Repeated[] =>
  groupBy(remarks, ({ session }) => session.project.name).flatMap(repeatedRequests);

/** The barest wording changes as history grows, and a proposal must not come back under each. */
function earlierWording(evidence: Evidence[], proposals: Proposal[]): string | undefined {
  const places = new Set(evidence.map(placeOf));
  return proposals.findLast(({ kind, status, evidence: theirs }) => {
    const common = theirs.filter((one) => places.has(placeOf(one))).length;
    return kind === 'preference' && status !== 'withdrawn' && common >= 2 && common * 2 > theirs.length;
  })?.body;
}

function repeatedClaim(repeated: Repeated, proposals: Proposal[]): Claim {
  const evidence = evidenceFor(repeated);
  const body = (!repeated.chore && earlierWording(evidence, proposals)) || noteFor(repeated);
  const project = evidence[0]?.project;
  return { kind: 'preference', source: 'dream', body, evidence, project, rule: orderGuardFor(repeated) };
}

/** The stated rule that already says what is asked for. */
function ruleBehind({ kind, request, asked }: Repeated, stated: Claim[]): Claim | undefined {
  if (kind === 'chore') return undefined;
  const subjects = subjectsOf(request);
  return stated.find(({ body, evidence }) => {
    const own = subjectsOf(body);
    const isHere = evidence.some(({ project }) => project === asked[0]?.said.session.project.name);
    return isHere && NEGATION.test(body) === (kind === 'ban') && subjects.every((subject) => own.includes(subject));
  });
}

/** A claim about code stays with each project where it was made, however many those are. */
export function keptToProjects(claim: Claim): Claim[] {
  if (claim.project !== undefined || !NAMES_CODE.test(claim.body)) return [claim];
  const byProject = groupBy(claim.evidence, ({ project }) => project);
  return byProject.map((evidence) => ({ ...claim, evidence, project: evidence[0]?.project }));
}

/** All that code can tell the person wants: what they stated, what they pointed at, and what they keep asking for. */
export function lessonClaims(
  statements: [Session, Located<Statement>[]][],
  remarks: Said[],
  proposals: Proposal[],
): Claim[] {
  const stated = statedClaims(statements);
  const taken = new Set(stated.flatMap(({ evidence }) => evidence.map(placeOf)));
  const isTaken = ({ session, line }: Said): boolean => taken.has(placeOf({ session: session.id, line }));
  const rules = [...stated, ...pointedClaims(remarks, isTaken)];
  const repeats: Claim[] = [];
  for (const repeated of requestsByProject(remarks.filter((said) => !isTaken(said)))) {
    const rule = ruleBehind(repeated, rules);
    if (rule) rule.evidence.push(...evidenceFor(repeated));
    else repeats.push(repeatedClaim(repeated, proposals));
  }
  return [...rules.flatMap(keptToProjects), ...repeats];
}
