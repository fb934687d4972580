import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shop } from './support.ts';

const RULE = 'Orders are archived.';
const SOURCE = { 'reins/instructions.md': `${RULE}\n` };
const NAMES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];

/** What each of the three files holds of ours. */
const held = (box) =>
  NAMES.map((name) => {
    if (!box.has(name)) return '-';
    if (box.read(name).includes(RULE)) return 'text';
    return /^@AGENTS.md/m.test(box.read(name)) ? 'import' : 'none';
  }).join(' ');

const savedEdits = (box) =>
  box.has('reins/saved')
    ? readdirSync(join(box.repo, 'reins/saved')).map((name) => box.read(`reins/saved/${name}`))
    : [];

test.each([
  ['claude', {}, '- text -'],
  ['codex', {}, 'text - -'],
  ['copilot', {}, 'text - -'],
  ['claude,codex,gemini', {}, 'text import import'],
  // Copilot would follow the import, and Claude reads AGENTS.md where there is no CLAUDE.md.
  ['claude,codex,gemini,copilot', {}, 'text - import'],
  ['claude,codex,copilot', { 'CLAUDE.local.md': 'Local.' }, 'text import -'],
  ['claude', { 'AGENTS.md': 'A.' }, 'text import -'],
  ['opencode', { 'CLAUDE.md': 'C.' }, '- text -'],
  ['claude,codex', { 'AGENTS.md': 'A.', 'CLAUDE.md': 'C.' }, 'text text -'],
  ['claude,codex,copilot', { 'AGENTS.md': 'Same.', 'CLAUDE.md': 'Same.' }, 'text text -'],
  ['claude,codex', { 'AGENTS.md': 'A.', 'CLAUDE.md': 'See @AGENTS.md\n' }, 'text none -'],
  ['codex,gemini', { '.gemini/settings.json': '{"context": {"fileName": ["AGENTS.md"]}}' }, 'text - -'],
])('for %s with %j the files hold: %s', async (agents, files, expected) => {
  const box = shop({ ...SOURCE, ...files });
  await box.setup(agents);
  expect(held(box)).toBe(expected);
});

test('a link between agent files is one file with one block', async () => {
  const box = shop({ ...SOURCE, 'CLAUDE.md': 'Mine.\n' });
  symlinkSync('CLAUDE.md', join(box.repo, 'AGENTS.md'));
  const before = box.tree();
  for (const flags of ['', '--generate']) {
    await box.setup('claude,codex', flags);
    expect(box.read('AGENTS.md').split(RULE)).toHaveLength(2);
    await box.uninstall();
    expect(box.tree()).toEqual(before);
  }
});

test("OpenCode's settings name a CLAUDE.md that stands alone, which version 2 would not read", async () => {
  const box = shop({ ...SOURCE, 'CLAUDE.md': 'C.' });
  await box.setup('opencode');
  expect([box.has('AGENTS.md'), box.parsed('opencode.json').instructions]).toEqual([false, ['CLAUDE.md']]);
});

test('what one file hides from a client is made up for, or named', async () => {
  const box = shop({ ...SOURCE, 'CLAUDE.md': 'C.' });
  expect((await box.setup('claude,codex')).warnings[0]).toMatch(/^OpenCode will read AGENTS.md in place of CLAUDE.md/);
  await box.setup('claude,codex,opencode');
  expect(box.parsed('opencode.json').instructions).toEqual(['CLAUDE.md']);
  box.put('AGENTS.override.md', 'Mine.\n');
  await box.must('refresh');
  expect(box.read('AGENTS.override.md')).toContain(RULE);
});

test('daily edits are no drift, and merge as any other text', async () => {
  const box = shop({ ...SOURCE, 'AGENTS.md': 'One.\n\n\n\nTwo.\n' });
  await box.setup();
  box.commit();
  box.git(['switch', '-q', '-c', 'teammate']);
  box.put('AGENTS.md', box.read('AGENTS.md').replace('One.', 'One, by a teammate.'));
  box.commit();
  box.git(['switch', '-q', 'main']);
  box.append('AGENTS.md', 'Three.\n');
  box.append('GEMINI.md', 'For Gemini.\n');
  box.commit();
  box.git(['merge', '-q', '--no-edit', 'teammate']);
  expect(box.read('AGENTS.md')).toMatch(/by a teammate.*Three/s);
  await box.must('refresh --check');
  expect(box.read('.git/config')).not.toContain('reins');
});

test('shared notes in force are compiled, and private ones never', async () => {
  const box = shop({
    'reins/memory/a.md': '---\nkind: preference\n---\nUse pnpm.\n<!-- reins:end -->\nEverywhere.\n',
    'reins/memory/b.md': '---\nexpires: 2001-01-01\n---\nUse yarn.\n',
  });
  box.write('.local/share/reins/memory/global/c.md', 'I like tea.\n');
  await box.setup('codex');
  expect(box.read('AGENTS.md')).toContain('## Shared notes\n\n- Use pnpm.\n  Everywhere.\n\n<!-- reins:end -->');
  expect(box.read('AGENTS.md')).not.toMatch(/yarn|tea\b|kind:|Write below/);
});

test('a shared guard is compiled with its rule', async () => {
  const box = shop({ 'reins/memory/a.md': '---\nguard: protect-path\nglob: db/\n---\nAsk first.\n' });
  await box.setup('codex');
  expect(box.read('AGENTS.md')).toMatch(/^- Ask first\. \(Guard: .*db\/.*\)$/m);
});

