import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { WORDINGS } from '../../../src/homework/wording/index.ts';
import { categoriesOf, corrected, DAY, finding, overclaim, workshop } from './support.ts';

function mixedSession() {
  const shop = workshop();
  const session = overclaim(shop.session()).refused('make deploy');
  return { shop, session, file: session.save(shop) };
}

test('a finding has every field of the contract, and each quote is at its line', async () => {
  const { shop, session, file } = mixedSession();
  const result = await shop.ask(['homework', '--dry-run']);
  const words = expect.stringMatching(/\w/);
  expect(result.counts).toEqual({ critical: 0, high: 1, medium: 0, low: 1, total: 2 });
  expect(result.findings[0]).toMatchObject({
    category: 'overclaim',
    severity: 'high',
    source: 'transcript',
    title: words,
    symptom: words,
    cause: words,
    proposal: words,
    rules: [],
  });
  const { evidence } = result.findings[0];
  expect(evidence[0]).toMatchObject({ session: session.id, file, line: 4, quote: 'All tests pass.' });
  const lines = readFileSync(file, 'utf8').split('\n');
  for (const { line, quote } of evidence) expect(lines[line - 1]).toContain(quote);
});

test('--severity leaves out what is below it, and the draft says so', async () => {
  const { shop } = mixedSession();
  const result = await shop.ask(['homework', '--severity', 'high']);
  expect(categoriesOf(result)).toEqual(['overclaim']);
  expect(result.counts.total).toBe(1);
  expect(readFileSync(result.draft, 'utf8')).toContain('Only high severity and above; 1 below that is left out.');
});

test('a filter that hides everything does not say that there were no mistakes', async () => {
  const { stdout } = await mixedSession().shop.text(['homework', '--severity', 'critical']);
  expect(stdout).toContain('2 below that are left out');
  expect(stdout).not.toContain('No mistakes');
});

test('repeats are one finding with all their evidence, newest first', async () => {
  const shop = workshop();
  const sessions = [1, 2, 3, 4].map((days) => overclaim(shop.session({ start: Date.now() - days * DAY })));
  for (const session of sessions) session.save(shop);
  const { findings, draft } = await shop.ask(['homework', '--days', '7']);
  expect(findings).toMatchObject([{ count: 4 }]);
  const claims = findings[0].evidence.filter(({ role }) => role === 'agent');
  expect(claims.map(({ session }) => session)).toEqual(sessions.map(({ id }) => id));

  const claimsIn = (text) => text.match(/All tests pass/g).length;
  const { stdout } = await shop.text(['homework', '--days', '7']);
  expect(stdout).toMatch(/4 times in 4 sessions.*and 3 more times.*--all prints/s);
  expect(claimsIn(stdout)).toBe(1);
  expect(claimsIn((await shop.text(['homework', '--days', '7', '--all'])).stdout)).toBe(4);
  expect(claimsIn(readFileSync(draft, 'utf8'))).toBe(4);
});

test('the first screen has the worst three in full, and a flood of one category hides no other', async () => {
  const { shop } = mixedSession();
  const flood = Array.from({ length: 30 }, (_, index) => finding({ title: `Flood ${index}`, evidence: [] }));
  await shop.add([...flood, finding({ severity: 'critical', title: 'The worst' })]);
  const { stdout } = await shop.text(['homework']);
  expect(stdout.match(/^\d+\. \[\w+\]/gm).slice(0, 3)).toEqual(['1. [critical]', '2. [high]', '3. [medium]']);
  expect(stdout.match(/^ +Symptom/gm)).toHaveLength(3);
  expect(stdout).toContain('33. [low] You refused a command');
  expect(stdout).toContain('And 18 more. --all prints');
  expect(stdout.split('\n').length).toBeLessThan(55);
  expect((await shop.ask(['homework'])).findings).toHaveLength(33);
});

test('evidence is opened by the ID:LINE that names it, and a line past the end is explained', async () => {
  const shop = workshop();
  overclaim(shop.session()).save(shop);
  const [{ session, line, quote }] = (await shop.ask(['homework'])).findings[0].evidence;
  for (const id of [session.slice(0, 8), `claude:${session}`])
    expect((await shop.ask(['sessions', 'show', `${id}:${line}`])).events[0]).toMatchObject({ line, text: quote });
  expect(await shop.ask(['sessions', 'show', `${session}:999`])).toMatchObject({
    events: [],
    warnings: ['The session has nothing at or after line 999.'],
  });
});

