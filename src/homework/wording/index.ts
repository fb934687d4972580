import type { Finding, Language } from '../finding.ts';
import { en } from './en.ts';
import { ko } from './ko.ts';
import type { Wording } from './wording.ts';

export const WORDINGS: Record<Language, Wording> = { en, ko };

/** What to say beside a finding's title: its category, how often, and on whose word. */
export function notesOn({ category, count, sessions, source }: Finding, words: Wording): string {
  const repeats = count > 1 ? [words.times(count, sessions.length)] : [];
  return [
    category,
    ...repeats,
    ...(source === 'transcript' ? [] : [source === 'recall' ? words.recall : words.byAgent]),
  ].join(', ');
}
