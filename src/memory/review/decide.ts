import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { maskIdentity, redact } from '../../base/redact.ts';
import { brief, shellWord } from '../../base/text.ts';
import { callingAgents } from '../../clients/registry.ts';
import { findCheckout } from '../../git/git.ts';
import { projectAt } from '../../git/project.ts';
import { enabledText } from '../../guards/load.ts';
import { formatNote, parseNote, withField } from '../../notes/format.ts';
import { type Change, type Memory, revisionName } from '../../notes/memory.ts';
import {
  GLOBAL_FOLDER,
  isExpired,
  isShared,
  type NoteAddress,
  noteBody,
  notesFor,
  pathOf,
  privateFolder,
  SHARED_FOLDER,
} from '../../notes/notes.ts';
import { ABSENT, type Decision, hashOf, isGuardOf, type Proposal, wordingOf } from '../../notes/proposals.ts';
import { isOriginal, ruleFields } from '../../rules/fields.ts';
import { ruleFault } from '../../rules/validity.ts';
import { baselineOf } from '../efficacy/verdict.ts';
import type { Tally } from '../tallies.ts';

// Each function plans one decision against the store as it is now, and throws if it cannot be made.

export interface Acceptance {
  store?: 'private' | 'project';
  /** For every project, wherever it was said. */
  global?: boolean;
  /** For the project in hand alone, though it was proposed for all. */
  thisProject?: boolean;
  /** The person's own wording. */
  body?: string;
  /** The kept counts, which a failure's rate before is taken from. */
  tallies: Tally[];
}

const decisionNow = (context: Context): Decision => ({
  at: new Date(context.now()).toISOString(),
  relayedBy: callingAgents(context.env)[0]?.client ?? null,
});

export function requirePending({ id, status, shelved }: Proposal): void {
  if (status === 'withdrawn' && shelved) return;
  if (status === 'withdrawn')
    throw refused('withdrawn', `Proposal ${id} has made way for a later one.`, 'reins review list --all-projects');
  if (status !== 'pending')
    throw refused('already_decided', `Proposal ${id} is already ${status}.`, `reins review show ${id}`);
}

export function requireDecided({ id, decision }: Proposal): Decision {
  if (decision) return decision;
  throw refused('not_decided', `Proposal ${id} has not been accepted or rejected.`, `reins review show ${id}`);
}

/** The checkout in hand if it is the proposal's project, and otherwise the one that history knows. */
function checkoutFor({ id, project, root }: Proposal, context: Context): NoteAddress & { root: string } {
  const here = projectAt(context.cwd, context.env);
  const mine = project === here.name || (project === null && findCheckout(context.cwd));
  const chosen = mine ? here.root : root;
  if (chosen && existsSync(chosen)) return { target: SHARED_FOLDER, root: chosen, project: project ?? here.name };
  throw refused(
    'no_checkout',
    `Proposal ${id} can be shared only from a checkout of ${project ?? 'a project'}. Run this there.`,
  );
}

function addressOf(proposal: Proposal, { store, global, thisProject }: Acceptance, context: Context): NoteAddress {
  const { id, targetPath, baseHash, project } = proposal;
  const shared = isShared(targetPath);
  const narrows = thisProject && project === null;
  const moves = (store && shared !== (store === 'project')) || (global && project !== null) || narrows;
  if (moves && baseHash !== ABSENT)
    throw refused(
      'fixed_target',
      `Proposal ${id} changes a note that exists, so it stays where that note is.`,
      `reins review show ${id}`,
    );
  if (store === 'project' && !shared && proposal.replaces)
    throw refused(
      'fixed_target',
      `Proposal ${id} is an exception to a global note of yours. A shared note cannot switch that off, so this one stays private.`,
      `reins review show ${id}`,
    );
  const name = posix.basename(targetPath);
  if (shared || store === 'project') return { ...checkoutFor(proposal, context), target: `${SHARED_FOLDER}/${name}` };
  if (narrows) {
    const here = projectAt(context.cwd, context.env).name;
    return { target: `${privateFolder(here)}/${name}`, root: null, project: here };
  }
  return global
    ? { target: `${GLOBAL_FOLDER}/${name}`, root: null, project: null }
    : { target: targetPath, root: null, project };
}

/** Whether everyone who gets the guard, wherever they get it, has its line too. */
function holdsAt({ written }: Proposal, { target, project }: NoteAddress): boolean {
  const isPersonal = /^[~/]/.test(written?.file ?? '');
  if (isShared(target)) return !isPersonal && !written?.file.includes('.local.');
  return isPersonal === (project === null);
}

function hasGuard({ target, root, project }: NoteAddress, context: Context): boolean {
  const notes = project === null ? [] : notesFor(context, { name: project, root });
  return notes.some((note) => note.fields.enforces === posix.basename(target) && !isExpired(note, context.now()));
}

/** A shared note is deleted, unless it has a guard, which would then be told in its place. */
function expiredText(note: NoteAddress, before: string | null, context: Context): string | null {
  if (isShared(note.target) && !hasGuard(note, context)) return null;
  return withField(redact(before ?? ''), 'expires', new Date(context.now()).toISOString());
}

/** A shared note is compiled into instruction files as it stands, so it names nobody's home. Only a guard's has front matter. */
function textOf(
  proposal: Proposal,
  note: NoteAddress,
  before: string | null,
  body: string,
  context: Context,
): string | null {
  const { action, kind, id, replaces, rule, enforces } = proposal;
  if (action === 'expire') return expiredText(note, before, context);
  const now = new Date(context.now()).toISOString();
  const written = holdsAt(proposal, note) ? proposal.written : undefined;
  const origin = { enforces: enforces && posix.basename(enforces), written: written?.file, 'written-id': written?.id };
  const guard = rule && { ...ruleFields(rule), ...origin };
  const format = rule && (written || !isOriginal(rule)) ? 2 : 1;
  if (isShared(note.target)) {
    const words = maskIdentity(body, context.home);
    return guard ? formatNote({ kind, created: now, ...guard }, words, format) : `${words}\n`;
  }
  const overrides = replaces && replaces.target !== note.target ? posix.basename(replaces.target) : undefined;
  return formatNote({ kind, created: now, proposal: id, overrides, ...guard }, body, format);
}

