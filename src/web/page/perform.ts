import type { Actions, Request } from '../actions.ts';
import { refresh, request } from './api.ts';
import { go, route } from './route.ts';
import { settle } from './settling.ts';
import { Signal } from './signal.ts';

export interface Notice {
  text: string;
  tone: 'done' | 'failed';
  /** Warnings, and other things worth the time to read. */
  notes?: string[];
  next?: string | null;
  undo?(): void;
}

export const notice = new Signal<Notice | null>(null);

/** The action that is under way. There is one at a time, so that a key held down decides nothing twice. */
export const working = new Signal<string | null>(null);

export interface Envelope extends Record<string, unknown> {
  warnings: string[];
  remarks?: string[];
  next?: { command: string } | null;
  undo: Request[];
}

/** How the page reports an action. */
interface Report extends Pick<Notice, 'text' | 'next'> {
  /** What to say once it has been taken back, and where its subject then is. */
  undone?: { text: string; place?: string };
}

interface Undoable extends NonNullable<Report['undone']> {
  requests: Request[];
}

/** What was done on this page, for `u` to take back in turn. It ends at the last thing that cannot be. */
let undoables: Undoable[] = [];

/** The rest of the queue is on show, but what gets a note to the agents is not. */
const stepOutside = ({ next }: Envelope): string | null =>
  next && /^reins (?:refresh|setup|doctor)/.test(next.command) ? next.command : null;

/** Sends requests until one fails, and shows why if one does. `then` runs once the views show what they did. */
async function send(requests: Request[], then: (result: Envelope) => Omit<Notice, 'tone'>): Promise<void> {
  working.value = requests[0]?.name ?? null;
  let result: Awaited<ReturnType<typeof request<Envelope>>> | undefined;
  for (const { name, input } of requests) {
    result = await request<Envelope>(name, input);
    if ('failure' in result) break;
  }
  await refresh();
  settle(true);
  working.value = null;
  if (!result) return;
  if ('failure' in result) notice.value = { tone: 'failed', text: result.failure.detail, next: result.failure.next };
  else {
    const { remarks = [], warnings } = result.data;
    notice.value = {
      tone: 'done',
      notes: [...remarks, ...warnings],
      next: stepOutside(result.data),
      ...then(result.data),
    };
  }
}

async function takeBack(undoable: Undoable): Promise<void> {
  if (working.value) return;
  // One that cannot be undone must not stand in the way of those before it.
  undoables = undoables.filter((other) => other !== undoable);
  await send(undoable.requests, () => {
    const { text, place } = undoable;
    if (place) go(place, place.startsWith(`#/${route.value.view}`));
    return { text: `Undone. ${text}` };
  });
}

export function undoLast(): void {
  const last = undoables.at(-1);
  if (last) void takeBack(last);
  else if (!working.value) notice.value = { tone: 'failed', text: 'Nothing done on this page is left to undo.' };
}

export async function perform<Name extends keyof Actions>(
  name: Name,
  input: Actions[Name],
  then: (result: Envelope) => Report,
): Promise<void> {
  if (working.value) return;
  await send([{ name, input }], (result) => {
    const { undone, ...said } = then(result);
    const undoable = undone && result.undo.length ? { ...undone, requests: result.undo } : null;
    undoables = undoable ? [...undoables, undoable] : [];
    return undoable ? { ...said, undo: () => takeBack(undoable) } : said;
  });
}
