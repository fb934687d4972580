import { asksIn, type Mood } from '../../language/asks/asks.ts';
import { choreNamedIn } from '../../language/asks/chores.ts';
import { aroundKeeping } from '../../language/asks/keeping.ts';
import { isRoutine, subjectsOf } from '../../language/asks/subjects.ts';
import { objectionIn } from '../../language/objections/index.ts';
import { preferencesIn } from '../detect/preferences.ts';
import { onlyLanded } from '../lessons/requests.ts';
import type { Said } from '../remarks.ts';

// How likely a message is to hold a lesson. Code only ranks here; the agent judges.

/** The words in which people say how things ought to be. */
export const NORMATIVE =
  /\b(?:always|never|should(?:n'?t)?|must|instead|rather|prefer|convention|again|every time|whenever|make sure|remember|forg[eo]t|why|dont|don't|do not|no need)\b|べき|必ず|ルール|항상|말고|应该|不要/i;
/** With no more than this, an answer to the agent picks one of its options. */
const FEW_CHARACTERS = 12;
/** A greeting, an assent, a slip of the keys or a picture. */
const ONE_WORD = /^(?:[a-z]{1,12}[.!]*|\[Image[^\]]*\])$/i;

interface Message extends Said {
  moods: Mood[];
}

const objects = ({ words, follows }: Message): boolean =>
  objectionIn(words, { answering: false, cuttingIn: follows === 'stop', agentActed: follows !== 'start' }) !== null;

const SIGNS: { name: string; weight: number; shows(message: Message): boolean }[] = [
  { name: 'asks to keep something', weight: 5, shows: ({ words }) => aroundKeeping(words) !== null },
  { name: 'leads to a new instruction', weight: 2, shows: ({ noted }) => noted !== undefined },
  { name: 'states a rule', weight: 3, shows: ({ words }) => preferencesIn(words).length > 0 },
  { name: 'corrects the agent', weight: 2, shows: objects },
  { name: 'forbids or protests', weight: 2, shows: ({ moods }) => moods.includes('ban') || moods.includes('protest') },
  { name: 'reminds', weight: 1, shows: ({ moods }) => moods.includes('reminder') },
  { name: 'says how things ought to be', weight: 1, shows: ({ words }) => NORMATIVE.test(words) },
  { name: 'stops the agent', weight: 1, shows: ({ follows }) => follows === 'stop' },
  {
    name: 'has fresh work changed',
    weight: 1,
    shows: ({ follows, edited }) => follows === 'edits' && edited.length > 0,
  },
];

export interface Rated {
  said: Said;
  subjects: string[];
  /** From 0, which is no sign of a lesson. */
  interest: number;
}

/** Null for what nobody need read: an assent, a routine step, or a paste with no words of the person's. */
export function rate(said: Said): Rated | null {
  const subjects = subjectsOf(said.words).filter((subject) => !isRoutine(subject));
  const message = { ...said, moods: asksIn(said.words).map(({ mood }) => mood) };
  const interest = SIGNS.reduce((sum, { weight, shows }) => sum + (shows(message) ? weight : 0), 0);
  const isStep = !subjects.length || (said.words.length <= FEW_CHARACTERS && subjects.length < 2 && onlyLanded(said));
  const isEmpty = ONE_WORD.test(said.words) && !choreNamedIn(said.words);
  return (isStep || isEmpty) && interest < 3 ? null : { said, subjects, interest };
}
