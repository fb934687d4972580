import { basename, join } from 'node:path';
import { encodingFault } from '../base/encoding.ts';
import { failed, messageOf } from '../base/errors.ts';
import { listFolder, MIB, readText } from '../base/files.ts';
import { dataHome, type Place } from '../base/locations.ts';
import { redact } from '../base/redact.ts';
import { recordNames } from '../git/identity.ts';
import type { Project } from '../git/project.ts';
import { isDisabled, ruleIn } from '../rules/fields.ts';
import { describeRule } from '../rules/rule.ts';
import { type NoteParts, parseNote } from './format.ts';

export const NOTE_BYTES = MIB;
export const GLOBAL_FOLDER = 'memory/global';
const PROJECTS_FOLDER = 'memory/projects';
/** From the top of a checkout. Every other target is from the private records' folder. */
export const SHARED_FOLDER = 'reins/memory';
/** Over the shared notes, in an instruction file. */
export const SHARED_HEADING = '## Shared notes';
/** File systems allow 255 bytes. */
const FOLDER_NAME_BYTES = 240;

const BODY_CHARACTERS = 8000;

/** Where a note is, or will be. */
export interface NoteAddress {
  target: string;
  /** The checkout that holds a shared note. */
  root: string | null;
  /** Null when it applies everywhere. */
  project: string | null;
}

export interface Note extends NoteAddress, NoteParts {
  path: string;
  name: string;
  kind: 'preference' | 'failure' | 'guard';
  /** The whole file, before redaction. */
  text: string;
}

export const isShared = (target: string): boolean => target.startsWith(SHARED_FOLDER);

export const pathOf = (place: Place, { target, root }: Pick<NoteAddress, 'target' | 'root'>): string =>
  join(root && isShared(target) ? root : dataHome(place), target);

function kindOf({ fields }: NoteParts, name: string): Note['kind'] {
  if ('guard' in fields) return 'guard';
  return (fields.kind ?? name).startsWith('failure') ? 'failure' : 'preference';
}

/** A project's folder spells its name, so that a hook finds it with no look-up and a person can tell whose it is. */
export function privateFolder(project: string | null): string {
  if (project === null) return GLOBAL_FOLDER;
  const escaped = project
    .replace(/[%+\\:\p{Cc}]|^\./gu, (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`)
    .replaceAll('/', '+');
  const name = [...escaped].slice(-FOLDER_NAME_BYTES);
  while (Buffer.byteLength(name.join('')) > FOLDER_NAME_BYTES) name.shift();
  return `${PROJECTS_FOLDER}/${name.join('')}`;
}

export const projectOfFolder = (name: string): string =>
  name.replaceAll('+', '/').replace(/%([0-9a-f]{2})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

function readNote(place: Place, address: NoteAddress): Note | null {
  const path = pathOf(place, address);
  const name = basename(path);
  let text: string | null = '';
  let fault: string | null = null;
  try {
    text = readText(path, NOTE_BYTES);
  } catch (error) {
    fault = messageOf(error).replace(path, 'it').replace(/\.$/, '');
  }
  if (text === null) return null;
  const parts = parseNote(redact(text));
  fault ??= encodingFault(text)?.replace(/\.$/, '') ?? parts.fault;
  return { ...address, ...parts, fault, path, name, text, kind: kindOf(parts, name) };
}

function notesIn(place: Place, folder: NoteAddress): Note[] {
  return listFolder(pathOf(place, folder))
    .filter((entry) => /^[^.].*\.md$/i.test(entry.name) && (folder.root ? entry.isFile() : !entry.isDirectory()))
    .map(({ name }) => name)
    .sort()
    .flatMap((name) => readNote(place, { ...folder, target: `${folder.target}/${name}` }) ?? []);
}

const privateNotes = (place: Place, project: string | null): Note[] =>
  notesIn(place, { target: privateFolder(project), root: null, project });

/** A repository comes from other people, so a link in it is not followed. */
export const sharedNotes = (place: Place, { name, root }: Project): Note[] =>
  root ? notesIn(place, { target: SHARED_FOLDER, root, project: name }) : [];

export function allPrivateNotes(place: Place): Note[] {
  const folders = listFolder(join(dataHome(place), PROJECTS_FOLDER)).filter((entry) => !entry.isFile());
  return [
    ...privateNotes(place, null),
    ...folders.flatMap(({ name }) =>
      notesIn(place, { target: `${PROJECTS_FOLDER}/${name}`, root: null, project: projectOfFolder(name) }),
    ),
  ];
}

/** The project's own notes first. Expired and unreadable ones are among them. */
export const notesFor = (place: Place, project: Project): Note[] => [
  ...recordNames(place, project).flatMap((name) =>
    notesIn(place, { target: privateFolder(name), root: null, project: project.name }),
  ),
  ...sharedNotes(place, project),
  ...privateNotes(place, null),
];

export const isExpired = ({ fields }: Note, now: number): boolean => Date.parse(fields.expires ?? '') <= now;

export const isLive = (note: Note, now: number): boolean => Boolean(note.body) && !note.fault && !isExpired(note, now);

/**
 * Those of one project's notes that an agent should follow. A project's note can stand in for a global one, and a guard
 * is left out if another note has its words, or an instruction file. The words of an expired note do not come back with
 * its guard.
 */
export function inForce(notes: Note[], now: number): Note[] {
  const live = notes.filter((note) => isLive(note, now));
  const overridden = new Set(live.flatMap(({ fields }) => fields.overrides ?? []));
  const standing = live.filter(
    ({ project, name, fields }) => project !== null || !(overridden.has(name) || overridden.has(fields.enforces ?? '')),
  );
  const said = new Set(standing.flatMap(({ kind, name, body }) => (kind === 'guard' ? [] : [name, body])));
  for (const note of notes) if (isExpired(note, now)) said.add(note.name);
  return standing.filter(
    ({ kind, fields, body }) =>
      kind !== 'guard' || (!fields.written && !said.has(fields.enforces ?? body) && !said.has(body) && said.add(body)),
  );
}

/** What an agent is told of a note. A reason such as "Ask first." means nothing without its rule, as a preference does. */
export function wordsOf({ body, fields }: Note): string {
  const read = fields.enforces || isDisabled(fields) ? null : ruleIn(fields);
  return read && 'rule' in read ? `${body} (Guard: ${redact(describeRule(read.rule))}.)` : body;
}

/** Words that a person or an agent gave for a note, fit to store. */
export function noteBody(given: string): string {
  if (given.length > BODY_CHARACTERS) throw failed('too_large', 'A note can have at most 8,000 characters.');
  const body = redact(given).trim();
  if (!body) throw failed('empty_note', 'A note cannot be empty.');
  return body;
}

export const noteWarnings = (notes: Note[]): string[] =>
  notes.flatMap(({ path, fault }) => (fault ? `The note ${path} is not used: ${fault}.` : []));
