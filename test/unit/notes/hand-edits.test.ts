import { expect, test } from 'vitest';
import { guardsIn } from '../../../src/guards/load.ts';
import { parseNote, withField } from '../../../src/notes/format.ts';

const FIELDS = 'guard: protect-path\nglob: *.lock\naction: warn\n';
const CLEAN = `---\n${FIELDS}---\nWhy.\n`;

const read = (text: string, name = 'a.md') =>
  guardsIn([{ path: name, target: `reins/memory/${name}`, root: '/p', project: 'p', text }], 0);

test.each([
  ['as it is', CLEAN],
  ['after blank lines', `\n\n${CLEAN}`],
  ['with curly quotes', CLEAN.replace('*.lock', '“*.lock”')],
  ['with a margin', CLEAN.replace(/^(?=\w+:)/gm, '  ')],
  ["with the person's own fields", CLEAN.replace('glob', 'title: A\ndate: B\nsection: C\ntags:\n- d\nglob')],
])('a guard is read %s', (_, text) => {
  const rule = { kind: 'protect-path', glob: '*.lock', action: 'warn' };
  expect(read(text)).toEqual({ guards: [expect.objectContaining({ rule, reason: 'Why.' })], problems: [] });
});

test.each([
  [`\`\`\`markdown\n${CLEAN}\`\`\`\n`, 'Markdown fence'],
  [`~~~yaml\n${FIELDS}~~~\nWhy.\n`, 'Markdown fence'],
  [`${FIELDS}\nWhy.\n`, 'between two lines of ---'],
  [`Here is the guard:\n\n\`\`\`\n${CLEAN}\`\`\`\n`, 'at the top of the file', 'guard-locks.md'],
  [CLEAN.replace('action', 'acton'), '"acton" looks like a slip for "action"'],
  [CLEAN.replace('action', 'actoin'), 'slip for "action"'],
  [CLEAN.replace('action: warn', 'exsting_only: true'), 'slip for "existing-only"'],
  [CLEAN.replace('action: warn', 'expries: 2020-01-01'), 'slip for "expires"'],
  [CLEAN.replace('guard', 'gaurd'), 'must be written as "guard: protect-path"'],
  [CLEAN.replace('guard', 'kind'), 'must be written as "guard: protect-path"'],
  [`\n${CLEAN.replace('*.lock', '"*.lock')}`, 'line 4'],
])('%j is a problem: %s', (text, cause, name = 'a.md') => {
  expect(read(text, name)).toEqual({ guards: [], problems: [{ path: name, fault: expect.stringContaining(cause) }] });
});

test('a plain note may show a guard as an example', () => {
  expect(read(`Write guards like this:\n\n\`\`\`\n${CLEAN}\`\`\`\n`)).toEqual({ guards: [], problems: [] });
});

test('setting a field leaves the rest as it was typed', () => {
  expect(withField(CLEAN, 'action', 'ask')).toBe(CLEAN.replace('warn', 'ask'));
  expect(parseNote(withField('Why.', 'expires', '2020-01-01'))).toMatchObject({
    fields: { expires: '2020-01-01' },
    body: 'Why.',
  });
});
