import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { citationsIn, readRules } from '../../../src/instructions/rulebook.ts';
import { sandbox } from '../../support/sandbox.ts';

function rulebook(files) {
  const box = sandbox();
  for (const [path, content] of Object.entries(files)) box.write(join(box.repo, path), content);
  return readRules(box.repo, box);
}
const rulesIn = async (markdown) => citationsIn(await rulebook({ 'AGENTS.md': markdown }));
const textsOf = (rules) => rules.map(({ text }) => text);

test.each([
  ['items and paragraphs', '# Shop\n\n- One\n  more.\n2. Two.\n\nThree.', ['One more.', 'Two.', 'Three.']],
  ['front matter and comments', '---\nglobs: "*.ts"\n--- \n<!-- Not\nthis. -->\nOne.', ['One.']],
  ['dividers that are not front matter', '---\n- One.\n---\n- Two.', ['One.', 'Two.']],
  ['an underlined heading', 'Shop\n====\n\nOne.\n---\n', ['One.']],
  ['a table', '| When | Do |\n|---|:-:|\n| Release | Ask |\n| Fix | Test |', ['| Release | Ask |', '| Fix | Test |']],
  ['a quote and a check box', '> - One.\n> - [x] Two.', ['One.', 'Two.']],
  ['code after a colon', 'Build with:\n\n```sh\nmake\n```\nTwo.', ['Build with: make', 'Two.']],
  ['code on its own', 'One.\n\n````md\n```\n- Not this.\n```\n````\n- Two.', ['One.', 'Two.']],
  ['inline code in three backticks', '```make``` builds it.\n\n- Two.', ['```make``` builds it.', 'Two.']],
])('rules are read from %s', async (_, markdown, texts) => {
  expect(textsOf(await rulesIn(markdown))).toEqual(texts);
});

test("a rule's id follows its words, not its place, marker, case or wrapping", async () => {
  const [rule] = await rulesIn('- Use pnpm, never npm.');
  const [, moved, changed] = await rulesIn('# New\n\n1. First.\n2. use pnpm,\n   never npm.\n3. Use pnpm, never yarn.');
  expect(rule.id).toBe('R-905e73');
  expect(moved).toMatchObject({ id: rule.id, line: 4 });
  expect(changed.id).not.toBe(rule.id);
});

const CLEAN = '---\ndescription: x\n---\n# Café\n\n- Keep the café\n  module.\n- Use tabs.\n';
test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['a byte order mark', `\ufeff${CLEAN}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['trailing spaces', CLEAN.replaceAll('\n', '  \n')],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['decomposed accents', CLEAN.normalize('NFD')],
])('a file with %s gives the same rules', async (_, content) => {
  expect(await rulesIn(content)).toEqual(await rulesIn(CLEAN));
  expect(textsOf(await rulesIn(content))).toEqual(['Keep the café module.', 'Use tabs.']);
});

test('a file in another encoding is read as far as it can be, with a warning', async () => {
  const { rules, warnings } = await rulebook({ 'AGENTS.md': Buffer.from(CLEAN, 'latin1') });
  expect(textsOf(rules)).toContain('Use tabs.');
  expect(warnings).toEqual([expect.stringMatching(/AGENTS.md: line 4 .* not UTF-8/)]);
});

test("every client's files and their imports are read, once each, and only inside the project", async () => {
  const book = await rulebook({
    'CLAUDE.md': '@AGENTS.md\n@docs/style.md\n@../outside.md\n',
    'AGENTS.md': '- Shared.',
    'GEMINI.md': '- Shared.\n- Gemini.',
    '.cursor/rules/deep/a.mdc': '- Cursor.',
    'docs/style.md': '- Imported.\n\n@../CLAUDE.md',
    '../outside.md': '- Outside.',
  });
  expect(textsOf(citationsIn(book)).sort()).toEqual(['Cursor.', 'Gemini.', 'Imported.', 'Shared.']);
});

test('a file that cannot be read is named, and the others still count', async () => {
  const box = sandbox();
  mkdirSync(join(box.repo, 'CLAUDE.md'));
  symlinkSync('gone.md', join(box.repo, 'GEMINI.md'));
  box.write(join(box.repo, 'AGENTS.md'), '- One.');
  expect(await readRules(box.repo, box)).toMatchObject({
    rules: [{ text: 'One.' }],
    warnings: [expect.stringContaining('CLAUDE.md were not read')],
  });
});

test('each file knows the clients that load it, and how far it reaches', async () => {
  const box = sandbox();
  box.write('.claude/CLAUDE.md', '- Mine.');
  const files = {
    'CLAUDE.md': '- Claude.',
    '.claude/rules/api.md': '---\npaths:\n  - "api/**/*.{ts,tsx}"\n  - db/**\n---\n- Scoped.',
    '.cursor/rules/css.mdc': '---\nglobs: *.css, *.scss\nalwaysApply: false\n---\n- Cursor.',
    '.github/instructions/py.instructions.md': '---\napplyTo: "**/*.py"\n---\n- Copilot.',
    'web/AGENTS.md': '- Nested.',
    'vendor/lib/AGENTS.md': '- Not ours.',
    'docs/notes.md': '- Not loaded.',
  };
  for (const [path, content] of Object.entries(files)) box.write(join(box.repo, path), content);
  const { rules } = await readRules(box.repo, box);
  const byText = Object.fromEntries(rules.map(({ text, paths, source }) => [text, { paths, ...source }]));
  expect(Object.keys(byText).sort()).toEqual(['Claude.', 'Copilot.', 'Cursor.', 'Mine.', 'Nested.', 'Scoped.']);
  expect(byText).toMatchObject({
    'Claude.': { clients: expect.not.arrayContaining(['codex', 'gemini']), personal: false },
    'Scoped.': { paths: ['api/**/*.{ts,tsx}', 'db/**'], clients: expect.arrayContaining(['claude']) },
    'Cursor.': { paths: ['*.css', '*.scss'], clients: ['cursor'] },
    'Copilot.': { paths: ['**/*.py'], clients: ['copilot'] },
    'Nested.': { folder: 'web' },
    'Mine.': { personal: true, name: '~/.claude/CLAUDE.md' },
  });
});