export function accepting(memory: Memory, proposal: Proposal, how: Acceptance, context: Context): Change {
  requirePending(proposal);
  // An import may bring anything.
  const fault = proposal.kind === 'guard' && (proposal.rule ? ruleFault(proposal.rule) : 'it has no rule');
  if (fault)
    throw failed(
      'bad_guard',
      `Proposal ${proposal.id} cannot be enforced: ${fault}.`,
      `reins review reject ${proposal.id}`,
    );
  const note = addressOf(proposal, how, context);
  const before = memory.textAt(note);
  if (hashOf(before) !== proposal.baseHash) {
    const ifThere = proposal.baseHash === ABSENT ? 'been created' : 'changed';
    const fate = before === null ? 'been deleted' : ifThere;
    throw refused(
      'conflict',
      `${pathOf(context, note)} has ${fate} since proposal ${proposal.id} was made, and is left as it is.`,
      // A dream stages it again over the note as it is now. Rejecting would keep it away for good.
      proposal.source === 'dream' ? 'reins dream' : `reins review show ${proposal.id}`,
    );
  }
  const body = how.body === undefined ? wordingOf(proposal) : noteBody(how.body);
  const after = textOf(proposal, note, before, body, context);
  const decision: Decision = {
    ...decisionNow(context),
    note: { ...note, hash: hashOf(after), revision: before === null ? null : revisionName(before) },
    baseline: proposal.signature && baselineOf(how.tallies, proposal.signature, note.project),
  };
  const wording = body === proposal.body ? undefined : body;
  return { note, before, after, record: { ...proposal, wording, status: 'accepted', shelved: undefined, decision } };
}

export function rejecting(proposal: Proposal, reason: string | undefined, context: Context): Proposal {
  requirePending(proposal);
  const decision = { ...decisionNow(context), reason: (reason && brief(redact(reason), 1000)) || undefined };
  return { ...proposal, status: 'rejected', shelved: undefined, decision };
}

/** Whoever rejects a preference does not want it enforced either. */
export const shelving = (proposals: Proposal[], rejected: Proposal[]): Proposal[] =>
  proposals
    .filter((one) => one.status === 'pending' && !rejected.some(({ id }) => id === one.id))
    .filter((guard) => rejected.some((one) => isGuardOf(guard, one)))
    .map((guard) => ({ ...guard, status: 'withdrawn', shelved: true }));

/** The accepted expiry that has since retired this acceptance's note. */
export function expiryOf({ action, decision }: Proposal, proposals: Proposal[]): Proposal | undefined {
  const written = action !== 'expire' && decision?.note;
  if (!written) return undefined;
  return proposals.find(
    (one) =>
      one.action === 'expire' &&
      one.decision?.note?.target === written.target &&
      one.decision.note.project === written.project &&
      one.decision.at >= decision.at,
  );
}

/** What a proposal is once its decision is taken back. */
function statusAfterUndo({ body, action, source, status }: Proposal): Proposal['status'] {
  // Of a rejection that was forgotten, nothing is left to review.
  if (!body) return 'withdrawn';
  // Whoever asked for an expiry and takes it back has no question left.
  return action === 'expire' && source === 'manual' && status === 'accepted' ? 'withdrawn' : 'pending';
}

/** An earlier release kept the person's wording only in the note. */
function wordingKept({ action, body, wording }: Proposal, text: string | null): string | undefined {
  const noted = action === 'expire' || text === null ? body : parseNote(text).body;
  return wording ?? (noted === body ? undefined : noted);
}

/** Puts a decided proposal back in the queue, and its note back as it was. */
export function undo(memory: Memory, proposal: Proposal, context: Context): void {
  const { id } = proposal;
  const { note } = requireDecided(proposal);
  const record: Proposal = { ...proposal, status: statusAfterUndo(proposal), decision: undefined };
  if (!note) {
    const guards = memory.proposals.filter((guard) => guard.shelved && isGuardOf(guard, proposal));
    memory.record([record, ...guards.map((guard): Proposal => ({ ...guard, status: 'pending', shelved: undefined }))]);
    return;
  }
  const before = memory.textAt(note);
  const after = note.revision === null ? null : readText(memory.revisionPath(note.revision));
  // Disabling a guard is no edit of the person's, so nothing is lost with it.
  const isAsWritten = before !== null && [before, enabledText(before)].map(hashOf).includes(note.hash);
  const expiry = isAsWritten ? undefined : expiryOf(proposal, memory.proposals);
  if (expiry)
    throw refused(
      'conflict',
      `The note of proposal ${id} has expired since. Undo that first.`,
      `reins review undo ${expiry.id}`,
    );
  if (before !== null && !isAsWritten)
    throw refused(
      'conflict',
      `The note has changed since proposal ${id} was accepted, and is left as it is. You can still expire it.`,
      `reins memory expire ${shellWord(pathOf(context, note))}`,
    );
  if (note.revision && after === null)
    throw refused('no_revision', `The earlier text of the note is no longer at ${memory.revisionPath(note.revision)}.`);
  const waiting = { ...record, wording: wordingKept(proposal, before), baseHash: hashOf(after) };
  memory.commit([{ note, before, after, record: waiting }]);
}
