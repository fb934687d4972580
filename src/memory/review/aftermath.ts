import type { Context } from '../../base/context.ts';
import { projectAt } from '../../git/project.ts';
import { type NoteAddress, pathOf } from '../../notes/notes.ts';
import type { Rule } from '../../rules/rule.ts';
import { compileSharedNotes } from '../../setup/index.ts';
import { deliveriesHere, echoes, shortfalls } from '../delivery.ts';

/** What a decision did to one note. */
export interface Touched {
  note: NoteAddress;
  /** The words that it took away, if it took any. */
  removed?: string;
  /** What it put into force, if that is a guard. */
  rule?: Rule;
}

/** What a person should know once their decision is made. */
export interface Aftermath {
  /** What else changed, and where agents are not told what the person would now expect. */
  remarks: string[];
  /** Why no hook would run the guards. */
  lapses: string[];
  /** The command that mends the first of these. */
  next: string | null;
}

/** Compiles the shared notes, and looks at what agents now get. Another project's hooks are not known. */
export async function aftermathOf(context: Context, touched: Touched[]): Promise<Aftermath> {
  const compiled = await compileSharedNotes(
    context,
    touched.map(({ note }) => note),
  );
  const updated = compiled.length ? [`Updated ${compiled.join(' and ')}.`] : [];
  const project = projectAt(context.cwd, context.env).name;
  const here = touched.filter(({ note }) => note.project === null || note.project === project);
  if (!here.length) return { remarks: updated, lapses: [], next: null };

  const rules = here.flatMap(({ rule }) => rule ?? []);
  const lapses = rules.length ? await (await import('../../guards/lapses.ts')).lapsesFor(context, rules, []) : [];
  const deliveries = await deliveriesHere(context);
  // That a guard does not run says more than that its reason is not told.
  const paths = here.filter(({ rule }) => !(rule && lapses.length)).map(({ note }) => pathOf(context, note));
  const amiss = [
    ...shortfalls(deliveries, paths),
    ...echoes(
      deliveries,
      here.flatMap(({ removed }) => removed ?? []),
    ),
  ];
  return {
    remarks: [...updated, ...amiss.map(({ text }) => text)],
    lapses: lapses.map(({ problem, fix }) => `${problem} ${fix}`),
    next: [...lapses, ...amiss].find(({ command }) => command)?.command ?? null,
  };
}
