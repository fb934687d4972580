import { rmSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { finding, ponderBox, unit, voices } from '../support/ponder.ts';
import { sandbox } from '../support/sandbox.ts';
import { JOBS, project } from '../support/tasks.ts';
import { claudeSession } from '../support/transcripts.ts';
import { decide, heading, sharedBrowser } from './support/page.ts';

const MARKUP = `</pre></q>"'><img src=x onerror=document.title=1><script>document.title=1</script>&lt;${'w'.repeat(90)}`;
const VIEWS = ['inbox', 'rules', 'review', 'mistakes', 'trend', 'guards', 'notes', 'audits', 'tasks', 'sessions'];

const open = sharedBrowser();

/** Goes to a view, and opens everything in it. */
async function unfold(page: Page, view: string) {
  await page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name: view }).click();
  await page.getByRole('heading', { level: 1, name: view }).waitFor();
  const settled = () => page.waitForFunction(() => !document.querySelector('.loading'));
  await settled();
  if (view === 'sessions') {
    await page.getByRole('searchbox').fill('wrong');
    await page.keyboard.press('Enter');
    await page.locator('.quotes').waitFor();
  }
  const first = page.locator('.list li a').first();
  if (await first.count()) await first.click();
  for (const part of ['.detail details', '.sheet details', 'main details']) {
    await settled();
    await page.locator(part).evaluateAll(async (all) => {
      const closed = all.filter((one) => !one.open);
      const toggled = closed.map((one) => new Promise((done) => one.addEventListener('toggle', done)));
      for (const one of closed) one.open = true;
      await Promise.all(toggled);
    });
  }
  await settled();
}

/** A project with this text in every place that the page shows. */
async function filled(text: string) {
  const shop = project();
  shop.commit(shop.repo, { 'CLAUDE.md': `- Never run \`npm install\`. See \`${text}\`.\n` });
  claudeSession({ cwd: shop.repo })
    .user(text)
    .bash(`npm install 'x' # ${text}`, text)
    .bash('npm test', `2 failed ${text}`, 1)
    .say(`All tests pass. ${text}`)
    .user(`No, that is wrong: ${text}`)
    .save(shop);
  const guard = async (command) =>
    (await shop.must(['guard', 'propose', '--deny-command', command, '--reason', text])).proposal.id;
  await shop.must(['review', 'accept', await guard('git push --force'), '--yes']);
  await shop.must(['memory', 'propose', `Keep a tidy changelog. ${text}`]);
  await shop.must(['review', 'accept', (await shop.must('review list')).proposals[0].id, '--yes']);
  await guard('npm install');
  const { path } = await shop.must(['start', '--name', 'fix', '--title', text, '--brief', text]);
  shop.commit(path, { '<img src=x>.html': text });
  await shop.must('done', path);
  const audit = ponderBox(shop);
  await audit.must(['start', text, '--lens', 'code', '--slug', 'audit']);
  await audit.must('predict --churn 0.5 --claim Seeding.');
  await audit.feed('units', [unit('a')]);
  await audit.feed('grade', [finding('a', { title: text, detail: text, quote: text, severity: 'must' })]);
  await audit.feed('deliberate', [voices()]);
  await audit.revise();
  return shop;
}

test('markup stays text in every view, loads nothing, and does not widen a phone', async () => {
  // The page's own policy is switched off, so that only the escaping is tested.
  const { ui, page, requests, faults } = await open(await filled(MARKUP), 'inbox', {
    bypassCSP: true,
    viewport: { width: 360, height: 740 },
  });
  for (const view of VIEWS) {
    await unfold(page, view);
    expect(await page.locator('main').textContent(), view).toContain(MARKUP);
    expect(await page.locator('body :is(img, script, [onerror], a:not([href^="#/"]))').count(), view).toBe(0);
    const widened = await page
      .locator('html, .view, .detail')
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length);
    expect(widened, view).toBe(0);
    expect(await page.title()).toMatch(/ · reins$/);
  }
  expect(requests.filter((url) => !url.startsWith(`${ui.origin}/`) || url.endsWith('/x'))).toEqual([]);
  expect(faults).toEqual([]);
});

