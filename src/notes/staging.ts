import { posix } from 'node:path';
import type { Context } from '../base/context.ts';
import { shortHash } from '../base/hash.ts';
import { maskIdentity } from '../base/redact.ts';
import { projectAt } from '../git/project.ts';
import type { Survey } from '../history/window.ts';
import { gistOf } from '../language/claims/compare.ts';
import { type Memory, withMemory } from './memory.ts';
import { allPrivateNotes, type Note, privateFolder, sharedNotes } from './notes.ts';
import { type Claim, isAbout, Precedents, rewords } from './precedents.ts';
import { ABSENT, type Evidence, hashOf, isGuardOf, newProposal, type Proposal, strongestFirst } from './proposals.ts';

const MOST_EVIDENCE = 500;
/** The project of a session that does not say where it ran. */
const UNKNOWN_PROJECT = 'unknown';

/** What a decision to stage goes by. */
export interface Store {
  proposals: Proposal[];
  notes: Note[];
}

export interface Staged {
  /** New in the queue, strongest first. */
  staged: Proposal[];
  /** Already in the queue. They now have the latest evidence. */
  waiting: Proposal[];
  /** How many sightings were new, and joined another's proposal instead of making their own. */
  merged: number;
  /** Left out because the person rejected them, because a note has them, or by `maxProposals`. */
  suppressed: { rejected: number; known: number; overLimit: number };
  /** What became of the proposals before this run, in every project. */
  earlier: Proposal[];
  /** As this run left it. */
  store: Store;
  warnings: string[];
}

export const meaningOf = ({ body, signature }: Pick<Claim, 'body' | 'signature'>): string =>
  signature?.key ?? shortHash(gistOf(body).key, 16);

/** A note's first words, for its file's name. */
export function slugOf(body: string): string {
  const words =
    maskIdentity(body, '')
      .toLowerCase()
      .replaceAll("'", '')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.slice(0, 5).join('-')].slice(0, 40).join('').replace(/-$/, '');
}

/** A name that says what the note is about, and that the same claim always gets. */
function noteName(claim: Pick<Claim, 'kind' | 'body' | 'signature'>): string {
  const hash = shortHash(claim.signature?.key ?? claim.body, 6);
  return `${claim.kind === 'failure' ? 'failure' : 'pref'}-${slugOf(claim.body)}-${hash}.md`;
}

/** The one project of the evidence, or null for several. */
export function scopeOf(evidence: Pick<Evidence, 'project'>[]): string | null {
  const [first = UNKNOWN_PROJECT, second] = new Set(
    evidence.map(({ project }) => project).filter((name) => name !== UNKNOWN_PROJECT),
  );
  return second === undefined ? first : null;
}

/** Newest first, and each place once. A prompt that a hook caught has no line, and gives way to the transcript's. */
function united(evidence: Evidence[]): Evidence[] {
  const read = new Set(evidence.flatMap(({ session, line }) => (line ? session : [])));
  const kept = evidence.filter(({ session, line }) => line || !read.has(session));
  const places = new Map(kept.map((item) => [`${item.session}:${item.line}`, item]));
  return [...places.values()]
    .sort((a, b) => b.time - a.time || (a.session < b.session ? -1 : Number(a.session > b.session)) || b.line - a.line)
    .slice(0, MOST_EVIDENCE);
}

const detailOf = ({ signature }: Pick<Claim, 'signature'>): number =>
  Number(Boolean(signature?.commands.length)) + Number(Boolean(signature?.remedied));

/** A proposal for the queue, and the waiting ones that it stands for. */
interface Entry {
  proposal: Proposal;
  twins: Proposal[];
}

class Planner {
  readonly entries: Entry[] = [];
  readonly suppressed = { rejected: 0, known: 0, overLimit: 0 };
  readonly #precedents: Precedents;
  readonly #survey: Survey;
  readonly #now: number;
  readonly #byAgent: Proposal[];
  readonly #guards: Proposal[];
  #pending: Proposal[];

