import { statSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { Address } from '../clients/client.ts';
import type { SessionEvent } from '../clients/events.ts';
import { Finder } from '../clients/finder.ts';
import { CLIENTS } from '../clients/registry.ts';
import { readSource } from '../history/events.ts';
import type { Occasion } from './occasion.ts';
import { tailOf } from './tail.ts';

const PATIENCE_MS = 3000;
const POLL_MS = 25;
const LAST_LINE_BYTES = 8192;

function sourceOf({ client, call: { transcript, session }, context }: Occasion): Address | undefined {
  if (transcript) return { client, file: transcript, member: '' };
  const finder = new Finder(client);
  if (session) CLIENTS[client].find(context, finder);
  return finder.sources.find(({ file, member }) => (member ? member === session : file.includes(session)));
}

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? -1;

const lastLineOf = (file: string): string =>
  tailOf(file, LAST_LINE_BYTES).toString().trimEnd().split('\n').at(-1) ?? '';

/**
 * The session's events up to the end of this turn. A client may call the hook before it has written them all, so this
 * waits a little for the rest. Null if the transcript cannot be read: a run could be in what is missing.
 */
export async function eventsOfTurn(occasion: Occasion): Promise<SessionEvent[] | null> {
  const { dialect, context } = occasion;
  const source = sourceOf(occasion);
  if (!source) return null;
  const { file, member } = source;
  const deadline = context.now() + PATIENCE_MS;
  for (;;) {
    const size = sizeOf(file);
    const marked = dialect.stopMark ? lastLineOf(file).includes(dialect.stopMark) : undefined;
    const events: SessionEvent[] = [];
    const { recorder } = await readSource(source, (event) => events.push(event));
    // After a short first turn, the file itself may be still to come.
    if (size >= 0 && recorder.skips.some(({ reason }) => reason === 'unreadable')) return null;
    // A database is never behind.
    const isWhole = member || (marked ?? events.at(-1)?.kind === 'assistant');
    while (!isWhole && sizeOf(file) === size && context.now() < deadline) await pause(POLL_MS);
    if (isWhole || context.now() >= deadline) return events.length ? events : null;
  }
}
