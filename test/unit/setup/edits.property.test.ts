import fc from 'fast-check';
import { applyEdits, modify, parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { exactText } from '../../../src/base/exact-text.ts';
import { withBlock, withoutBlock } from '../../../src/setup/edit/block.ts';
import { JsonFile } from '../../../src/setup/edit/json.ts';
import { withoutTable, withTable } from '../../../src/setup/edit/toml.ts';

const RUNS = { seed: 6, numRuns: 150 };
const lineEnd = fc.constantFrom('\n', '\r\n');

const HOOK = { hooks: [{ type: 'command', command: 'reins hook claude SessionStart' }] };
const ENTRIES = [
  { at: ['mcpServers', 'reins'], value: { command: 'reins', args: ['mcp'] } },
  { at: ['hooks', 'SessionStart', 'reins hook claude'], value: HOOK, inList: true },
  { at: ['permissions', 'ask', 'Bash(a/b~:*)'], value: 'Bash(a/b~:*)', inList: true },
  { at: ['permissions', 'ask', 'second'], value: 'second', inList: true },
];

const word = fc.constantFrom('a', 'ключ', '//', '/* x */', '}', '",', '😀', '');
const other = fc.oneof(word, fc.integer(), fc.constant(null), fc.array(word, { maxLength: 2 }));
const some = (shape) => fc.record({ ...shape, x: other, y: other }, { requiredKeys: [] });
const settings = some({
  mcpServers: some({}),
  hooks: some({ SessionStart: fc.array(some({}), { maxLength: 2 }) }),
  permissions: some({ ask: fc.array(fc.oneof(word, fc.constant('second')), { maxLength: 3 }) }),
});

/** Writes a value with any space, and in JSONC any comment or trailing comma, wherever the grammar allows one. */
const written = (jsonc: boolean) => {
  const gaps = [
    '',
    '',
    ' ',
    '\n',
    '\n  ',
    '\n\t',
    '\n\n    ',
    ' \n',
    ...(jsonc ? [' // a, "b"\n', '/* ] */', '\n// c\n', '/*\n*/ '] : []),
  ];
  return fc.tuple(settings, fc.infiniteStream(fc.nat(1000)), lineEnd).map(([value, choices, end]) => {
    const gap = () => gaps[choices.next().value % gaps.length];
    const print = (part): string => {
      if (part === null || typeof part !== 'object') return JSON.stringify(part);
      const isList = Array.isArray(part);
      const children = Object.entries(part).map(
        ([key, child]) => `${gap()}${isList ? '' : `"${key}"${gap()}:${gap()}`}${print(child)}${gap()}`,
      );
      const trailing = jsonc && children.length && choices.next().value % 3 === 0 ? ',' : '';
      return `${isList ? '[' : '{'}${children.join(',')}${trailing}${gap()}${isList ? ']' : '}'}`;
    };
    return (gap() + print(value) + gap()).replaceAll('\n', end);
  });
};

function added(text, trailingCommas, history?) {
  const file = new JsonFile('f', text, history, { trailingCommas });
  for (const entry of ENTRIES) file.put(entry);
  // Through JSON, as the receipt is.
  return { text: file.text, history: JSON.parse(JSON.stringify(file.history)) };
}

function removed({ text, history }, trailingCommas) {
  const file = new JsonFile('f', text, history, { trailingCommas });
  for (const pointer of history.added.toSorted()) file.remove(pointer);
  return file.text;
}

const isSubsequence = (part: string, whole: string) =>
  part.split('').reduce((at, unit) => (at < 0 ? at : whole.indexOf(unit, at) + 1 || -1), 0) >= 0;

test.each([
  ['JSON', false],
  ['JSONC', true],
])('%s: adding and then removing gives back every byte', (_, jsonc) => {
  const file = fc.oneof(
    { arbitrary: written(jsonc), weight: 20 },
    fc.constantFrom(null, '', ' \r\n', ...(jsonc ? ['// Soon'] : [])),
  );
  fc.assert(
    fc.property(file, (text) => {
      const after = added(text, jsonc);
      const value = jsonc ? parse(after.text) : JSON.parse(after.text);
      expect(value.mcpServers.reins).toEqual(ENTRIES[0].value);
      expect(value.hooks.SessionStart.at(-1)).toEqual(HOOK);
      expect(value.permissions.ask).toEqual(expect.arrayContaining(['Bash(a/b~:*)', 'second']));
      expect(isSubsequence((text ?? '').replace(/[ \t]/g, ''), after.text)).toBe(true);
      if (text?.includes('\r\n')) expect(after.text).not.toMatch(/(?<!\r)\n/);
      expect(added(after.text, jsonc, after.history)).toEqual(after);
      expect(removed(after, jsonc)).toBe(text);
    }),
    RUNS,
  );
});

test.each([
  ['JSON', false],
  ['JSONC', true],
])("%s: another program's edits in between survive", (_, jsonc) => {
  const place = fc.constantFrom(
    ['z'],
    ['mcpServers', 'z'],
    ['hooks', 'Stop'],
    ['hooks', 'SessionStart', -1],
    ['permissions', 'ask', -1],
    ['permissions', 'ask', 0],
  );
  const comments = (text: string) => text.replace(/"(?:[^"\\]|\\.)*"/g, '').match(/\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g);
  fc.assert(
    fc.property(
      written(jsonc),
      fc.array(place, { minLength: 1, maxLength: 3 }),
      fc.boolean(),
      (text, places, rewrites) => {
        const edit = (source: string) =>
          places.reduce(
            (edited, path) => applyEdits(edited, modify(edited, path, 'theirs', { isArrayInsertion: true })),
            source,
          );
        const after = added(text, jsonc);
        // Some programs write the whole file anew.
        const edited = rewrites ? JSON.stringify(parse(edit(after.text)), null, 4) : edit(after.text);
        const result = removed({ ...after, text: edited }, jsonc);
        const errors = [];
        expect(parse(result, errors, { allowTrailingComma: jsonc })).toEqual(parse(edit(JSON.stringify(parse(text)))));
        expect(errors).toEqual([]);
        if (!rewrites) expect(comments(result)).toEqual(comments(text));
      },
    ),
    RUNS,
  );
});

