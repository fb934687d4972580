import { describe, expect, test } from 'vitest';
import { anyOf } from '../../../src/base/text.ts';
import { normalize } from '../../../src/language/objections/clauses.ts';
import { ENGLISH } from '../../../src/language/objections/english.ts';
import { EUROPEAN, JAPANESE_AND_CHINESE, KOREAN } from '../../../src/language/objections/other-languages.ts';
import { REACTIONS, reactionsIn } from '../../../src/language/objections/replies.ts';

describe.each(Object.entries({ ENGLISH, EUROPEAN, JAPANESE_AND_CHINESE, KOREAN }))('%s', (_, cues) => {
  const prepared = (text: string): string => (cues === ENGLISH ? normalize(text.toLowerCase()) : text.toLowerCase());

  test.each(cues)('$name fits its examples', ({ patterns, matches, rejects = [] }) => {
    const pattern = anyOf(patterns, 'm');
    expect([...matches, ...rejects].filter((text) => pattern.test(prepared(text)))).toEqual(matches);
  });
});

test.each(REACTIONS)('a reply that $means fits its examples', ({ means, matches, rejects = [] }) => {
  const fits = (reply: string): boolean => reactionsIn(reply).some((reaction) => reaction.means === means);
  expect([...matches, ...rejects].filter(fits)).toEqual(matches);
});