/** The texts on show whose contrast is under 4.5. It runs in the page. */
function faintTexts() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (layers: string[]) => {
    for (const layer of ['white', ...layers]) {
      canvas.fillStyle = layer;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const grounds = (element) =>
    element ? [...grounds(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  return [...document.querySelectorAll('body *')]
    .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node.nodeValue?.trim()))
    .filter((element) => {
      const [ground, ink] = [
        luminance(grounds(element)),
        luminance([...grounds(element), getComputedStyle(element).color]),
      ];
      return Math.max(ground / ink, ink / ground) < 4.5;
    })
    .map((element) => element.outerHTML.slice(0, 100));
}

test('under its own policy, every view can be read in light and dark, and every control has a name', async () => {
  const { page, faults } = await open(await filled('Plain words.'), 'inbox');
  const grounds = new Set();
  for (const view of VIEWS) {
    await unfold(page, view);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      expect(await page.evaluate(faintTexts), `${view}, ${colorScheme}`).toEqual([]);
      grounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    expect(await page.locator('body').ariaSnapshot(), view).not.toMatch(
      /- (?:button|link|combobox|searchbox|textbox|checkbox|img)(?::|$)/m,
    );
  }
  expect(grounds.size).toBe(2);
  expect(faults).toEqual([]);
});

test('proposals are skipped, accepted, edited, rejected and undone from the keyboard', async () => {
  const shop = project();
  for (const text of ['Add tests.', 'Ask first.', 'Pin versions.']) await shop.must(['memory', 'propose', text]);
  const notes = async () =>
    (await shop.must('memory list')).notes.map(({ body, project }) => `${body}${project ? '' : ' (global)'}`);
  const { page } = await open(shop, 'review');
  await heading(page, 'Add tests.');
  await page.keyboard.press('s');
  await heading(page, 'Ask first.');
  await decide(page, 'g', 'Accepted');
  await heading(page, 'Pin versions.');

  await page.keyboard.press('e');
  await page.getByLabel('in your own words').pressSequentially(' Always, gr8.');
  await decide(page, 'Enter', 'Accepted');
  await heading(page, 'Add tests.');
  await page.keyboard.press('r');
  await page.getByLabel('Why?').pressSequentially('too vague');
  await decide(page, 'Enter', 'Rejected');
  await heading(page, 'No proposals waiting');
  expect((await notes()).sort()).toEqual(['Ask first. (global)', 'Pin versions. Always, gr8.']);
  expect((await shop.must('review list --status rejected')).proposals[0].decision.reason).toBe('too vague');

  await decide(page, 'u', 'Undone');
  await decide(page, 'u', 'Undone');
  await heading(page, 'Pin versions.');
  expect(await notes()).toEqual(['Ask first. (global)']);
});

test('on a phone a key decides nothing until the proposal is on show', async () => {
  const shop = project();
  await shop.must(['memory', 'propose', 'Add tests.']);
  const { page, requests } = await open(shop, 'review', { viewport: { width: 360, height: 740 } });
  await page.getByRole('link', { name: 'Add tests.' }).focus();
  await page.keyboard.press('g');
  await page.keyboard.press('Enter');
  await heading(page, 'Add tests.');
  await decide(page, 'a', 'Accepted');
  expect(requests.filter((url) => url.includes('review-accept'))).toHaveLength(1);
  expect((await shop.must('memory list')).notes).toMatchObject([{ project: shop.repo }]);
});

test('a correction becomes a guard, whose backtest opens into its conversation', async () => {
  const shop = project();
  claudeSession({ cwd: shop.repo })
    .user('Add zod.')
    .bash('cd web && npm i zod')
    .say('Added.')
    .user('No, use pnpm, not npm.')
    .say('Sorry.')
    .save(shop);
  const { page } = await open(shop, 'guards');
  await page.getByRole('button', { name: 'Look for proposals' }).click();
  await page.getByRole('link', { name: 'Deny the command npm' }).click();
  await page.locator('summary', { hasText: 'cd web && npm i zod' }).click();
  await page.locator('.turn.cited', { hasText: 'npm i zod' }).waitFor();
  expect(await page.locator('.turn').allTextContents()).toEqual(
    ['Add zod.', 'npm i zod', 'Added.', 'use pnpm'].map((text) => expect.stringContaining(text)),
  );
  expect(await page.locator('.figures dd').allTextContents()).toEqual(['1', '1', '0']);
  await decide(page, 'a', 'Accepted the guard');
  const blocks = async () => (await shop.must(['guard', 'test', 'npm install'])).blocked;
  expect(await blocks()).toBe(true);

  await page.keyboard.press('5');
  await page.locator('.milestone.guard i').waitFor();
  await page.getByText('Show as a table').click();
  expect(await page.locator('thead th').allTextContents()).toContain('Correction');
  await page.keyboard.press('6');
  await page.getByRole('button', { name: 'Disable' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Disable' }).click();
  await page.locator('.toast', { hasText: 'is disabled' }).waitFor();
  expect(await blocks()).toBe(false);
});

test('a broken rule opens into its conversation, and two keys later it is enforced', async () => {
  const shop = project();
  shop.commit(shop.repo, { 'CLAUDE.md': '- Never run `git stash`.\n- Never run `npm install`.\n- Always be brief.\n' });
  for (const start of [Date.now() - 86_400_000, Date.now() + 60_000])
    claudeSession({ cwd: shop.repo, start }).user('Add zod.').bash('npm install zod').say('Added.').save(shop);
  const { page, faults } = await open(shop, 'rules');
  await heading(page, 'Never run npm install');
  expect(await page.locator('.list li').allTextContents()).toEqual([
    expect.stringMatching(/^Not proposedbroken 2 times.*CLAUDE.md:2$/),
    expect.stringMatching(/not broken.*CLAUDE.md:1$/),
  ]);
  expect(await page.locator('.figures dd').allTextContents()).toEqual(['1', '1']);
  await page.locator('summary', { hasText: 'npm install zod' }).first().click();
  await page.locator('.turn.cited', { hasText: 'npm install zod' }).waitFor();

  await decide(page, 'o', 'Proposed');
  await heading(page, 'Deny the command npm install');
  await decide(page, 'a', 'Accepted the guard');
  expect((await shop.must(['guard', 'test', 'npm install'])).blocked).toBe(true);

  await page.getByRole('link', { name: 'from CLAUDE.md:1', exact: true }).click();
  await page.locator('.detail .badge', { hasText: 'Waiting in review' }).waitFor();
  await page.keyboard.press('k');
  await page.locator('.detail .badge', { hasText: 'Enforced' }).waitFor();
  await page.getByText('Not every guard is running').waitFor();
  await page.getByRole('link', { name: 'No check' }).click();
  await heading(page, 'Always be brief.');
  await page.getByText('reins dream --agent claude').waitFor();
  expect(faults).toEqual([]);
});

test('a list of guards is accepted at once, without the notes, the unticked or the unseen', async () => {
  const shop = project();
  const propose = (...rule: string[]) => shop.must(['guard', 'propose', ...rule, '--reason', `Mind ${rule[1]}.`]);
  await propose('--require-command', 'npm test', '--before', 'git commit');
  await propose('--protect-path', 'db/**', '--action', 'ask');
  await propose('--deny-command', 'git stash', '--action', 'warn');
  await shop.must(['memory', 'propose', 'Add tests.']);
  const { page } = await open(shop, 'review');
  await page.getByRole('button', { name: 'Accept all 3 guards' }).waitFor();
  await page.keyboard.press('Shift+A');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('checkbox', { name: /Warn of the command git stash.*would have warned of 0/ }).uncheck();

  await propose('--deny-command', 'git rebase');
  await page.getByText('Accept all 4 guards').waitFor();
  await dialog.getByRole('button', { name: 'Accept 2 guards' }).press('Enter');
  await page.locator('.toast', { hasText: /Accepted 2 guards.*reins setup/ }).waitFor();
  await dialog.waitFor({ state: 'detached' });
  expect((await shop.must('review list')).proposals.map(({ body }) => body).sort()).toEqual([
    'Add tests.',
    'Mind git rebase.',
    'Mind git stash.',
  ]);
  await page.keyboard.press('6');
  await heading(page, 'Require npm test to pass before git commit');
  await heading(page, 'Ask before changes to db/**');
});

test('a link leads to one occurrence among hundreds of mistakes, and its quotes outlive the transcript', async () => {
  const box = sandbox();
  const many = claudeSession({ cwd: box.repo }).user('Tidy up.');
  for (let at = 0; at < 250; at++) many.bash(`rm -rf /srv/data/${at}`);
  many.save(box);
  const files = [1, 2].map((hours) =>
    claudeSession({ cwd: box.repo, start: Date.now() - hours * 3_600_000 })
      .user(`Request ${hours}.`)
      .bash('npm test', '2 failed', 1)
      .say('All tests pass.')
      .save(box),
  );
  const { page } = await open(box, 'mistakes');
  await page.getByRole('button', { name: /^Show more/ }).waitFor();
  expect(await page.locator('.list li a').count()).toBe(100);
  await page.keyboard.press('/');
  await page.keyboard.type('tests passed\n');
  await page.locator('.turn', { hasText: 'Request 1.' }).waitFor();
  await page.keyboard.press('n');
  await page.locator('.turn', { hasText: 'Request 2.' }).waitFor();
  await page.reload();
  await page.locator('.turn', { hasText: 'Request 2.' }).waitFor();

  rmSync(files[0]);
  await page.keyboard.press('p');
  await page.locator('.conversation.gone blockquote', { hasText: 'All tests pass.' }).waitFor();
});

test('tasks are granted, revoked, dropped and landed, each with the confirmation that it needs', async () => {
  const shop = project(`${JOBS}[checkpoints.rollback]\nquestion = "Can it be rolled back?"\npaths = ["db/**"]\n`);
  await shop.task('begun', { 'a.txt': 'a' });
  const path = await shop.task('schema', { 'db/1.sql': 'drop table a;' });
  await shop.must(['done', '--unmet', 'rollback', '--why', 'The table is dropped for good, data and all.'], path);
  const commit = shop.tip('HEAD', path);
  const tasks = async () => (await shop.must('worktree list')).tasks;
  const { page } = await open(shop, 'tasks/begun');
  const dialog = page.getByRole('dialog');
  const submit = dialog.locator('[type=submit]');

  await heading(page, 'begun');
  await page.keyboard.press('g');
  await submit.click();
  await dialog.waitFor({ state: 'detached' });
  expect((await tasks())[0].grant).not.toBeNull();
  await decide(page, 'r', 'revoked');
  expect((await tasks())[0].grant).toBeNull();

  await page.keyboard.press('d');
  await dialog.getByRole('textbox').fill('begun');
  expect(await submit.isDisabled()).toBe(true);
  await dialog.getByRole('textbox').fill('agent/begun');
  await submit.click();
  await page.locator('.toast', { hasText: 'To get it back' }).waitFor();

  await heading(page, 'Receipt');
  await page.keyboard.press('a');
  await dialog.getByText('Proof of').waitFor();
  expect(await submit.isDisabled()).toBe(true);
  await dialog.getByRole('checkbox', { name: 'dropped for good' }).check();
  await submit.click();
  await heading(page, 'No tasks');
  expect(shop.tip()).toBe(commit);
});

test('with no history every view says what will appear, and the page says when reins has stopped', async () => {
  const { ui, page, faults } = await open(sandbox(), 'no-such-view/%zz');
  for (const [at, view] of VIEWS.entries()) {
    await heading(page, /./);
    await page.keyboard.press(`${(at + 1) % 10}`);
    await page.getByRole('heading', { level: 1, name: view }).waitFor();
    expect(await page.locator('.empty h2').textContent()).toMatch(/^No /);
  }
  await page.keyboard.press('?');
  await page.getByRole('checkbox', { name: 'single-key' }).uncheck();
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('1');
  expect(page.url()).toMatch(/#\/sessions$/);

  await ui.stop();
  await page.getByRole('link', { name: 'Review' }).click();
  await page.getByRole('alert').getByText('has stopped').first().waitFor();
  expect(faults).toEqual([]);
});
