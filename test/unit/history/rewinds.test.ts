import { expect, test } from 'vitest';
import type { SessionEvent } from '../../../src/clients/events.ts';
import { Timeline } from '../../../src/guards/timeline.ts';
import { readSource } from '../../../src/history/events.ts';
import { siteAt } from '../../../src/rules/site.ts';
import { homeworkAll, listAll, ofKind, show, textsOf } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { seenIn } from '../../support/sightings.ts';
import { claudeSession } from '../../support/transcripts.ts';

/** Two prompts that follow the same record are a prompt and its replacement. */
const FORK = { parentUuid: 'the-first-reply' };
const begun = () => claudeSession().user('Sort the list.').say('Sorted.');

test('what was said in an abandoned turn is no history, but what was done is', async () => {
  const box = sandbox();
  const session = begun()
    .user('No, I told you to sort by price.', FORK)
    .bash('git push --force origin main')
    .say('All tests pass.')
    .user('Add a filter.', FORK);
  session.save(box);

  const { events } = await show(box, session.id);
  expect(textsOf(events, 'human')).toEqual(['Sort the list.', 'Add a filter.']);
  expect(ofKind(events, 'tool')).toMatchObject([{ outcome: 'ok', rewound: true }]);
  expect(ofKind(events, 'rewind')).toMatchObject([{ from: 3 }]);
  expect((await listAll(box)).sessions).toMatchObject([{ humanMessages: 2 }]);
  expect((await homeworkAll(box)).findings).toMatchObject([{ category: 'destructive' }]);
});

test('an abandoned run backs a claim only if no abandoned edit may have been undone', async () => {
  const claim = (session) => seenIn(session.bash('npm test', '4 passed').user('Go on.', FORK).say('All tests pass.'));
  expect(await claim(begun().edit('a.js').user('Check it.', FORK))).toEqual([]);
  expect(await claim(begun().user('Fix it.', FORK).edit('a.js'))).toEqual(['medium overclaim/stale']);
});

test('for an order rule, an abandoned edit comes after the abandoned run', async () => {
  const box = sandbox();
  const session = begun().user('Fix it.', FORK).edit('a.js').bash('npm test', '4 passed').user('Commit.', FORK);
  const events: SessionEvent[] = [];
  await readSource({ client: 'claude', file: session.save(box), member: '' }, (event) => events.push(event), true);
  const timeline = new Timeline(events, siteAt(['/srv/shop'], box.home));
  for (const event of events) timeline.push(event);
  expect(timeline.deeds.map(({ attempt }) => attempt.action.kind)).toEqual(['edit', 'shell', 'edit']);
});
