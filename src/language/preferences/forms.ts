import { escapeRegExp } from '../../base/escape.ts';
import { EXPLICIT } from './english-explicit.ts';
import { NORMS } from './english-norms.ts';
import { WITH_REACH } from './english-reach.ts';
import type { PreferenceForm, SentenceInMessage, Strength } from './meanings.ts';
import { OTHER_LANGUAGES } from './other-languages.ts';

const STRONGEST_FIRST: Strength[] = ['explicit', 'implied', 'tentative'];
/** How much of a sentence's start may hold a hint that was taken for filler. */
const OPENING_CHARACTERS = 40;

export const FORMS = STRONGEST_FIRST.flatMap((strength) =>
  [...EXPLICIT, ...WITH_REACH, ...NORMS, ...OTHER_LANGUAGES].filter((form) => form.strength === strength),
);

const EXPLICIT_FORMS = FORMS.filter(({ strength }) => strength === 'explicit');

function anyHintOf(forms: PreferenceForm[]): RegExp {
  const hints = new Set(forms.flatMap((form) => form.hints));
  return new RegExp([...hints].map((hint) => escapeRegExp(hint).replace('\\^', '\\b')).join('|'));
}

const HINTS = { explicit: anyHintOf(EXPLICIT_FORMS), any: anyHintOf(FORMS) };

/** False if no sentence of this message, in lower case, can have a form. */
export const mayHaveForm = (message: string, onlyExplicit: boolean): boolean =>
  HINTS[onlyExplicit ? 'explicit' : 'any'].test(message);

/** The strongest form that a sentence has. */
export function formOf(sentence: SentenceInMessage, onlyExplicit: boolean): PreferenceForm | undefined {
  const text = `^${sentence.text}\n${sentence.original.slice(0, OPENING_CHARACTERS).toLowerCase()}`;
  return (onlyExplicit ? EXPLICIT_FORMS : FORMS).find(
    ({ hints, needs, unless = [] }) =>
      hints.some((hint) => text.includes(hint)) &&
      needs.every((trait) => trait(sentence)) &&
      !unless.some((trait) => trait(sentence)),
  );
}
