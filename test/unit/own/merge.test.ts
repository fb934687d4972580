import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conceptsOf, follow, isConcept } from '../../../src/own/ledger.ts';
import { combineLedgers, mergeConcepts } from '../../../src/own/merging.ts';
import { anyEvent, concept, daysAgo, event, ownBox, SEEDED } from './support.ts';

const ledgers = fc
  .array(fc.array(anyEvent, { maxLength: 4 }), { minLength: 2, maxLength: 7 })
  .map((histories) => histories.map((events, index) => [`c${index}`, concept(`C ${index}`, ...events)]));
const pairs = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 8 });
const texts = (events) => events.map((one) => JSON.stringify(one)).sort();
const allEvents = (ledger) => texts(conceptsOf(ledger).flatMap(([, { events }]) => events));

function merged(entries, merges) {
  const ledger = new Map(structuredClone(entries));
  for (const pair of merges) {
    const [duplicate, kept] = pair.map((index) => follow(ledger, `c${index % entries.length}`));
    if (duplicate[0] !== kept[0]) mergeConcepts(ledger, duplicate, kept, daysAgo(0));
  }
  return ledger;
}

const expectOneHop = (ledger) => {
  for (const entry of ledger.values())
    if (!isConcept(entry)) expect(ledger.get(entry.mergedInto)).toHaveProperty('events');
};

test('any merges keep every event intact under its old name, and every tombstone one hop from a concept', () => {
  fc.assert(
    fc.property(ledgers, pairs, (entries, merges) => {
      const ledger = merged(entries, merges);
      expect(allEvents(ledger)).toEqual(allEvents(new Map(entries)));
      for (const [key, { name, events }] of entries) {
        expect(ledger.get(key).name).toBe(name);
        expect(follow(ledger, key)[1].events).toEqual(expect.arrayContaining(events));
      }
      expectOneHop(ledger);
    }),
    SEEDED,
  );
});

test('combining two ledgers loses no answer, and doing it again adds nothing', () => {
  const answers = (ledger) =>
    conceptsOf(ledger).flatMap(([, { events }]) => events.map(({ commit: _, ...rest }) => JSON.stringify(rest)));
  fc.assert(
    fc.property(ledgers, pairs, ledgers, pairs, (a, aMerges, b, bMerges) => {
      const ledger = merged(a, aMerges);
      combineLedgers(ledger, merged(b, bMerges));
      const once = allEvents(ledger);
      expect(new Set(answers(ledger))).toEqual(new Set([...answers(new Map(a)), ...answers(new Map(b))]));
      expectOneHop(ledger);
      combineLedgers(ledger, merged(b, bMerges));
      expect(allEvents(ledger)).toEqual(once);
    }),
    SEEDED,
  );
});

test('an imported chain is followed, by key or by name, and a loop leads nowhere', () => {
  const tombstone = (name, mergedInto) => ({ name, mergedInto, timestamp: daysAgo(1) });
  const ledger = new Map(
    Object.entries({
      a: tombstone('A', 'b'),
      b: tombstone('B', 'The C'),
      c: concept('The C'),
      x: tombstone('X', 'y'),
      y: tombstone('Y', 'x'),
    }),
  );
  expect(['a', 'x'].map((key) => follow(ledger, key)?.[0])).toEqual(['c', undefined]);
});

const FOUR = {
  alpha: concept('alpha', event('pass', 3, { question: 'Newer?' })),
  beta: concept('beta', event('fail', 9, { question: 'Older?', note: 'kept' })),
  gamma: concept('gamma'),
  delta: concept('delta'),
};
const merge = (duplicate, kept, ...rest) => ['merge', '--concept', duplicate, '--into', kept, ...rest];
const answering = (yes) => ({ terminal: { show() {}, confirm: async () => yes } });

test('nothing is merged without the person', async () => {
  const box = ownBox();
  const before = readFileSync(box.seed(FOUR), 'utf8');
  const unasked = await box.own(merge('beta', 'alpha'));
  expect(unasked).toMatchObject({ status: 2, error: 'confirmation_required' });
  expect(unasked.next.command).not.toContain('--yes');
  expect(await box.own(merge('beta', 'alpha', '--dry-run', '--yes'))).toMatchObject({ status: 0, merged: false });
  expect(await box.own(merge('beta', 'alpha'), answering(false))).toMatchObject({ status: 0, merged: false });
  expect(readFileSync(box.ledgerPath, 'utf8')).toBe(before);

  expect(await box.own(merge('beta', 'alpha'), answering(true))).toMatchObject({ merged: true });
  expect(box.ledger().alpha.events).toEqual([...FOUR.beta.events, ...FOUR.alpha.events]);
  expect(box.ledger().beta).toEqual({ name: 'beta', mergedInto: 'alpha', timestamp: '2030-06-01T12:00:00Z' });
  expect(await box.own(merge('alpha', 'beta', '--yes'))).toMatchObject({ status: 1, error: 'same_concept' });
  expect(await box.add('Betas')).toMatchObject({ added: false, concept: { name: 'alpha' } });
});

test('a debrief proposes one merge, even if it is declined, and notes which agent relayed the answer', async () => {
  const box = ownBox();
  box.seed(FOUR);
  await box.own(['start']);
  await box.own(merge('beta', 'alpha'), answering(false));
  for (const args of [merge('gamma', 'delta', '--yes'), ['close', '--merge', 'gamma', '--into', 'delta']])
    expect(await box.own(args)).toMatchObject({ status: 2, error: 'merge_already_proposed' });
  await box.own(['close']);
  expect(await box.own(merge('gamma', 'delta', '--yes'), { env: { CLAUDECODE: '1' } })).toMatchObject({ merged: true });
  expect(box.ledger(box.ledgerPath.replace('ledger.json', 'debrief.json')).merges).toMatchObject([
    { state: 'declined', relayedBy: null },
    { state: 'merged', relayedBy: 'claude' },
  ]);
});

test('a merge in mid-debrief carries the pick and the question with it', async () => {
  const box = ownBox();
  box.seed(FOUR);
  await box.own(['start']);
  await box.own(['sample']);
  await box.record('beta');
  await box.own(merge('beta', 'alpha', '--yes'));
  expect(await box.own(['sample'])).toMatchObject({ covered: 3, total: 3, asked: ['alpha'] });
  expect(await box.record('alpha', 'pass', 'And after a restart?')).toMatchObject({ error: 'already_asked' });
});

test('the close proposes the one likeliest duplicate, merges nothing, and never proposes it again', async () => {
  const box = ownBox();
  box.seed({
    'retry-backoff': concept('Retry backoff', event('pass', 3, { question: 'Why?' })),
    'rate-limit': concept('Rate limit'),
  });
  const proposed = async () => {
    await box.own(['start']);
    await box.add('Webhook retry backoff');
    await box.add('Tenant rate limit window');
    await box.own(['sample']);
    return (await box.own(['close'])).mergeProposal;
  };
  expect(await proposed()).toEqual({ concept: 'Webhook retry backoff', into: 'Retry backoff' });
  expect(await proposed()).toMatchObject({ concept: expect.stringMatching(/rate limit/i) });
  expect(await proposed()).toBeNull();
  expect(Object.values(box.ledger()).every(isConcept)).toBe(true);
});
