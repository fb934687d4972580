import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRules } from '../../../src/instructions/rulebook.ts';
import { sandbox } from '../../support/sandbox.ts';

function rulebook(files) {
  const box = sandbox();
  for (const [path, content] of Object.entries(files)) box.write(join(box.repo, path), content);
  return readRules(box.repo);
}
const rulesIn = (markdown) => rulebook({ 'AGENTS.md': markdown }).rules;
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
])('rules are read from %s', (_, markdown, texts) => {
  expect(textsOf(rulesIn(markdown))).toEqual(texts);
});

test("a rule's id follows its words, not its place, marker, case or wrapping", () => {
  const [rule] = rulesIn('- Use pnpm, never npm.');
  const [, moved, changed] = rulesIn('# New\n\n1. First.\n2. use pnpm,\n   never npm.\n3. Use pnpm, never yarn.');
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
])('a file with %s gives the same rules', (_, content) => {
  expect(rulesIn(content)).toEqual(rulesIn(CLEAN));
  expect(textsOf(rulesIn(content))).toEqual(['Keep the café module.', 'Use tabs.']);
});

test('a file in another encoding is read as far as it can be, with a warning', () => {
  const { rules, warnings } = rulebook({ 'AGENTS.md': Buffer.from(CLEAN, 'latin1') });
  expect(textsOf(rules)).toContain('Use tabs.');
  expect(warnings).toEqual([expect.stringMatching(/AGENTS.md: line 4 .* not UTF-8/)]);
});

test("every client's files and their imports are read, once each, and only inside the project", () => {
  const { rules } = rulebook({
    'CLAUDE.md': '@AGENTS.md\n@docs/style.md\n@../outside.md\n',
    'AGENTS.md': '- Shared.',
    'GEMINI.md': '- Shared.\n- Gemini.',
    '.cursor/rules/deep/a.mdc': '- Cursor.',
    'docs/style.md': '- Imported.\n\n@../CLAUDE.md',
    '../outside.md': '- Outside.',
  });
  expect(textsOf(rules).sort()).toEqual(['Cursor.', 'Gemini.', 'Imported.', 'Shared.']);
});

test('a file that cannot be read is named, and the others still count', () => {
  const box = sandbox();
  mkdirSync(join(box.repo, 'CLAUDE.md'));
  symlinkSync('gone.md', join(box.repo, 'GEMINI.md'));
  box.write(join(box.repo, 'AGENTS.md'), '- One.');
  expect(readRules(box.repo)).toMatchObject({
    rules: [{ text: 'One.' }],
    warnings: [expect.stringContaining('CLAUDE.md were not read')],
  });
});
