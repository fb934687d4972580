import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../support/tasks.ts';
import { claudeSession } from '../../support/transcripts.ts';
import { startUi } from '../../support/ui.ts';

const RULES = '- Never run `git stash`.\n- **Never** run `npm install`.\n- Always write clear names.\n';
const KEY = `ghp_${'a1B2c3D4e5'.repeat(4).slice(0, 36)}`;

async function withRules(options = {}) {
  const shop = project();
  shop.put(shop.repo, { 'CLAUDE.md': RULES, 'AGENTS.md': 'Do not run `npm install`.\n' });
  claudeSession({ cwd: shop.repo }).user(`Add zod, with ${KEY}.`).bash(`npm install zod --token ${KEY}`).save(shop);
  return { shop, ui: await startUi(shop, options) };
}

test('rules come most broken first, each once and redacted, and looking stages nothing', async () => {
  const { shop, ui } = await withRules();
  const { rules, counts, text } = await ui.view('rules');
  expect(rules).toMatchObject([
    { breaches: 1, checks: [{ state: 'new', description: 'deny the command "npm install"' }] },
    { breaches: 0, places: ['CLAUDE.md:1'] },
    { enforceable: false, text: 'Always write clear names.' },
  ]);
  expect(rules[0].places.toSorted()).toEqual(['AGENTS.md:1', 'CLAUDE.md:2']);
  expect(counts).toMatchObject({ rules: 3, unchecked: 1 });
  expect(text).not.toContain(KEY);
  expect(existsSync(join(shop.home, '.local/share/reins/proposals.jsonl'))).toBe(false);
});

test('a guard keeps its backtest, and follows its line until that is gone', async () => {
  const { shop, ui } = await withRules();
  await ui.act('dream', {});
  const { id, seen, origin } = (await ui.view('proposals')).proposals.find(({ rule }) => rule?.command === 'git stash');
  expect(origin).toEqual({ kind: 'written', file: 'CLAUDE.md', line: 1 });
  await ui.act('review-accept', { id, seen });
  const guard = async () => (await ui.view('guards')).guards[0];
  shop.put(shop.repo, { 'CLAUDE.md': `# Rules\n\n${RULES}` });
  expect(await guard()).toMatchObject({ origin: { line: 3 }, backtest: { searched: 1 } });
  shop.put(shop.repo, { 'CLAUDE.md': '# Rules\n' });
  expect((await guard()).origin).toEqual({ kind: 'written', file: 'CLAUDE.md', line: null });
});

test('a list is accepted whole or not at all, by id, and on the terms of a single proposal', async () => {
  const { shop, ui } = await withRules({ env: { CLAUDECODE: '1' } });
  await ui.act('dream', {});
  const having = async (status) => (await shop.must(`review list --status ${status}`)).proposals;
  const { proposals } = await ui.view('proposals');
  const ids = proposals.map(({ id }) => id);
  const seen = proposals.map((one) => one.seen).join(' ');
  expect(ids).toHaveLength(2);
  const later = await shop.must(['guard', 'propose', '--protect-path', 'db/**', '--reason', 'Ask first.']);
  const accept = (list) => ui.act('review-accept-list', { ids: list, seen });

  const { origin: _, ...headers } = ui.headers;
  const foreign = await ui.send('/api/review-accept-list', { method: 'POST', headers, body: JSON.stringify({ ids }) });
  expect(foreign.status).toBe(403);
  expect(await accept([])).toMatchObject({ error: 'usage' });
  expect(await accept(['--all'])).toMatchObject({ error: 'changed_meanwhile' });
  await shop.must(['review', 'reject', ids[1], '--yes']);
  expect(await accept(ids)).toMatchObject({ error: 'changed_meanwhile' });
  expect(await having('accepted')).toEqual([]);

  await shop.must(['review', 'undo', ids[1], '--yes']);
  await accept(ids);
  expect((await having('accepted')).map(({ decision }) => decision.relayedBy)).toEqual(['claude', 'claude']);
  expect(await having('pending')).toMatchObject([{ id: later.proposal.id }]);
});