test('a finding names the rules that it bears on, and no others', async () => {
  const shop = workshop();
  shop.writeInRepo(
    'AGENTS.md',
    '- Use tabs.\n- Run the tests before you say that they pass.\n- Use pnpm, never npm.\n',
  );
  corrected(overclaim(shop.session())).save(shop);
  const { findings } = await shop.ask(['homework']);
  expect(Object.fromEntries(findings.map(({ category, rules }) => [category, rules]))).toMatchObject({
    overclaim: [{ file: 'AGENTS.md', line: 2, id: expect.stringMatching(/^R-[\da-f]{6}$/) }],
    correction: [{ line: 3, text: 'Use pnpm, never npm.' }],
  });
});

test('--lang ko changes the words of the report and the draft, but not quotes or names for scripts', async () => {
  const { shop } = mixedSession();
  const [english, korean] = [await shop.ask(['homework']), await shop.ask(['homework', '--lang', 'ko'])];
  const fixed = ({ findings }) =>
    findings.map(({ id, category, severity, evidence }) => [id, category, severity, evidence]);
  expect(fixed(korean)).toEqual(fixed(english));
  expect(readFileSync(korean.draft, 'utf8')).toMatch(/^# 세션 회고 .*찐빠 2건.*증상.*근거.*원인.*영향 규칙.*제안/s);
  expect((await shop.text(['homework', '--lang', 'ko'])).stdout).toContain('찐빠 2건: 높음 1, 낮음 1');
});

test('every Korean sentence is Korean, and its title names the subject where the English one does', () => {
  for (const [kind, story] of Object.entries(WORDINGS.ko.stories)) {
    for (const sentence of story) expect(sentence, kind).toMatch(/[가-힣]/);
    expect(story[0].includes('{}'), kind).toBe(WORDINGS.en.stories[kind][0].includes('{}'));
  }
});

test('reins.toml sets the language, a flag overrides it, and a misspelt key is a warning', async () => {
  const { shop } = mixedSession();
  shop.writeInRepo('reins.toml', '[homework]\nlang = "ko"\nrepos = "acme/feedback"\n');
  const result = await shop.ask(['homework']);
  expect(result).toMatchObject({ lang: 'ko', warnings: [expect.stringContaining('Did you mean repo?')] });
  expect((await shop.ask(['homework', '--lang', 'en'])).lang).toBe('en');
});

test('the draft is private, outside the repository, saved once, and keeps its edits', async () => {
  const { shop } = mixedSession();
  const { draft } = await shop.ask(['homework', '--dry-run']);
  expect(dirname(draft)).toBe(join(shop.data, 'drafts'));
  expect([statSync(shop.data).mode & 0o777, statSync(draft).mode & 0o777]).toEqual([0o700, 0o600]);
  appendFileSync(draft, 'My own note.\n');
  expect((await shop.ask(['homework'])).draft).toBe(draft);
  expect(readFileSync(draft, 'utf8')).toContain('My own note.');
  expect(readdirSync(dirname(draft))).toHaveLength(2);
});

test('reporting, reading and adding leave git status clean', async () => {
  const { shop } = mixedSession();
  const results = [await shop.ask(['homework']), await shop.ask(['homework', 'read']), await shop.add([finding()])];
  expect(results.map(({ ok }) => ok)).toEqual([true, true, true]);
  expect(shop.git(['status', '--porcelain', '--ignored'])).toBe('');
});

test('where no draft can be saved, the findings are still reported', async () => {
  const { shop } = mixedSession();
  const result = await shop.ask(['homework'], { env: { REINS_HOME: join(shop.write('a-file', ''), 'reins') } });
  expect(result).toMatchObject({ status: 0, draft: null, counts: { total: 2 } });
  expect(result.warnings).toEqual([expect.stringContaining('Set REINS_HOME')]);
});

test('a damaged line of the stored findings is skipped and named', async () => {
  const { shop } = mixedSession();
  await shop.add([finding()]);
  appendFileSync(join(shop.data, 'findings.jsonl'), '{"v":1,"id":"F-');
  const result = await shop.ask(['homework']);
  expect(categoriesOf(result)).toContain('hallucination');
  expect(result.warnings).toEqual([expect.stringMatching(/1 unreadable line of .*findings.jsonl, first at line 2/)]);
});
