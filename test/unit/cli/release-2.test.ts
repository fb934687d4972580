import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inProcess } from '../../support/in-process.ts';
import { openRelease } from '../../support/releases.ts';
import { claudeSession } from '../../support/transcripts.ts';

const WRITTEN = Date.parse('2026-03-09T12:00:00Z');
const NOW = WRITTEN + 86_400_000;
const HOMEWORK = 'homework --days 7 --dry-run';

/** A finding's explanation is worded afresh, and the rest tells of the run and not of the store. */
const NOT_STORED = ['symptom', 'cause', 'proposal', 'draft', 'lookedIn', 'read'];

/** A home folder and a project, as the second release left them a day ago. */
const release2 = () => openRelease('release-2', NOW, { wording: NOT_STORED });

test('guards, breaches, findings, dismissals and the audit read as they did, under the new name', () =>
  release2().expectSameAnswers());

test('each guard of format 2 acts as it did, and keeps its conditions', async () => {
  const box = release2();
  async function reply([tool_name, tool_input]) {
    const session = claudeSession({ cwd: box.repo, start: WRITTEN }).user('Fix the cart.').edit('src/cart.js');
    session.call(tool_name, tool_input).records.pop(); // The call is in the transcript, and has no result yet.
    const transcript_path = session.save(box);
    const input = { session_id: session.id, cwd: box.repo, transcript_path, tool_name, tool_input };
    return JSON.stringify(await inProcess(box).hook('claude PreToolUse', input));
  }
  const bash = (command) => ['Bash', { command }];
  const write = (path, content) => ['Write', { file_path: join(box.repo, path), content }];

  for (const [reason, stopped, allowed] of [
    ['Use pnpm', bash('npm install zod'), bash('pnpm add zod')],
    ['Name the tests', bash('pytest'), bash('pytest test_cart.py')],
    ['Add a new file', write('src/cart.js', ''), write('src/new.js', '')],
    ['Name the licence', write('a.go', 'package a'), write('a.go', '// SPDX')],
    ['Start with the type', bash('gh pr create --title Cart'), bash('gh pr create --title "fix: cart"')],
    ['Name the work', bash('git switch -c wip'), bash('git switch -c cart')],
    ['Leave the database', ['mcp__db__query', {}], ['mcp__docs__query', {}]],
    ['Lint first', bash('git push'), bash('pnpm check && git push')],
    ['Note the change', bash('git tag v1'), bash('git status')],
    ['Read the steps', bash('make deploy'), bash('make build')],
    ['Use the skill', bash('make release'), bash('make build')],
  ]) {
    expect.soft(await reply(stopped)).toMatch(new RegExp(`"permissionDecision":"deny".*${reason}`));
    expect.soft(await reply(allowed), reason).toBe('null');
  }

  const warning = await reply(write('log.js', 'console.log(1);'));
  expect(warning).toContain('Use the logger.');
  expect(warning).not.toContain('permissionDecision');
  expect(await reply(write('scripts/log.js', 'console.log(1);'))).toBe('null');
  expect(await reply(bash('git commit -m Cart'))).toMatch(/"permissionDecision":"ask".*Work on a branch/);
  box.git(['switch', '-q', '-c', 'cart']);
  expect(await reply(bash('git commit -m Cart'))).toBe('null');
});

test('undoing the dismissals brings back findings whose transcripts are gone', async () => {
  const box = release2();
  for (const { id } of box.answers['homework dismissed'].dismissed)
    await box.must(`homework dismiss ${id} --undo --yes`);
  const { findings } = await box.must(HOMEWORK);
  const counts = Object.fromEntries(findings.map(({ category, count }) => [category, count]));
  expect(counts).toMatchObject({ overclaim: 2, 'test-masking': 1 });
  expect(JSON.stringify(findings)).toContain('git commit -am Cart --no-verify');
});

test('an agent is handed only what came after its bookmarks', async () => {
  const box = release2();
  const said = ['shorten the weekday', 'the day of delivery', 'keep functions short'];
  async function handedOut() {
    const batch = JSON.stringify(await box.must('dream read'));
    return said.filter((words) => batch.includes(words));
  }
  expect(await handedOut()).toEqual(['shorten the weekday']);
  rmSync(join(box.home, '.local/share/reins/bookmarks.jsonl'));
  expect(await handedOut()).toEqual(said);
});

test("the person's wording outlasts an undo", async () => {
  const box = release2();
  const { id } = box.proposal('functions');
  await box.must(`review undo ${id} --yes`);
  expect(await box.notes()).not.toContain('Keep functions under thirty lines.');
  await box.must(`review accept ${id} --yes`);
  expect(await box.notes()).toContain('Keep functions under thirty lines.');
});

test('the audit verifies, and reports why its finding was deferred', async () => {
  const box = release2();
  await box.must('ponder verify --session cart');
  await box.must('ponder report --session cart');
  const report = readFileSync(join(box.repo, '.ponder/cart/report.md'), 'utf8');
  expect(report).toContain('Evidence: `src/cart.js:2` (verified)');
  expect(report).toContain('Prices move to cents in spring.');
});

test('uninstall takes back what setup wrote for subfolders', async () => {
  const box = release2();
  const extension = join(box.home, '.gemini/extensions/reins-subfolders');
  expect(existsSync(extension)).toBe(true);
  await box.must('uninstall --yes');
  expect(existsSync(extension)).toBe(false);
  const settings = readFileSync(join(box.repo, '.claude/settings.local.json'), 'utf8');
  expect(JSON.parse(settings)).toEqual({ permissions: { allow: ['Bash(ls:*)'] } });
});
