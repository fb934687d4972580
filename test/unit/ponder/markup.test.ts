import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { grid, paragraph, passage, prose } from '../../../src/ponder/report/markup.ts';

const markdown = new MarkdownIt({ html: true, linkify: false });
const tagsIn = (text) => new Set([...markdown.render(text).matchAll(/<([^\s/>]+)/g)].map(([, name]) => name));

test('a code span stays as it was written', () => {
  expect(prose('Use `i < rows.length` (`a_b*`), not <b>.')).toBe('Use `i < rows.length` (`a_b*`), not \\<b>.');
});

test('a passage keeps its paragraphs, and shows fenced code as code', () => {
  expect(passage('One\ntwo.\n\n# Three\n```js\na < b\n\n<b>\n```\nFour')).toBe(
    'One two.\n\n\\# Three\n\n    a < b\n    \n    <b>\n\nFour',
  );
});

test('nothing in or around a code span becomes markup, or is lost', () => {
  const unit = fc.constantFrom('`', ' `', '` ', '\\', '<img>', '[', ']', ']:', '(x)', '*', '|', ' ', 'a', '!', '\n');
  const property = fc.property(fc.string({ unit, maxLength: 12 }), (part) => {
    const text = `${part} end`;
    expect([...tagsIn(paragraph(text))].filter((name) => name !== 'code')).toEqual(['p']);
    const table = markdown.render(grid(['h'], [[prose(text)]]));
    expect(table).toContain('end');
    expect(table).not.toMatch(/<(?:img|a|em|strong)\b/);
  });
  fc.assert(property, { seed: 2, numRuns: 1000 });
});
