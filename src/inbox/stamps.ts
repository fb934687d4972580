import type { Context } from '../base/context.ts';
import { projectAt } from '../git/project.ts';
import { loadGuards } from '../guards/load.ts';
import { readMemory } from '../notes/memory.ts';
import { notesFor } from '../notes/notes.ts';
import { hashOf, stampOf } from '../notes/proposals.ts';
import { guardStamp } from './guards.ts';
import { listDismissed, lookBack, mistakeStamp } from './mistakes.ts';
import { detailedTasks } from './task-detail.ts';

// A stamp names the state of something that the person can decide on. A view gives it as `seen`, and an action hands
// it back.

export type Subject =
  | { kind: 'proposal' | 'note' | 'guard' | 'task' | 'grant'; id: string }
  | { kind: 'proposals'; ids: string[] }
  | { kind: 'mistake'; id: string; days: number }
  | { kind: 'dismissal'; id: string; at?: string };

/** A list has the stamps of its proposals, with a space between each two. */
async function proposalStamps(context: Context, ids: string[]): Promise<string> {
  const stamps = new Map((await readMemory(context)).proposals.map((one) => [one.id, stampOf(one)]));
  return ids.map((id) => stamps.get(id)).join(' ');
}

/** Undefined or empty for what is no longer there. */
export async function stampNow(context: Context, subject: Subject): Promise<string | undefined> {
  if (subject.kind === 'proposals') return proposalStamps(context, subject.ids);
  const { id } = subject;
  const project = projectAt(context.cwd, context.env);
  switch (subject.kind) {
    case 'proposal':
      return proposalStamps(context, [id]);
    case 'note': {
      const note = notesFor(context, project).find(({ path }) => path === id);
      return note && hashOf(note.text);
    }
    case 'guard':
      return guardStamp(loadGuards(context, project, context.now()).guards, id);
    case 'mistake': {
      const mistake = (await lookBack(context, subject.days)).mistakes.find((one) => one.id === id);
      return mistake && mistakeStamp(mistake);
    }
    case 'dismissal':
      return (await listDismissed(context)).dismissed.find((one) => one.id === id && one.at === subject.at)?.seen;
    default: {
      const task = (await detailedTasks(context)).tasks.find((one) => one.id === id);
      return subject.kind === 'task' ? task?.seen : task?.grant?.time;
    }
  }
}
