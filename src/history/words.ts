import { detached } from '../base/text.ts';
import type { SessionEvent } from '../clients/events.ts';
import type { Digest } from './digest.ts';

/** The events that `sessions search` looks through. */
export const SEARCHED_KINDS = ['human', 'command', 'assistant', 'tool'] as const;

export type SearchedKind = (typeof SEARCHED_KINDS)[number];

/** A message, or a call with the line that says why it failed. */
export interface Words extends Pick<SessionEvent, 'line' | 'time' | 'text'> {
  kind: SearchedKind;
}

/** A transcript that says more than the index keeps has only the second, and is searched where it lies. */
export type IndexedWords = { at: number } & (Words | { kind: 'too-many' });

const MOST_CHARACTERS = 2_000_000;

const isSearched = (kind: string): kind is SearchedKind => SEARCHED_KINDS.includes(kind as SearchedKind);

export function wordsOf(event: SessionEvent): Words | null {
  const { kind, line, time } = event;
  const text = event.kind === 'tool' && event.error ? `${event.text}\n${event.error}` : event.text;
  return text && isSearched(kind) ? { line, time, kind, text } : null;
}

export const wordsDigest: Digest<IndexedWords> = {
  name: 'words',
  start() {
    const all: IndexedWords[] = [];
    let events = 0;
    let characters = 0;
    return {
      push(event) {
        const at = events++;
        const words = characters <= MOST_CHARACTERS && wordsOf(event);
        if (!words) return;
        characters += words.text.length;
        all.push({ at, ...words, text: detached(words.text) });
      },
      finish: () => (characters > MOST_CHARACTERS ? [{ at: events, kind: 'too-many' }] : all),
    };
  },
};
