import { encodingFault } from '../base/encoding.ts';
import { messageOf } from '../base/errors.ts';
import { listFolder, readText } from '../base/files.ts';
import { frontMatterOf } from '../base/front-matter.ts';
import type { Place } from '../base/locations.ts';
import { findCheckout, mainCheckout } from '../git/git.ts';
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
function misplacement({ target, text }: NoteText): string | null {
  if (!GUARD_LINE.test(text) || frontMatterOf(text)) return null;
  if (/^\s*(?:```|~~~)/.test(text))
    return 'it is wrapped in a Markdown fence. Delete the fence, so that it starts with ---';
  const isMeant = /^\s*[\w-]+:.*\n\s*[\w-]+:/.test(text) || /(?:^|\/)guard[^/]*$/i.test(target);
  return isMeant ? 'its fields must be at the top of the file, between two lines of ---' : null;
}

/** Null for a plain note. */
function readRule(note: NoteText, { fields, fault: misread }: NoteParts): Reading | null {
  const fault = misread ?? misplacement(note);
  if (!fault) return ruleIn(fields);
  return MEANS_GUARD.test(note.text) ? { fault } : null;
}

/** The guards among one project's notes. */
export function guardsIn(notes: Unchecked[], now: number): Guards {
  const found: Guards = { guards: [], problems: [] };
  const overridden = new Set<string>();
  /** The note whose preference a guard enforces. */
  const origins = new Map<string, string>();
  for (const { path, target, root, project, text, fault: unread } of notes) {
    // A file that cannot be read may hold a guard, as far as anyone knows.
    if (!text && unread && /guard/i.test(target)) found.problems.push({ path, fault: unread });
    if (!MEANS_GUARD.test(text) && !text.includes('\noverrides')) continue;
    const parts = parseNote(text);
    const { fields, body, fault: misread } = parts;
    const expired = fields.expires !== undefined && Date.parse(fields.expires) <= now;
    if (fields.overrides && body && !misread && !expired) overridden.add(fields.overrides);
    const read = readRule({ path, target, root, project, text }, parts);
    if (!read) continue;
    const fault = 'rule' in read ? (encodingFault(text)?.replace(/\.$/, '') ?? formFault(read.rule)) : read.fault;
    if (fault && !expired) found.problems.push({ path, fault });
    if (fault || !('rule' in read)) continue;
    const { rule } = read;
    if (fields.enforces) origins.set(path, fields.enforces);
    const scope = isShared(target) ? 'shared' : project === null ? 'global' : 'project';
    const state = expired ? 'expired' : isDisabled(fields) ? 'disabled' : 'active';
    const written = fields.written ? { file: fields.written, id: fields['written-id'] ?? '' } : undefined;
    found.guards.push({
      id: guardId(rule),
      rule,
      reason: body,
      written,
      scope,
      state,
      path,
      target,
      root,
      project,
      text,
    });
  }
  for (const guard of found.guards) {
    const name = guard.target.slice(guard.target.lastIndexOf('/') + 1);
    const excepted = overridden.has(name) || overridden.has(origins.get(guard.path) ?? '');
    if (guard.scope === 'global' && guard.state === 'active' && excepted) guard.state = 'overridden';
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
    textsIn(place, { target: privateFolder(name), root: null, project: name });
  return guardsIn([...privately(project.name), ...sharedTexts(place, project), ...privately(null)], now);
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