const fileOf = (lines) =>
  fc
    .tuple(lines, lineEnd, fc.boolean())
    .map(([list, end, ended]) => ({ end, text: list.join(end) + (ended && list.length ? end : '') }));

const ignoreFile = fileOf(
  fc.array(fc.constantFrom('', ' ', 'dist/', '# reins', '!keep', '# reins:begin soon', '*.log\r', 'émoji😀'), {
    maxLength: 6,
  }),
);

test.each(['hash', 'html'] as const)('a block with %s comments goes without a trace, in any encoding', (style) => {
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`${text}\xe9`, 'latin1'),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  ];
  const through = (bytes, edit) => exactText(bytes).encode(edit(exactText(bytes).text));
  fc.assert(
    fc.property(ignoreFile, fc.constantFrom(...encodings), ({ text }, encode) => {
      const original = encode(text);
      const first = through(original, (source) => withBlock(source, style, 'one\n\n한글', 'f'));
      const second = through(first, (source) => withBlock(source, style, 'two', 'f'));
      expect(first.subarray(0, original.length)).toEqual(original);
      expect(through(second, (source) => withBlock(source, style, 'two', 'f'))).toEqual(second);
      expect(through(second, (source) => withoutBlock(source, style, 'f'))).toEqual(original);
    }),
    RUNS,
  );
});

test('ignore rules that are added above and below the block survive, each on its line', () => {
  fc.assert(
    fc.property(ignoreFile, ({ text, end }) => {
      const edited = `above${end}${withBlock(text, 'hash', '/ours', 'f')}below${end}`;
      const rules = (source: string) =>
        source
          .split(/\r*\n/)
          .map((line) => line.trim())
          .filter(Boolean);
      expect(rules(withoutBlock(edited, 'hash', 'f'))).toEqual(['above', ...rules(text), 'below']);
      if (text.endsWith('\n')) expect(withoutBlock(edited, 'hash', 'f')).toBe(`above${end}${text}below${end}`);
    }),
    RUNS,
  );
});

test('TOML: the table goes without a trace, and tables added after the block or inside it survive', async () => {
  const parts = ['# Note', '', 'model = "x"  # why', 'list = [\n  [1],\n]', 'text = """\n[fake]\n"""'];
  const tables = ['[tui]\n  a = 1', '[mcp_servers.docs]\ncommand = "d"', '[[rule]]\nb = 2', '["a.b"] # odd'];
  const toml = fileOf(
    fc
      .tuple(fc.shuffledSubarray(parts), fc.shuffledSubarray(tables))
      .map((lists) => lists.flat().join('\n').split('\n')),
  );
  const [table, body] = [['mcp_servers', 'reins'], '[mcp_servers.reins]\ncommand = "reins"'];
  await fc.assert(
    fc.asyncProperty(toml, fc.boolean(), async ({ text, end }, inside) => {
      const after = await withTable(text, table, body, 'f');
      expect(parseToml(after).mcp_servers.reins.command).toBe('reins');
      expect(await withoutTable(after, table, 'f')).toBe(text);

      const theirs = `${end}[projects."/a b"]${end}trust_level = "trusted"${end}`;
      const edited = inside ? after.replace('# reins:end', `${theirs}# reins:end`) : after + theirs;
      expect(await withTable(edited, table, body, 'f')).toBe(edited);
      const changed = await withTable(edited, table, `${body}\nargs = []`, 'f');
      for (const source of [edited, changed])
        expect(parseToml(await withoutTable(source, table, 'f'))).toEqual(parseToml(text + end + theirs));
    }),
    RUNS,
  );
});