  constructor(proposals: Proposal[], notes: Note[], survey: Survey, now: number) {
    this.#precedents = new Precedents(proposals, notes, now);
    this.#pending = proposals.filter(({ status, kind }) => status === 'pending' && /preference|failure/.test(kind));
    const standing = proposals.filter(({ status }) => status !== 'withdrawn');
    this.#byAgent = standing.filter(({ kind, source }) => kind === 'preference' && source === 'agent');
    this.#guards = standing.filter(({ kind }) => kind === 'guard');
    this.#survey = survey;
    this.#now = now;
  }

  add(claim: Claim, all: Claim[]): void {
    if (this.#wasReworded(claim)) return;
    const asked = claim.project !== undefined;
    const projects = asked ? [claim.project ?? null] : [...new Set(claim.evidence.map(({ project }) => project))];
    if (this.#precedents.rejected(claim, meaningOf(claim), projects)) {
      this.suppressed.rejected++;
      return;
    }
    const open = projects.filter(
      (project) => !this.#precedents.settled(claim, project) && !this.#precedents.overtaken(claim, project, all),
    );
    if (!open.length) this.suppressed.known++;
    const from = (names: (string | null)[]): Evidence[] => claim.evidence.filter((one) => names.includes(one.project));

    // A project's own note is superseded by what was said in that project.
    const contested = open.filter((project) => project && this.#precedents.contradicted(claim, project));
    for (const project of contested) this.#enter({ ...claim, evidence: from([project]), project });
    const rest = open.filter((project) => !contested.includes(project));
    if (rest.length) this.#enter(asked ? claim : { ...claim, evidence: from(rest) });
  }

  #wasReworded(claim: Claim): boolean {
    return this.#byAgent.some((one) => rewords(one, claim)) && !this.#pending.some((one) => isAbout(claim, one));
  }

  /** The waiting proposals whose place an agent's claim takes. One with a guard was plain enough as it is. */
  #rewordedBy(claim: Claim, project: string | null): Proposal[] {
    const isOpen = (one: Proposal): boolean => !one.wording && !this.#guards.some((guard) => isGuardOf(guard, one));
    return this.#pending.filter((one) => one.project === project && rewords(claim, one) && isOpen(one));
  }

