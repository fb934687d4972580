import { encodingFault } from '../../base/encoding.ts';
import type { Place } from '../../base/locations.ts';
import type { Project } from '../../base/project.ts';
import { parseNote } from '../note-format.ts';
import { isShared, type Note, notesFor } from '../notes.ts';
import { guardId, type Rule, ruleIn } from './rule.ts';
import { ruleFault } from './validity.ts';

/** A note's file, unread. A `Note` is one. */
export type NoteText = Pick<Note, 'path' | 'target' | 'root' | 'project' | 'text'>;

export interface Guard extends NoteText {
  id: string;
  rule: Rule;
  /** The note's text, not redacted. */
  reason: string;
  /** `shared` is in the repository. The others are private. */
  scope: 'project' | 'shared' | 'global';
  /** `overridden`: a note of the project stands in for this global one. */
  state: 'active' | 'disabled' | 'expired' | 'overridden';
}

/** A note that was meant to hold a guard, and cannot be enforced. */
export interface GuardProblem {
  path: string;
  /** A clause, such as "its pattern is empty". */
  fault: string;
}

export interface Guards {
  /** In every state. One rule may be in several notes, under one id. */
  guards: Guard[];
  problems: GuardProblem[];
}

const MEANS_GUARD = /^guard[ \t\u00a0]*:/m;

/** The guards among one project's notes. */
export function guardsIn(notes: (NoteText & { fault?: string | null })[], now: number): Guards {
  const found: Guards = { guards: [], problems: [] };
  const overridden = new Set<string | undefined>();
  for (const { path, target, root, project, text, fault: unread } of notes) {
    // A file that cannot be read may hold a guard, as far as anyone knows.
    if (!text && unread && /guard/i.test(target)) found.problems.push({ path, fault: unread });
    if (!text.includes('guard') && !text.includes('overrides')) continue;
    const { fields, body, fault: misread } = parseNote(text);
    const expired = fields.expires !== undefined && Date.parse(fields.expires) <= now;
    if (body && !misread && !expired) overridden.add(fields.overrides);
    const read = misread ? MEANS_GUARD.test(text) && { fault: misread } : ruleIn(fields);
    if (!read) continue;
    const fault = 'rule' in read ? (encodingFault(text)?.replace(/\.$/, '') ?? ruleFault(read.rule)) : read.fault;
    if (fault && !expired) found.problems.push({ path, fault });
    if (fault || !('rule' in read)) continue;
    const { rule } = read;
    const scope = isShared(target) ? 'shared' : project === null ? 'global' : 'project';
    const disabled = fields.disabled && !/^(?:false|no)$/i.test(fields.disabled);
    const state = expired ? 'expired' : disabled ? 'disabled' : 'active';
    found.guards.push({ id: guardId(rule), rule, reason: body, scope, state, path, target, root, project, text });
  }
  for (const guard of found.guards) {
    const name = guard.target.slice(guard.target.lastIndexOf('/') + 1);
    if (guard.scope === 'global' && guard.state === 'active' && overridden.has(name)) guard.state = 'overridden';
  }
  return found;
}

/** A project's private guards, its shared ones and the global ones, in that order. */
export const loadGuards = (place: Place, project: Project, now: number): Guards =>
  guardsIn(notesFor(place, project), now);

/** Those that are enforced, each rule once. */
export function activeGuards({ guards }: Pick<Guards, 'guards'>): Guard[] {
  const seen = new Set<string>();
  return guards.filter(({ id, state }) => state === 'active' && !seen.has(id) && seen.add(id));
}
