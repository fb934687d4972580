import { expect, test } from 'vitest';
import { groupAlike } from '../../../src/language/asks/alike.ts';
import { asksIn } from '../../../src/language/asks/asks.ts';
import { CHORES, choreNamedIn } from '../../../src/language/asks/chores.ts';
import { subjectsOf } from '../../../src/language/asks/subjects.ts';

const choresAskedIn = (message) =>
  asksIn(message).flatMap(({ mood, words }) => {
    const chore = choreNamedIn(words);
    return mood === 'order' || mood === 'reminder' || (mood === 'other' && chore?.canFail && /fail/.test(words))
      ? (chore?.name ?? [])
      : [];
  });

test.each(CHORES)('the chore $name has its examples', ({ name, matches, rejects }) => {
  expect(matches.filter((message) => !choresAskedIn(message).includes(name))).toEqual([]);
  expect(rejects.filter((message) => choresAskedIn(message).includes(name))).toEqual([]);
});

test.each([
  ['ok, can you also sort the imports please?', [['order', 'sort the imports']]],
  [
    "commit and don't forget to tag",
    [
      ['order', 'commit'],
      ['order', 'tag'],
    ],
  ],
  ['we should not cache tokens', [['ban', 'we should not cache tokens']]],
  ['why are you mocking the clock?', [['protest', 'why are you mocking the clock']]],
  ['is the cache warm?', [['other', 'is the cache warm']]],
  [
    '長いので短くしてください',
    [
      ['other', '長いので'],
      ['order', '短くしてください'],
    ],
  ],
])('%j has the clauses %j', (message, clauses) => {
  expect(asksIn(message).map(({ mood, words }) => [mood, words])).toEqual(clauses);
});

test('subjects ignore endings, folders and empty words, in any script', () => {
  expect(subjectsOf('please update docs/USER_STORIES.md')).toEqual(subjectsOf('a user story'));
  expect(subjectsOf('스크린샷을 추가해줘')).toEqual(subjectsOf('스크린샷도'));
  expect(subjectsOf('обнови переводы')).toEqual(subjectsOf('обновите перевод'));
});

test('grouping looks at each item a bounded number of times, even when all share a word', () => {
  const looksFor = (count) => {
    let looks = 0;
    const likeness = {
      get ofLeader() {
        looks++;
        return 0.9;
      },
      ofMember: 0.9,
    };
    groupAlike(
      Array.from({ length: count }, (_, at) => ({ subjects: ['common', `own${at}`] })),
      likeness,
    );
    return looks;
  };
  expect(looksFor(4000)).toBeLessThan(looksFor(1000) * 5);
});
