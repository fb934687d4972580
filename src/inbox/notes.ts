import type { Context } from '../base/context.ts';
import { projectAt } from '../git/project.ts';
import { type Delivery, deliveriesHere, type Remark, shortfalls } from '../memory/delivery.ts';
import { type Efficacy, measureEfficacy } from '../memory/index.ts';
import { guardsByNote } from '../memory/notes/find.ts';
import { isExpired, isShared, type Note, notesFor, noteWarnings, wordsOf } from '../notes/notes.ts';
import { hashOf } from '../notes/proposals.ts';
import { describeRule } from '../rules/rule.ts';

type NoteScore = Efficacy['notes'][number];

export type Score = Pick<NoteScore, 'verdict' | 'before' | 'after' | 'advice' | 'acceptedAt'>;

export interface FailingNote extends Score, Pick<Note, 'path' | 'name' | 'body'> {
  /** It holds a guard, which the mistake got past. */
  guard: boolean;
  /** The guard's rule in plain words. Its `body` may be the same as that of the note it was drawn from. */
  description?: string;
}

export interface ListedNote extends Pick<Note, 'path' | 'name' | 'body' | 'kind' | 'fault'>, Delivery {
  scope: 'project' | 'shared' | 'global';
  /** Null for a note that history cannot measure. */
  score: Score | null;
  /** The ids of the guards in force that were drawn from it. */
  guards: string[];
  seen: string;
}

const NO_SCORES: Efficacy = { notes: [], guards: [], warnings: [] };

const notesHere = (context: Context): Note[] =>
  notesFor(context, projectAt(context.cwd, context.env)).filter((note) => !isExpired(note, context.now()));

/** With no note there is nothing to measure, and history need not be counted. */
export const efficacyHere = async (context: Context): Promise<Efficacy> =>
  notesHere(context).length ? measureEfficacy(context, false) : NO_SCORES;

export const scoreOf = ({ verdict, before, after, advice, acceptedAt }: Score): Score => ({
  verdict,
  before,
  after,
  advice,
  acceptedAt,
});

const isFailing = ({ verdict }: Score): boolean => verdict === 'PERSISTING' || verdict === 'UNPARSEABLE_NOTE';

export async function failingNotes(context: Context): Promise<{ notes: FailingNote[]; warnings: string[] }> {
  const { notes, guards, warnings } = await efficacyHere(context);
  const failing = [...notes, ...guards].filter(isFailing).map((one): FailingNote => {
    const { path, name, body } = one;
    const description = 'rule' in one ? describeRule(one.rule) : undefined;
    return { path, name, body, guard: 'rule' in one, description, ...scoreOf(one) };
  });
  const measured = new Set([...notes, ...guards].map(({ path }) => path));
  const unmeasured = notesHere(context).filter(({ path }) => !measured.has(path));
  return { notes: failing, warnings: [...warnings, ...noteWarnings(unmeasured)] };
}

/** The notes of this project, and the guards whose reason is told like one. Those that are not working come first. */
export async function listNotes(
  context: Context,
): Promise<{ notes: ListedNote[]; remarks: Remark[]; warnings: string[] }> {
  const { notes: scores, warnings } = await efficacyHere(context);
  const deliveries = await deliveriesHere(context);
  const guards = guardsByNote(context);
  const notes = deliveries.notes
    .filter((note) => !isExpired(note, context.now()) && (note.kind !== 'guard' || note.due))
    .map((note): ListedNote => {
      const { path, name, kind, fault, target, project, toldTo, notTold, text } = note;
      const score = scores.find((one) => one.path === path);
      const ifPrivate = project === null ? 'global' : 'project';
      const scope = isShared(target) ? 'shared' : ifPrivate;
      const about = { scope, score: score ? scoreOf(score) : null, guards: guards.get(name) ?? [] } as const;
      return { path, name, body: wordsOf(note), kind, fault, toldTo, notTold, ...about, seen: hashOf(text) };
    });
  const trouble = ({ fault, score }: ListedNote): number =>
    Number(Boolean(fault) || (score !== null && isFailing(score)));
  return { notes: notes.sort((a, b) => trouble(b) - trouble(a)), remarks: shortfalls(deliveries), warnings };
}
