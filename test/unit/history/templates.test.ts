import { expect, test } from 'vitest';
import { byId, homeworkAll, listAll, outline, show } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

const WRAPPER = '<system_instruction>You run inside a workspace manager.</system_instruction>\n';
const CHECKLIST =
  'You forgot the checklist. Go through the open changes once more, and look at naming, error handling and missing ' +
  'tests. Write down each problem with its file, and say how serious it is. Do not change anything until you are told.';

/** Saves sessions `s0`, `s1`, … and says how many messages of the first count as typed. */
async function typedOf(sessions: number, prompts: (index: number) => string[], box = sandbox()): Promise<number> {
  for (let index = 0; index < sessions; index++) {
    const session = claudeSession({ id: `s${index}` });
    for (const prompt of prompts(index)) session.user(prompt).say('Done.');
    session.save(box);
  }
  return byId(await listAll(box), 'humanMessages').s0;
}

test('a long prompt that recurs in three sessions is a command, and corrects nobody', async () => {
  const box = sandbox();
  const prompts = (index: number): string[] => ['sort the list', `Review of change ${index}. ${CHECKLIST}`];
  expect(await typedOf(2, prompts, box)).toBe(2);
  expect((await homeworkAll(box)).findings).toMatchObject([{ category: 'correction' }]);

  expect(await typedOf(3, prompts, box)).toBe(1);
  expect((await homeworkAll(box)).findings).toEqual([]);
  expect(outline((await show(box, 's0')).events)[2]).toMatch(/^command: Review of change 0/);
});

test("a script's only prompt is known by its opening, or by the role that it gives", async () => {
  const topics = ['cart', 'login', 'search'];
  const review = (index: number): string => `${CHECKLIST.slice(0, 100)} ${`the ${topics[index]} page `.repeat(12)}`;
  expect(await typedOf(3, (index) => [review(index)])).toBe(0);
  expect(await typedOf(3, (index) => [review(index), 'thanks'])).toBe(2);
  expect(await typedOf(1, () => [`You are a strict reviewer. ${CHECKLIST}`])).toBe(0);
});

test('a short request that recurs is a button only where another program drives the session', async () => {
  const requests = ['Open a pull request', 'update the changelog too'];
  expect(await typedOf(5, () => ['sort the list', ...requests])).toBe(3);
  expect(await typedOf(4, () => [`${WRAPPER}sort the list`, ...requests])).toBe(3);
  expect(await typedOf(5, () => [`${WRAPPER}sort the list`, ...requests])).toBe(2);
});

test('a log that is pasted again and again stays typed', async () => {
  expect(
    await typedOf(3, () => ['ERROR 2026-01-02T10:00:00Z [db.pool] conn=17 retry=3/3 code=57P01\n'.repeat(5)]),
  ).toBe(1);
});
