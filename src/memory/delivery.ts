import type { Context } from '../base/context.ts';
import { brief } from '../base/text.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import { findCheckout } from '../git/git.ts';
import { projectAt } from '../git/project.ts';
import { startHooks } from '../guards/lapses.ts';
import { type CompiledNote, compiledNotes, lettersOf } from '../notes/compiled.ts';
import { entryOf, hookText, privateInForce, sharedInForce } from '../notes/context.ts';
import { isExpired, isShared, type Note, notesFor, wordsOf } from '../notes/notes.ts';

// What agents are told here. It is read from what a client itself reads: the hook's text, and the instruction files as
// they are on the disk. Whatever says that an agent gets a note, or does not, asks this file.

/** Why no agent gets a note. `command` mends that, and is null where it is as the person meant. */
interface Obstacle {
  why: string;
  command: string | null;
}

export interface Delivery {
  toldTo: ClientName[];
  /** Null if some agent gets it. */
  notTold: Obstacle | null;
}

export interface Deliveries {
  /** All that apply here, the project's own first. */
  notes: (Note & Delivery & { due: boolean })[];
  /** What instruction files still say, though no note does. */
  leftovers: CompiledNote[];
}

/** Something to tell the person about delivery, with the command that mends it. */
export interface Remark {
  text: string;
  command: string | null;
}

/** Why a note is not meant to be told. */
function whyNotDue(note: Note, now: number): string {
  const { fault, fields, kind, body } = note;
  if (fault) return fault;
  if (isExpired(note, now)) return 'it has expired';
  if (!body) return 'it is empty';
  if (fields.written) return `it enforces a line of ${fields.written}`;
  return kind === 'guard' ? 'its words are those of another note' : 'another note stands in for it';
}

async function compiledHere(context: Context, root: string | null): Promise<CompiledNote[]> {
  if (!root) return [];
  const { files } = await (await import('../instructions/files.ts')).instructionFiles(root, context);
  return files.filter(({ personal, folder }) => !personal && !folder).flatMap(compiledNotes);
}

export async function deliveriesHere(context: Context): Promise<Deliveries> {
  const now = context.now();
  const project = projectAt(context.cwd, context.env);
  const all = notesFor(context, project);
  const due = new Set([...privateInForce(all, now), ...sharedInForce(all, now)]);
  const compiled = await compiledHere(context, project.root);
  const { installed, running } = await startHooks(context);
  const hookTexts = new Map<ClientName, string>();
  for (const client of running)
    hookTexts.set(client, hookText(all, now, (await CLIENTS[client].loadDialect()).contextLimit));
  const readers = new Map<string, ClientName[]>();
  for (const { words, clients } of compiled)
    readers.set(lettersOf(words), [...(readers.get(lettersOf(words)) ?? []), ...clients]);
  const setUp = findCheckout(context.cwd) ? 'reins setup' : 'reins setup --user';

  function recipients(note: Note): ClientName[] {
    if (!isShared(note.target))
      return running.filter((client) => hookTexts.get(client)?.includes(`\n${entryOf(note)}\n`));
    const found = readers.get(lettersOf(wordsOf(note))) ?? [];
    return CLIENT_NAMES.filter((client) => found.includes(client));
  }

  function obstacleTo(note: Note): Obstacle {
    if (!due.has(note)) return { why: whyNotDue(note, now), command: null };
    if (isShared(note.target))
      return {
        why: 'the instruction files have not been compiled',
        command: installed.length ? 'reins refresh' : setUp,
      };
    if (!installed.length) return { why: 'no agent has a hook from reins', command: setUp };
    if (!running.length) return { why: 'no agent runs the hook from reins', command: 'reins doctor' };
    return { why: 'there is no room left at the start of a session', command: 'reins memory expire --help' };
  }

  const notes = all.map((note) => {
    const toldTo = due.has(note) ? recipients(note) : [];
    return { ...note, due: due.has(note), toldTo, notTold: toldTo.length ? null : obstacleTo(note) };
  });
  const backed = new Set([...due].filter(({ target }) => isShared(target)).map((note) => lettersOf(wordsOf(note))));
  return { notes, leftovers: compiled.filter(({ words }) => !backed.has(lettersOf(words))) };
}

const leftoverRemark = ({ file, words }: CompiledNote): Remark => ({
  text: `${file} still tells agents: "${brief(words, 200)}"`,
  command: 'reins refresh',
});

/** Where what agents get is not what the notes say. With `paths`, only of those notes. */
export function shortfalls({ notes, leftovers }: Deliveries, paths?: string[]): Remark[] {
  const held = notes.filter(({ path, notTold }) => notTold?.command && (!paths || paths.includes(path)));
  const remarks = [...new Set(held.map(({ notTold }) => notTold?.why))].map((why): Remark => {
    const alike = held.filter(({ notTold }) => notTold?.why === why);
    const only = paths?.length === 1 ? 'It' : alike[0]?.name;
    const subject = alike.length === 1 ? `${only} reaches` : `${alike.length} notes reach`;
    return { text: `${subject} no agent yet: ${why}.`, command: alike[0]?.notTold?.command ?? null };
  });
  return [...remarks, ...leftovers.map(leftoverRemark)];
}

/** Where agents still get words that the person has just taken away. */
export function echoes({ notes }: Deliveries, bodies: string[]): Remark[] {
  return notes
    .filter(({ body, toldTo }) => toldTo.length && bodies.includes(body))
    .map(({ name }) => ({ text: `Agents still get these words from ${name}.`, command: null }));
}
