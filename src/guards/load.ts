import { encodingFault } from '../base/encoding.ts';
import { messageOf } from '../base/errors.ts';
import { listFolder, readText } from '../base/files.ts';
import { frontMatterOf } from '../base/front-matter.ts';
import type { Place } from '../base/locations.ts';
import { findCheckout, mainCheckout } from '../git/git.ts';
import { recordNames } from '../git/identity.ts';
import type { Project } from '../git/project.ts';
import { type NoteParts, parseNote } from '../notes/format.ts';
import {
  isShared,
  NOTE_BYTES,
  type Note,
  type NoteAddress,
  pathOf,
  privateFolder,
  SHARED_FOLDER,
} from '../notes/notes.ts';
import { isDisabled, type Reading, ruleIn } from '../rules/fields.ts';
import { guardId, KIND_NAMES, type Rule } from '../rules/rule.ts';
import { formFault } from '../rules/validity.ts';

/** A note's file, unread. A `Note` is one. */
export type NoteText = Pick<Note, 'path' | 'target' | 'root' | 'project' | 'text'>;

/** `fault` says why it could not be read. */
type Unchecked = NoteText & { fault?: string | null };

export interface Guard extends NoteText {
  id: string;
  rule: Rule;
  /** The note's text, not redacted. */
  reason: string;
  /** The line of an instruction file that it enforces: that file, and the id of the line's words. */
  written?: { file: string; id: string };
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

const ANY_KIND = `(?:${KIND_NAMES.join('|')})`;
/** A line such as `guard: …`, `deny-command: …` or `gaurd: deny-command`. */
const MEANS_GUARD = new RegExp(
  `^[ \\t]*(?:(?:guard|${ANY_KIND})[ \\t\\u00a0]*:|\\w+: *["']?${ANY_KIND}["']? *$)`,
  'im',
);
const GUARD_LINE = new RegExp(`^[ \\t]*guard[ \\t\\u00a0]*:.{1,3}${ANY_KIND}`, 'im');

/** Why a note's guard is not where it would be read. A note in prose may show a guard as an example. */
function misplacement({ target, text }: Pick<NoteText, 'target' | 'text'>): string | null {
  if (!GUARD_LINE.test(text) || frontMatterOf(text)) return null;
  if (/^\s*(?:```|~~~)/.test(text))
    return 'it is wrapped in a Markdown fence. Delete the fence, so that it starts with ---';
  const isMeant = /^\s*[\w-]+:.*\n\s*[\w-]+:/.test(text) || /(?:^|\/)guard[^/]*$/i.test(target);
  return isMeant ? 'its fields must be at the top of the file, between two lines of ---' : null;
}

/** Null for a plain note. */
function readRule({ text, target, fault: unread }: Unchecked, { fields, fault: misread }: NoteParts): Reading | null {
  // A file that cannot be read may hold a guard, as far as anyone knows.
  if (!text) return unread && /guard/i.test(target) ? { fault: unread } : null;
  if (!MEANS_GUARD.test(text)) return null;
  const misplaced = misread ?? misplacement({ text, target });
  const read = misplaced ? { fault: misplaced } : ruleIn(fields);
  if (!read || 'fault' in read) return read;
  const fault = encodingFault(text)?.replace(/\.$/, '') ?? formFault(read.rule);
  return fault ? { fault } : read;
}

function scopeOf({ target, project }: NoteText): Guard['scope'] {
  if (isShared(target)) return 'shared';
  return project === null ? 'global' : 'project';
}

/** The guards among one project's notes. */
export function guardsIn(notes: Unchecked[], now: number): Guards {
  const parsed = notes.map((note) => ({ note, parts: parseNote(note.text) }));
  const hasExpired = ({ fields }: NoteParts): boolean => Date.parse(fields.expires ?? '') <= now;
  const overridden = parsed.flatMap(({ parts }) =>
    parts.body && !parts.fault && !hasExpired(parts) ? (parts.fields.overrides ?? []) : [],
  );

  function stateOf(note: NoteText, parts: NoteParts): Guard['state'] {
    if (hasExpired(parts)) return 'expired';
    if (isDisabled(parts.fields)) return 'disabled';
    // An exception names the guard's own note, or that of the preference which it enforces.
    const names = [note.target.replace(/.*\//, ''), parts.fields.enforces];
    return scopeOf(note) === 'global' && overridden.some((name) => names.includes(name)) ? 'overridden' : 'active';
  }

  const found: Guards = { guards: [], problems: [] };
  for (const { note, parts } of parsed) {
    const { path, target, root, project, text } = note;
    const read = readRule(note, parts);
    if (read && 'fault' in read && !hasExpired(parts)) found.problems.push({ path, fault: read.fault });
    if (!read || 'fault' in read) continue;
    const { written: file, 'written-id': id = '' } = parts.fields;
    const about = { reason: parts.body, written: file ? { file, id } : undefined, scope: scopeOf(note) };
    const place = { path, target, root, project, text };
    found.guards.push({ id: guardId(read.rule), rule: read.rule, ...about, state: stateOf(note, parts), ...place });
  }
  return found;
}

/** The same files as `notesFor` reads, but not parsed or redacted. What cannot be read does not hide the rest. */
function textsIn(place: Place, folder: NoteAddress, skipped = new Set<string>()): Unchecked[] {
  const top = pathOf(place, folder);
  const { root, project } = folder;
  const faultOf = (error: unknown, path: string): string => messageOf(error).replace(path, 'it').replace(/\.$/, '');
  try {
    return listFolder(top).flatMap((entry): Unchecked | [] => {
      const path = `${top}/${entry.name}`;
      const target = `${folder.target}/${entry.name}`;
      const isNote = /^[^.].*\.md$/i.test(entry.name) && (root ? entry.isFile() : !entry.isDirectory());
      if (!isNote || skipped.has(target)) return [];
      try {
        return { path, target, root, project, text: readText(path, NOTE_BYTES) ?? '' };
      } catch (error) {
        return { path, target, root, project, text: '', fault: faultOf(error, path) };
      }
    });
  } catch (error) {
    return [{ path: top, target: `${folder.target}/guards`, root, project, text: '', fault: faultOf(error, top) }];
  }
}

/** A worktree may be older than a shared guard, so those that only the main checkout has count too. */
function sharedTexts(place: Place, { name, root }: Project): Unchecked[] {
  if (!root) return [];
  const own = textsIn(place, { target: SHARED_FOLDER, root, project: name });
  const checkout = findCheckout(root);
  const main = checkout ? mainCheckout(checkout) : root;
  if (main === root) return own;
  const known = new Set(own.map(({ target }) => target));
  return [...own, ...textsIn(place, { target: SHARED_FOLDER, root: main, project: name }, known)];
}

/** A project's private guards, its shared ones and the global ones, in that order. */
export function loadGuards(place: Place, project: Project, now: number): Guards {
  const privately = (name: string | null): Unchecked[] =>
    textsIn(place, { target: privateFolder(name), root: null, project: name && project.name });
  const own = recordNames(place, project).flatMap(privately);
  return guardsIn([...own, ...sharedTexts(place, project), ...privately(null)], now);
}

/** A note's text without what `guard disable` added. */
export function enabledText(text: string): string {
  const front = frontMatterOf(text);
  return front ? front.head.replace(/^disabled(?:-via)?[ \t]*:.*\n/gm, '') + front.body : text;
}

/** Those that are enforced, each rule once. */
export function activeGuards({ guards }: Pick<Guards, 'guards'>): Guard[] {
  const seen = new Set<string>();
  return guards.filter(({ id, state }) => state === 'active' && !seen.has(id) && seen.add(id));
}
