import type { Context } from '../base/context.ts';
import { projectAt } from '../git/project.ts';
import { type Efficacy, measureEfficacy } from '../memory/index.ts';
import { isExpired, isShared, type Note, notesFor, noteWarnings } from '../notes/notes.ts';

type NoteScore = Efficacy['notes'][number];

export type Score = Pick<NoteScore, 'verdict' | 'before' | 'after' | 'advice' | 'acceptedAt'>;

export interface FailingNote extends Score, Pick<Note, 'path' | 'name' | 'body'> {
  /** It holds a guard, which the mistake got past. */
  guard: boolean;
}

export interface ListedNote extends Pick<Note, 'path' | 'name' | 'body' | 'kind' | 'fault'> {
  scope: 'project' | 'shared' | 'global';
  /** Null for a note that history cannot measure. */
  score: Score | null;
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
  const failing = (scores: (Score & Pick<Note, 'path' | 'name' | 'body'>)[], guard: boolean): FailingNote[] =>
    scores.filter(isFailing).map((one) => ({ path: one.path, name: one.name, body: one.body, guard, ...scoreOf(one) }));
  const measured = new Set([...notes, ...guards].map(({ path }) => path));
  const unmeasured = notesHere(context).filter(({ path }) => !measured.has(path));
  return {
    notes: [...failing(notes, false), ...failing(guards, true)],
    warnings: [...warnings, ...noteWarnings(unmeasured)],
  };
}

/** The notes that agents get here, other than guards. Those that are not working come first. */
export async function listNotes(context: Context): Promise<{ notes: ListedNote[]; warnings: string[] }> {
  const { notes: scores, warnings } = await efficacyHere(context);
  const notes = notesHere(context)
    .filter(({ fields }) => fields.guard === undefined)
    .map(({ path, name, body, kind, fault, target, project }): ListedNote => {
      const score = scores.find((one) => one.path === path);
      const ifPrivate = project === null ? 'global' : 'project';
      const scope = isShared(target) ? 'shared' : ifPrivate;
      return { path, name, body, kind, fault, scope, score: score ? scoreOf(score) : null };
    });
  const trouble = ({ fault, score }: ListedNote): number =>
    Number(Boolean(fault) || (score !== null && isFailing(score)));
  return { notes: notes.sort((a, b) => trouble(b) - trouble(a)), warnings };
}
