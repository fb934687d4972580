import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inProcess } from '../../support/in-process.ts';
import { memoryShop } from './support.ts';

const PNPM = 'Use pnpm, not npm.';

async function setUp(shop = memoryShop()) {
  chmodSync(shop.write(join(shop.bin, 'reins'), '#!/bin/sh\n'), 0o755);
  await shop.ok(['setup', '--agents', 'claude', '--yes']);
  const atStart = async () =>
    (await inProcess(shop).hook('claude SessionStart'))?.hookSpecificOutput.additionalContext ?? '';
  const inFiles = () => shop.git(['grep', '--untracked', '-h', '', '--', 'CLAUDE.md', 'AGENTS.md']);
  /** Checks that the notes listed as told are those that Claude Code gets, and returns their words. */
  async function told() {
    const received = (await atStart()) + inFiles();
    const notes = await shop.notes('--expired');
    const listed = notes.filter(({ toldTo }) => toldTo.includes('claude')).map(({ body }) => body);
    expect(new Set(listed)).toEqual(new Set(notes.map(({ body }) => body).filter((body) => received.includes(body))));
    return listed;
  }
  return { shop, told, inFiles };
}

test('a note accepted before setup is not listed as told, and is afterwards', async () => {
  const shop = memoryShop();
  await shop.ok(['memory', 'propose', PNPM]);
  const amiss = { remarks: [expect.stringContaining('no agent has a hook')], next: { command: 'reins setup' } };
  expect(await shop.decide('accept')).toMatchObject(amiss);
  expect(await shop.ok(['memory', 'list'])).toMatchObject({ notes: [{ toldTo: [] }], ...amiss });
  expect((await shop.ok(['memory', 'context'])).warnings).toEqual([expect.stringContaining('reins setup')]);
  expect(await (await setUp(shop)).told()).toEqual([PNPM]);
  expect(await shop.ok(['memory', 'list'])).toMatchObject({ notes: [{ toldTo: ['claude'] }], remarks: [] });
});

test.each(['private', 'project'])('the words of an expired %s note do not come back with its guard', async (store) => {
  const { shop, told } = await setUp();
  shop.said('From now on use pnpm, not npm.');
  await shop.dream();
  const { accepted } = await shop.ok(['review', 'accept', '--all', '--yes', '--store', store]);
  expect(await told()).toEqual([PNPM]);

  const { proposal, remarks } = await shop.ok(['memory', 'expire', accepted[0].path, '--yes']);
  expect([await told(), (await shop.ok(['memory', 'context'])).text]).toEqual([[], '']);
  expect(remarks.at(-1)).toMatch(/^Its guard G-\w+ stays in force/);
  expect((await shop.ok(['guard', 'test', 'npm install'])).blocked).toBe(true);
  expect(await shop.ask(['review', 'undo', accepted[0].id, '--yes'])).toMatchObject({
    error: 'conflict',
    next: { command: `reins review undo ${proposal.id}` },
  });

  await shop.ok(['review', 'undo', proposal.id, '--yes']);
  expect([await told(), await shop.listed()]).toEqual([[PNPM], []]);
  const undone = await shop.ok(['review', 'undo', accepted[0].id, '--yes']);
  expect(undone.remarks.at(-1)).toMatch(/^Agents still get these words from guard-/);
});

test("a team guard's words follow it into and out of the instruction files", async () => {
  const { shop, inFiles } = await setUp();
  const { proposal } = await shop.ok(['guard', 'propose', '--deny-command', 'npm', '--reason', PNPM]);
  await shop.ok(['review', 'accept', proposal.id, '--yes', '--store', 'project']);
  expect(inFiles()).toContain(`${PNPM} (Guard:`);
  await shop.ok(['guard', 'disable', proposal.id, '--yes']);
  expect(inFiles()).not.toContain('(Guard:');
  await shop.ok(['review', 'undo', proposal.id, '--yes']);
  expect(inFiles()).not.toContain(PNPM);
  await shop.ok(['refresh', '--check']);
});

test('a block that was edited by hand is left alone, and what it still says is named', async () => {
  const { shop, inFiles } = await setUp();
  const { id } = await shop.learn('Always sign commits.', '--store', 'project');
  const file = join(shop.repo, shop.git(['grep', '--untracked', '-l', 'Shared notes', '--', '*.md']).split('\n')[0]);
  shop.write(file, readFileSync(file, 'utf8').replace('## reins', '## reins\n\nMy own line.'));
  expect(await shop.ok(['review', 'undo', id, '--yes'])).toMatchObject({
    remarks: [expect.stringMatching(/\.md still tells agents: "Always sign commits\."/)],
    next: { command: 'reins refresh' },
  });
  expect(inFiles()).toContain('My own line.');
});

test('a note beyond the limit of a client is not listed as told to it', async () => {
  const { shop, told } = await setUp();
  for (let count = 10; count < 40; count++)
    shop.write(join(shop.data, `memory/global/${count}.md`), `Note ${count}: ${'word '.repeat(100)}end.`);
  expect((await told()).length).toSatisfy((count) => count > 10 && count < 30);
});
