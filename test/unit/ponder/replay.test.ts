import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  add,
  change,
  edit,
  finding,
  ponderBox,
  retract,
  unit,
  unitAdd,
  unitDelete,
  unitEdit,
} from '../../support/ponder.ts';

// Units a to c have files, and d and e have none. Only a and b start with a finding.
const name = fc.constantFrom('a', 'b', 'c', 'd', 'e');
const unitId = name.map((letter) => `u.${letter}`);
const findingId = fc.integer({ min: 1, max: 3 }).map((number) => `f-000${number}`);
const text = fc.string({ unit: 'binary', maxLength: 8 }).map((tail) => `x${tail.replaceAll('\ufffd', '')}`);
const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const meta = fc.dictionary(
  fc.constantFrom('route', 'state', '__proto__', '1'),
  fc.oneof(text, fc.integer(), fc.constant(null)),
);
const grades = some({
  score: fc.integer({ min: 1, max: 5 }),
  severity: fc.constantFrom('must', 'note'),
  status: fc.constantFrom('open', 'resolved', 'deferred', 'retracted'),
});
const made = (make, ...parts) => fc.tuple(...parts).map((values) => make(...values));

const delta = fc.oneof(
  made((letter, title) => add(finding(letter, { title })), name, text),
  made(edit, findingId, some({ title: text, unit: unitId, evidence: name.map((letter) => [`src/${letter}.js:1`]) })),
  made(change, findingId, grades),
  made(retract, findingId),
  made((letter, meta) => unitAdd({ ...unit(letter), meta }), name, meta),
  made(unitEdit, unitId, some({ label: text, meta, path: fc.option(name.map((letter) => `src/${letter}.js`)) })),
  made(unitDelete, unitId, some({ phantom: fc.boolean() })),
);

/** A plain account of what accepted deltas mean, which shares no code with the engine. */
function expectedAfter(deltas) {
  const findings = ['a', 'b'].map((letter) => ({ ...finding(letter), status: 'open' }));
  const units = new Map(['a', 'b', 'c', 'd'].map((letter) => [`u.${letter}`, { ...unit(letter), meta: {} }]));
  const isGraded = (id) => findings.some((entry) => entry.unit === id);
  const findingAt = (id) => findings[Number(id.slice(2)) - 1];
  const revise = ({ target, set }) => Object.assign(findingAt(target), set);
  const effects = {
    add: (delta) => findings.push({ ...delta.finding, status: 'open' }),
    edit: revise,
    change: revise,
    delete: ({ target }) => revise({ target, set: { status: 'retracted' } }),
    'unit-add': (delta) => units.set(delta.unit.id, { ...delta.unit }),
    'unit-edit': ({ target, set }) =>
      units.set(target, { ...units.get(target), ...set, meta: { ...units.get(target).meta, ...set.meta } }),
    'unit-delete': ({ target, phantom }) => {
      const kind = isGraded(target) ? 'appraised' : 'removed-ungraded';
      units.get(target).removalKind = phantom ? 'phantom' : kind;
    },
  };
  for (const delta of deltas) effects[delta.op](delta);
  const ungraded = [...units.values()].filter(({ id, removalKind }) => removalKind !== 'phantom' && !isGraded(id));
  return { findings, units: [...units.values()], ungraded: ungraded.map(({ id }) => id) };
}

/** Sends a batch again without the deltas that were refused, and returns those that got in. */
async function sendUntilAccepted(shop, batch) {
  const before = shop.snapshot();
  const result = await shop.send('delta', batch);
  if (result.ok) return JSON.parse(JSON.stringify(batch));
  expect(result.error).toBe('bad_input');
  expect(shop.snapshot()).toEqual(before);
  return sendUntilAccepted(
    shop,
    batch.filter((_, at) => !result.problems.some(({ line }) => line === at + 1)),
  );
}

async function expectRebuiltFromLedger(shop) {
  const stored = shop.snapshot();
  for (const file of Object.keys(stored))
    if (/^(?:units|findings).json$|deltas.jsonl$/.test(file) && stored[file]) rmSync(join(shop.folder, file));
  await shop.must('verify --repair');
  expect(shop.snapshot()).toEqual(stored);
}

test('any accepted sequence of deltas replays to the stored state, and a refused batch leaves no trace', async () => {
  const shop = ponderBox();
  const opsSeen = new Set();
  const property = fc.asyncProperty(
    fc.array(fc.array(delta, { minLength: 3, maxLength: 12 }), { minLength: 1, maxLength: 3 }),
    async (passes) => {
      rmSync(shop.folder, { recursive: true, force: true });
      await shop.seed({ units: ['a', 'b', 'c', 'd'].map(unit), findings: [finding('a'), finding('b')] });
      const accepted = [];
      for (const [index, offered] of passes.entries()) {
        if (index) await shop.nextPass();
        accepted.push(...(await sendUntilAccepted(shop, offered)));
        const { findings, units, ungraded } = expectedAfter(accepted);
        expect((await shop.must('judge')).ungraded).toEqual(ungraded);
        expect(shop.stored('findings.json').findings).toMatchObject(findings);
        expect(shop.stored('units.json').units).toMatchObject(units);
        if (ungraded.length) expect((await shop.decide('stop')).error).toBe('coverage');
      }
      for (const { op, phantom } of accepted) opsSeen.add(phantom ? 'phantom' : op);
      await expectRebuiltFromLedger(shop);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 12 });
  expect(opsSeen.size).toBe(8);
});