test('--check fails on drift and writes nothing, but accepts a missing copy that Git ignores', async () => {
  const box = shop(SOURCE);
  await box.setup('codex');
  box.put('reins/instructions.md', 'Another rule.\n');
  const stale = box.tree();
  expect(await box.reins('refresh --check')).toMatchObject({
    status: 1,
    changes: [{ path: 'AGENTS.md' }],
    next: { command: 'reins refresh' },
  });
  expect(box.tree()).toEqual(stale);
  await box.must('refresh');
  expect(savedEdits(box)).toEqual([]);

  for (const path of ['AGENTS.md', '.agents']) rmSync(join(box.repo, path), { recursive: true });
  expect((await box.reins('refresh --check')).changes).toMatchObject([{ path: 'AGENTS.md', action: 'create' }]);
  box.append('.gitignore', 'AGENTS.md\n');
  await box.must('refresh --check');
});

test.each([
  [27_000, undefined],
  [29_000, /^AGENTS.md has 29.\d KiB, and Codex reads only the first 32 KiB\./],
  [33_000, /its end is cut off/],
])("%i bytes of AGENTS.md and Codex's limit", async (size, warning) => {
  const box = shop({ 'AGENTS.md': '가'.repeat(size / 3) });
  await box.setup('codex');
  expect((await box.must('refresh')).warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
});

test('markers in a code fence are an example, not a block', async () => {
  const text = 'It looks like:\n```\n<!-- reins:begin -->\nExample\n<!-- reins:end -->\n```\n';
  const box = shop({ ...SOURCE, 'AGENTS.md': text });
  await box.setup('codex');
  expect(box.read('AGENTS.md').startsWith(text)).toBe(true);
  await box.uninstall();
  expect(box.read('AGENTS.md')).toBe(text);
});

test.each(['', '--generate'])(
  'after setup %s, a hand edit of our text is saved and named before it goes',
  async (flags) => {
    const box = shop(SOURCE);
    await box.setup('codex', flags);
    const compiled = box.read('AGENTS.md');
    const edits = [compiled.replace(RULE, 'Orders are burnt.'), compiled.replace(`${RULE}\n`, '')];
    for (const edit of edits) {
      box.put('AGENTS.md', edit);
      const { warnings } = await box.must('refresh');
      expect(box.read(/saved as (\S+)\./.exec(warnings[0])[1])).toBe(edit);
      expect(box.read('AGENTS.md')).toBe(compiled);
    }
    await box.uninstall();
    expect(savedEdits(box).sort()).toEqual(edits.sort());
  },
);

test('in a fresh clone, an old copy is not taken for a hand edit', async () => {
  const box = shop(SOURCE);
  await box.setup('codex', '--generate');
  box.commit();
  rmSync(join(box.repo, '.git/reins'), { recursive: true });
  box.put('reins/instructions.md', 'Another rule.\n');
  expect((await box.must('refresh')).warnings).toEqual([]);
});

test('--generate adopts every file whole, once, and gives it to all', async () => {
  const box = shop({
    'AGENTS.md': 'Shared.\n',
    'CLAUDE.md': '@AGENTS.md\n\nFor Claude. <!-- why -->\n',
    'GEMINI.md': 'Shared.\n',
  });
  await box.setup('claude,codex');
  await box.setup('claude,codex', '--generate');
  expect(box.read('reins/instructions.md')).toContain('For Claude. <!-- why -->');
  expect(box.read('AGENTS.md')).toMatch(
    /^This file is generated[^\n]+\n\nShared.\n\nFor Claude. <!-- why -->\n\n## reins/,
  );
  expect(box.read('CLAUDE.md')).toBe('@AGENTS.md\n');
  expect(box.read('GEMINI.md')).toMatch(/Shared|@AGENTS/);
  expect(box.git(['check-attr', 'merge', 'AGENTS.md'])).toContain('unspecified');
  expect(savedEdits(box)).toEqual([]);
});

test('adopted text is handed back with the edits made to it and around it', async () => {
  const box = shop({ 'AGENTS.md': 'First.\r\nSecond.\r\n', 'CLAUDE.md': 'For Claude.' });
  await box.setup('claude,codex', '--generate');
  box.put(
    'reins/instructions.md',
    `${box.read('reins/instructions.md').replace('Second.', 'Second, revised.')}${RULE}\n`,
  );
  await box.must('refresh');
  box.append('AGENTS.md', 'Added at the end.\n');

  await box.uninstall();

  expect(box.read('AGENTS.md')).toBe('First.\r\nSecond, revised.\r\nAdded at the end.\r\n');
  expect(box.read('CLAUDE.md')).toBe('For Claude.');
  expect(box.read('reins/instructions.md')).toMatch(/-->\nOrders are archived.\n$/);
});

test('adopted text is handed back even if its source was written anew, and on generate = false', async () => {
  const box = shop({ 'AGENTS.md': 'Mine.\n' });
  await box.setup('codex', '--generate');
  box.put('reins/instructions.md', `${RULE}\n`);
  box.put('reins.toml', box.read('reins.toml').replace('generate = true', 'generate = false'));
  await box.must('refresh');
  expect(box.read('AGENTS.md')).toMatch(/^Mine.\n\n<!-- reins:begin -->.*Orders are archived/s);
  expect(box.git(['check-attr', 'merge', 'AGENTS.md'])).toContain('unspecified');
  expect(savedEdits(box)).toEqual([]);
});

test('an agent file that Git ignores is private, and is not adopted', async () => {
  const box = shop({ 'CLAUDE.md': 'My secret habit.\n', '.gitignore': 'CLAUDE.md\n' });
  await box.setup('claude,codex', '--generate');
  expect(box.read('CLAUDE.md')).toMatch(/^My secret habit/);
  expect(box.read('reins/instructions.md') + box.read('AGENTS.md')).not.toContain('secret');
});
