import { expect, test } from 'vitest';
import { operationsOf } from '../../../src/cli/parse.ts';
import { groupsFor } from '../../../src/cli/shortcuts.ts';
import { GROUPS } from '../../../src/cli/table.ts';
import { firstWord } from '../../../src/cli/words.ts';

test('a shortcut holds every command of its word, as the table declares it', async () => {
  for (const word of new Set(operationsOf(GROUPS).map(firstWord))) {
    const ofWord = (groups) => operationsOf(groups).filter((operation) => firstWord(operation) === word);
    expect(ofWord(await groupsFor(word)), word).toEqual(ofWord(GROUPS));
  }
  expect(operationsOf(await groupsFor('done')).map(firstWord)).not.toContain('homework');
});
