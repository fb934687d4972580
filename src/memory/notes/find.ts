import { resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { brief, plural } from '../../base/text.ts';
import type { ClientName } from '../../clients/names.ts';
import { projectAt } from '../../git/project.ts';
import { activeGuards, loadGuards } from '../../guards/load.ts';
import { ruleOf } from '../../guards/staging.ts';
import { parseNote } from '../../notes/format.ts';
import { readMemory } from '../../notes/memory.ts';
import { allPrivateNotes, isExpired, isShared, type Note, notesFor, sharedNotes } from '../../notes/notes.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { guardId } from '../../rules/rule.ts';

const SHORTEST_PART = 4;

/** A note as commands report it. */
export interface NoteView extends Pick<Note, 'path' | 'name' | 'body' | 'project' | 'kind'> {
  store: 'private' | 'project';
  expires: string | null;
  expired: boolean;
  /** The clients that get it when a session starts here. Absent for another project's note. */
  toldTo?: ClientName[];
}

export function viewOf(note: Note, now: number): NoteView {
  const { path, name, body, project, kind, target, fields } = note;
  const store = isShared(target) ? 'project' : 'private';
  return { path, name, body, project, kind, store, expires: fields.expires || null, expired: isExpired(note, now) };
}

/** Of other projects' shared notes, reins knows those in the checkouts that it has written one to. */
export function notesInScope(context: Context, proposals: Proposal[], allProjects: boolean): Note[] {
  const here = projectAt(context.cwd, context.env);
  if (!allProjects) return notesFor(context, here);
  const roots = new Map<string, string | null>();
  for (const { decision } of proposals)
    if (decision?.note?.root && decision.note.project) roots.set(decision.note.project, decision.note.root);
  roots.set(here.name, here.root);
  return [...allPrivateNotes(context), ...[...roots].flatMap(([name, root]) => sharedNotes(context, { name, root }))];
}

/** The ids of the guards in force here, by the name of the note that each was drawn from. */
export function guardsByNote(context: Context): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { id, text } of activeGuards(loadGuards(context, projectAt(context.cwd, context.env), context.now()))) {
    const { enforces } = parseNote(text).fields;
    if (enforces) found.set(enforces, [...(found.get(enforces) ?? []), id]);
  }
  return found;
}

/** The note that a path, a file name, a part of one, or the id of a proposal or a guard names. This project's come first. */
export async function findNote(context: Context, given: string): Promise<Note> {
  const { proposals } = await readMemory(context);
  const written = proposals.find(({ id }) => id === given)?.decision?.note?.target;
  const isExactly = ({ path, target, name }: Note): boolean =>
    path === resolve(context.cwd, given) || [given, written].includes(target) || [given, `${given}.md`].includes(name);
  const isGuard = (note: Note): boolean => {
    const rule = ruleOf(note);
    return rule !== undefined && guardId(rule) === given;
  };
  const isLiveGuard = (note: Note): boolean => isGuard(note) && !isExpired(note, context.now());
  const isPartly = ({ name }: Note): boolean => given.length >= SHORTEST_PART && name.includes(given);
  const scopes = [false, true].map((allProjects) => notesInScope(context, proposals, allProjects));
  const [match, ...others] =
    [isExactly, isLiveGuard, isGuard, isPartly]
      .flatMap((fits) => scopes.map((notes) => notes.filter(fits)))
      .find((found) => found.length) ?? [];
  const list = 'reins memory list --all-projects';
  if (!match) throw failed('unknown_note', `There is no note "${brief(given, 80)}".`, list);
  if (!others.length) return match;
  const paths = [match, ...others].slice(0, 5).map(({ path }) => `\n- ${path}`);
  throw failed('ambiguous_note', `"${given}" fits ${plural(others.length + 1, 'note')}:${paths.join('')}`, list);
}
