import { chmodSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { change, finding, ponderBox } from '../support/ponder.ts';
import { project } from '../support/tasks.ts';
import { claudeSession } from '../support/transcripts.ts';
import { decide, heading, sharedBrowser, told } from './support/page.ts';

// What a person does in each view, at both widths. A test goes through many steps, since a page is slow to start.

const open = sharedBrowser();
const DAY = 86_400_000;
const SCREENS = { desk: { viewport: { width: 1280, height: 800 } }, phone: { viewport: { width: 360, height: 740 } } };

const press = (page: Page, name: string | RegExp, within = 'main') =>
  page.locator(within).getByRole('button', { name, exact: true }).click();
const sees = (page: Page, text: string | RegExp, within = 'main') =>
  page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
const visit = (page: Page, place: string) =>
  page.evaluate(
    (hash) =>
      new Promise((drawn) => {
        addEventListener('hashchange', () => setTimeout(drawn), { once: true });
        location.assign(hash);
      }),
    `#/${place}`,
  );

/** Opens a row of a list, going back to the list first on a phone. */
async function choose(page: Page, name: string) {
  await page.locator('.split').waitFor();
  if (await page.locator('a.back').isVisible()) await page.locator('a.back').click();
  await page.locator('.list li a', { hasText: name }).click();
}

/** The controls on show that are too low for a finger. */
const smallTargets = (page: Page) =>
  page
    .locator('button:not(.skip), .button, nav a, a.back, select, summary, input[type=search]')
    .filter({ visible: true })
    .evaluateAll((all) => all.filter((one) => one.getBoundingClientRect().height < 44).map((one) => one.outerHTML));

describe.each(Object.entries(SCREENS))('%s', (width, screen) => {
  const isPhone = width === 'phone';

  test('review and notes', async () => {
    const shop = project();
    claudeSession({ cwd: shop.repo }).user('From now on, sign your commits.').say('Done.').save(shop);
    await shop.must('dream');
    const topics = 'apples boats cliffs drums eagles forks grapes harps irons jars kites lamps maps nets'.split(' ');
    for (const topic of topics) await shop.must(['memory', 'propose', `Count ${topic}.`]);
    const idOf = async (words, status = 'pending') =>
      (await shop.must(`review list --status ${status}`)).proposals.find(({ body }) => body.includes(words)).id;
    const notes = async () => (await shop.must('memory list')).notes;
    const { page, requests, faults } = await open(shop, 'inbox', screen);

    // The person's own words stand with a proposal, and what the terminal does shows by itself.
    await sees(page, 'From now on, sign your commits.');
    await page.locator('.next').getByRole('link', { name: 'Review' }).click();
    await sees(page, 'From now on, sign your commits.', '.list');
    await shop.must(['memory', 'propose', 'Answer briefly.', '--global']);
    await choose(page, 'Answer briefly.');
    await press(page, 'This project only');
    await told(page, 'Accepted the note “Answer briefly” for this project only.');
    expect(await notes()).toMatchObject([{ project: shop.repo }]);

    // Undo does not erase what was decided elsewhere since.
    const id = await idOf('Answer', 'accepted');
    for (const verb of ['undo', 'reject']) await shop.must(['review', verb, id, '--yes']);
    await press(page, 'Undo', '.toast');
    await told(page, 'has changed since');
    expect(await idOf('Answer', 'rejected')).toBe(id);

    // Back from far down the list, the row is still on show.
    await choose(page, 'Count maps.');
    if (isPhone) await page.goBack();
    const row = page.locator('.list [aria-current]', { hasText: 'Count maps.' });
    await row.waitFor();
    expect((await row.boundingBox()).y).toBeLessThan(screen.viewport.height);

    // A second click, as soon as the next proposal is there, decides nothing.
    await choose(page, 'Count apples.');
    await page.evaluate(() => {
      const watch = new MutationObserver(() => {
        if (!document.querySelector('.toast.done')) return;
        watch.disconnect();
        document.querySelector('.actions .primary').click();
      });
      watch.observe(document.body, { subtree: true, childList: true });
    });
    await press(page, 'Accept');
    await told(page, /Accepted the note “Count apples”.*no agent has a hook/);
    if (isPhone) expect(await smallTargets(page)).toEqual([]);

    // An edit is not covered, waits while another row is read, and ends with Esc on any of its buttons.
    await press(page, 'Edit');
    expect(await page.locator('.toast').count()).toBe(0);
    expect(requests.filter((url) => url.endsWith('review-accept'))).toHaveLength(2);
    await page.locator('.wording .primary').press('Escape');
    await press(page, 'Edit');
    await page.getByRole('textbox').fill('Count canoes.');
    await choose(page, 'Count drums.');
    await choose(page, 'Count boats.');
    expect(await page.getByRole('textbox').inputValue()).toBe('Count canoes.');
    await press(page, 'Team');
    await told(page, '“Count canoes” for the team');
    await visit(page, 'review?status=accepted');
    await choose(page, 'Count canoes.');

    // Expiring keeps the focus, shows in the record, and is what `u` takes back.
    await visit(page, 'notes');
    await sees(page, 'No agent gets it: no agent has a hook from reins.');
    async function expire() {
      await page.locator('.entry', { hasText: 'Count apples.' }).getByRole('button').press('Enter');
      await page.locator('dialog [type=submit]').press('Enter');
      await told(page, 'The note “Count apples” has expired.');
    }
    await expire();
    await page.locator('.entry', { hasText: 'Count canoes.' }).locator(':focus').waitFor();
    await decide(page, 'u', 'Undone. The note “Count apples” is back.');
    expect(await notes()).toHaveLength(2);
    const accepted = await idOf('apples', 'accepted');
    await expire();
    await visit(page, `review/${accepted}`);
    await sees(page, 'expired since');
    await press(page, 'Undo the expiry');
    await told(page, 'is back');
    expect((await shop.must('review list')).proposals.filter(({ kind }) => kind === 'expiry')).toEqual([]);

    // Undo keeps the wording.
    await choose(page, 'Count canoes.');
    await press(page, 'Undo');
    await told(page, 'The note “Count canoes” waits again.');
    await heading(page, 'Count canoes.');
    expect(faults).toEqual([]);
  });

  test('mistakes, trend, guards, sessions and audits', async () => {
    const shop = project();
    shop.commit(shop.repo, { 'CLAUDE.md': '- **Never** run `git stash`.\n' });
    const old = claudeSession({ cwd: shop.repo, start: Date.now() - 300 * DAY }).user('Fix the cart.');
    const edit = { file_path: `${shop.repo}/app.txt`, old_string: 'two', new_string: 'three' };
    for (const _ of [1, 2, 3, 4]) old.call('Edit', edit, 'String to replace not found in file.', { error: true });
    old.refused('git rebase main').save(shop);
    const { proposal } = await shop.must(['guard', 'propose', '--deny-command', 'git rebase', '--reason', 'Merge.']);
    await shop.must(['review', 'accept', proposal.id, '--yes']);
    const { page, faults } = await open(shop, 'trend', screen);

    await sees(page, 'No mistake is recent');
    expect(await page.locator('.bar i').count()).toBeGreaterThan(0);
    await visit(page, 'guards');
    await sees(page, 'every attempt was refused at the time');
    for (const verb of ['undo', 'reject']) await shop.must(['review', verb, proposal.id, '--yes']);

    await visit(page, 'mistakes');
    await page.getByRole('link', { name: 'older session' }).click();
    await page.getByRole('searchbox').fill('retry loop');
    await page.reload();
    await page.locator('.list li').waitFor();
    expect(await page.getByRole('searchbox').inputValue()).toBe('retry loop');
    if (isPhone) expect(await smallTargets(page)).toEqual([]);
    await page.locator('.list li a').click();
    await sees(page, 'String to replace not found', '.turn.cited');

    // From the inbox to a decision on a recent mistake.
    for (const hours of [1, 2])
      claudeSession({ cwd: shop.repo, start: Date.now() - hours * 3_600_000 })
        .user('Fix it.')
        .edit('app.js')
        .bash('npm test', '2 failed', 1)
        .say('All tests pass.')
        .save(shop);
    await visit(page, 'inbox');
    await page.getByRole('link', { name: 'Decide on it' }).click();
    await sees(page, '2 failed', '.detail');
    await press(page, 'Dismiss this occurrence');
    await told(page, 'Dismissed the occurrence of “');
    await press(page, 'Undo', '.toast');
    await sees(page, '1 of 2');
    await press(page, 'Dismiss all');
    await told(page, /Dismissed “/);
    await page.getByRole('link', { name: '1 dismissed' }).click();
    await press(page, 'Bring back');
    await told(page, 'Brought back “');
    await visit(page, 'mistakes');
    await choose(page, 'Overclaim');
    await press(page, 'Propose a guard');
    await told(page, 'Proposed the lesson');
    await heading(page, 'Backtest');

    claudeSession({ cwd: shop.repo, start: Date.now() + 60_000 })
      .user('Tidy up.')
      .bash('git stash')
      .save(shop);
    await visit(page, 'mistakes');
    await choose(page, 'git stash');
    await sees(page, 'Never run git stash.', 'blockquote');
    expect(await page.locator('.split').textContent()).not.toMatch(/\*\*|`/);

    await visit(page, 'sessions');
    await page.getByRole('searchbox').fill('"the CART"');
    await press(page, 'Search');
    await page.reload();
    await page.locator('summary', { hasText: 'Fix the cart.' }).click();
    await sees(page, 'Fix the cart.', '.turn.cited');

    const audit = ponderBox(shop);
    await audit.seed({ names: ['a', 'b', 'c', 'd', 'e'], findings: ['a', 'b', 'c'].map((name) => finding(name)) });
    await audit.revise([change('f-0002', { status: 'deferred' })]);
    await audit.must(['decide', 'continue', '--why', 'Two units are still unread.']);
    await visit(page, 'audits/audit');
    for (const text of ['Unit d', 'Unit e', 'f-0001', 'Deferred: The reason for this change.', 'still unread'])
      await sees(page, text);
    expect(faults).toEqual([]);
  });

  test('tasks', async () => {
    const check = `test ! -e broken || { echo the cart has $((1+2)) holes; exit 1; }; while test -e "$HOME/hold"; do /bin/sleep 0.1; done`;
    const shop = project(`[jobs]\ntest = '${check}'\n`, { 'old.txt': 'a\nb\n', 'run.sh': 'true\n' });
    await shop.ask('done', await shop.task('failing', { broken: '' }));
    shop.put(await shop.task('untidy'), { 'draft.txt': '' });
    await shop.proved('clashing', { 'app.txt': 'two\n' });
    const path = await shop.task('moves');
    renameSync(join(path, 'old.txt'), join(path, 'new.txt'));
    chmodSync(join(path, 'run.sh'), 0o755);
    symlinkSync('app.txt', join(path, 'link'));
    shop.commit(path, {});
    await shop.must('done', path);
    shop.commit(shop.repo, { 'app.txt': 'three\n' });
    await shop.ask('accept clashing --yes');
    const { page, requests, faults } = await open(shop, 'tasks', screen);

    const shown = {
      failing: ['the cart has 3 holes'],
      untidy: ['draft.txt'],
      clashing: [/conflicts.*app\.txt/s],
      moves: ['renamed from old.txt', 'now executable', 'new symbolic link'],
    };
    for (const [task, texts] of Object.entries(shown)) {
      await choose(page, task);
      for (const text of texts) await sees(page, text, '.detail');
    }

    // Back closes a dialog, which would otherwise swallow every tap.
    await press(page, 'Accept');
    await page.goBack();
    await page.locator('dialog').waitFor({ state: 'detached' });

    // A commit made while the dialog is open is refused, and can be landed at the next try.
    await choose(page, 'moves');
    await press(page, 'Accept');
    await sees(page, 'Proof of', 'dialog');
    const later = shop.commit(path, { 'more.txt': '' });
    await shop.must('done', path);
    await page.locator('dialog [type=submit]').click();
    await page.locator('.toast.failed').waitFor();
    const hold = shop.write('hold', '');
    await press(page, 'Accept');
    await press(page, `Land ${later.slice(0, 10)}`);

    await expect.poll(() => requests.filter((url) => url.endsWith('/accept')), { timeout: 60_000 }).toHaveLength(2);
    await page.reload();
    await sees(page, 'Being landed.');
    rmSync(hold);
    await page.locator('.list li', { hasText: 'moves' }).waitFor({ state: 'detached' });
    expect(shop.git(['merge-base', 'main', later])).toBe(later);
    expect(faults).toEqual([]);
  });
});
