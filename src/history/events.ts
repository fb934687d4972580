import { isSystemError, messageOf } from '../base/errors.ts';
import { isBusy } from '../base/sqlite.ts';
import { isWasmRefusal } from '../base/wasm.ts';
import type { Address, Reader } from '../clients/client.ts';
import type { SessionEvent } from '../clients/events.ts';
import type { ClientName } from '../clients/names.ts';
import { Recorder } from '../clients/recorder.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { Session } from './session.ts';

export type Located<T> = T & { file: string };

const readers: Partial<Record<ClientName, Promise<Reader>>> = {};

/**
 * Streams one source's events. What was read before a fault is kept, and the fault is among the recorder's skips;
 * `retry` says that it may pass.
 */
export async function readSource(
  source: Address,
  visit: (event: SessionEvent) => void,
  replaying = false,
  lastBytes = Infinity,
): Promise<{ recorder: Recorder; retry: boolean }> {
  const loading = readers[source.client] ?? CLIENTS[source.client].loadReader();
  readers[source.client] = loading;
  const read = await loading;
  const recorder = new Recorder(visit);
  recorder.replaying = replaying;
  recorder.lastBytes = lastBytes;
  let retry = false;
  try {
    read(source, recorder);
  } catch (error) {
    recorder.skip('unreadable', recorder.line && recorder.line + 1, messageOf(error).split(', ')[0]);
    retry = isSystemError(error) || isBusy(error) || isWasmRefusal(error);
  }
  recorder.finish();
  return { recorder, retry };
}

/** A session's own events, without those copied from another. They come from the transcript, not from the index. */
export async function eventsOf(
  { sources }: Session,
  wanted: (event: SessionEvent) => boolean = () => true,
): Promise<Located<SessionEvent>[]> {
  const events: Located<SessionEvent>[] = [];
  for (const source of sources) {
    let index = 0;
    await readSource(source, (event) => {
      if (source.templates?.includes(index)) Object.assign(event, { kind: 'command', via: undefined });
      if (index++ >= source.copied && wanted(event)) events.push(Object.assign(event, { file: source.file }));
    });
  }
  return events;
}