  #enter(claim: Claim): void {
    const said = claim.project === undefined ? scopeOf(claim.evidence) : claim.project;
    // The same claim waiting in another project shows that it was said in several. It does not spread to where
    // it was rejected, though.
    const spreads = claim.project === undefined && !this.#precedents.rejected(claim, meaningOf(claim), [null]);
    const joins = ({ project, action, evidence }: Proposal): boolean =>
      project === said || (spreads && action === 'create' && evidence.length > 0);
    const covers = ({ project }: Proposal): boolean => project === null && !this.#precedents.contradicted(claim, said);
    const same = this.#pending.filter((one) => isAbout(claim, one) && (joins(one) || covers(one)));
    const twins = [...same, ...this.#rewordedBy(claim, said)];
    const project = twins.every((twin) => twin.project === said) ? said : null;
    const evidence = united([...twins.flatMap((twin) => twin.evidence), ...claim.evidence]);
    const counted = { evidence, prevalence: this.#survey.prevalence(project, evidence) };

    // What is waiting keeps its words, unless history has since shown more: the command, or a remedy.
    const worded = same.find((twin) => detailOf(twin) >= detailOf(claim)) ?? claim;
    const old = this.#precedents.contradicted(claim, project) ?? this.#precedents.contradicted(claim, null);
    const kept = twins.find(
      (twin) =>
        twin.project === project &&
        twin.body === worded.body &&
        twin.replaces?.target === old?.target &&
        (twin.baseHash === ABSENT || twin.baseHash === hashOf(old?.text ?? null)),
    );
    const draft = kept ?? this.#draft({ ...claim, body: worded.body, signature: worded.signature }, project, old);
    if (!kept && draft.baseHash === ABSENT && this.#precedents.exists(draft.targetPath)) {
      this.suppressed.known++;
      return;
    }
    const proposal = { ...draft, ...counted };
    const absorbed = this.entries.filter((entry) => twins.includes(entry.proposal));
    for (const entry of absorbed) this.entries.splice(this.entries.indexOf(entry), 1);
    const stored = twins.filter((twin) => !absorbed.some((entry) => entry.proposal === twin));
    this.entries.push({ proposal, twins: [...stored, ...absorbed.flatMap((entry) => entry.twins)] });
    this.#pending = [...this.#pending.filter((one) => !twins.includes(one)), proposal];
  }

  #draft(claim: Claim, project: string | null, old: Note | undefined): Proposal {
    const { kind, body, source, signature } = claim;
    // One project's word does not rewrite a global note: it gets a note of its own, which stands in for that one.
    const rewritten = old?.project === project ? old : undefined;
    return newProposal(
      {
        kind,
        action: old ? 'supersede' : 'create',
        targetPath: rewritten?.target ?? posix.join(privateFolder(project), noteName(claim)),
        baseHash: hashOf(rewritten?.text ?? null),
        body,
        meaning: meaningOf(claim),
        project,
        root: rewritten?.root ?? claim.root ?? (project && this.#survey.rootOf(project)),
        source,
        prevalence: { k: 0, n: 0 },
        evidence: [],
        signature,
        replaces: old && { target: old.target, body: old.body },
      },
      this.#now,
    );
  }
}

function notesAround(context: Context, claims: Claim[], survey: Survey): Note[] {
  const here = projectAt(context.cwd, context.env);
  const names = new Set(claims.flatMap(({ evidence }) => evidence.map(({ project }) => project)));
  const others = [...names].filter((name) => name !== here.name).map((name) => ({ name, root: survey.rootOf(name) }));
  return [...allPrivateNotes(context), ...[here, ...others].flatMap((project) => sharedNotes(context, project))];
}

function mergedInto({ proposal, twins }: Entry): number {
  const before = twins.length ? united(twins.flatMap(({ evidence }) => evidence)).length : 1;
  return Math.max(0, proposal.evidence.length - before);
}

function save(memory: Memory, entries: Entry[]): void {
  const changed = entries.flatMap(({ proposal, twins }): Proposal[] => [
    ...(twins.some((twin) => JSON.stringify(twin) === JSON.stringify(proposal)) ? [] : [proposal]),
    ...twins.filter(({ id }) => id !== proposal.id).map((twin): Proposal => ({ ...twin, status: 'withdrawn' })),
  ]);
  memory.record(changed);
  if (changed.length) memory.compact();
}

/** Files proposals for the claims that are new, and gives those that are waiting their new evidence. No note changes. */
export function stage(context: Context, claims: Claim[], survey: Survey, maxProposals = Infinity): Promise<Staged> {
  return withMemory(context, (memory) => {
    const earlier = memory.proposals;
    const notes = notesAround(context, claims, survey);
    const planner = new Planner(earlier, notes, survey, context.now());
    for (const claim of claims) planner.add(claim, claims);

    // Those already waiting take up the limit too, so that a second run adds nothing.
    const ranked = planner.entries.toSorted((a, b) => strongestFirst(a.proposal, b.proposal));
    const entries = ranked.filter(({ twins }, rank) => rank < maxProposals || twins.length > 0);
    save(memory, entries);
    const isWaiting = ({ proposal, twins }: Entry): boolean => twins.some(({ id }) => id === proposal.id);
    return {
      staged: entries.filter((entry) => !isWaiting(entry)).map(({ proposal }) => proposal),
      waiting: entries.filter(isWaiting).map(({ proposal }) => proposal),
      merged: entries.reduce((sum, entry) => sum + mergedInto(entry), 0),
      suppressed: { ...planner.suppressed, overLimit: ranked.length - entries.length },
      earlier,
      store: { proposals: memory.proposals, notes },
      warnings: memory.warnings,
    };
  });
}
