import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finding, jsonLines, ponderBox, seeded, unit, VOICES, voices } from '../../support/ponder.ts';
import { ROOT } from '../../support/sandbox.ts';

const FINDINGS = ['a', 'b', 'c'].map((name) => finding(name, { title: `数 and “${name}”` }));
const PRETTY = JSON.stringify({ version: 1, findings: FINDINGS }, null, 2);

async function surveyed(names = ['a', 'b', 'c']) {
  const shop = ponderBox();
  await shop.begin('', names);
  await shop.feed('units', names.map(unit));
  return shop;
}

test.each([
  ['a document', [PRETTY]],
  ['a list', [JSON.stringify(FINDINGS)]],
  ['lines, with blanks and no last newline', [`\n${jsonLines(FINDINGS).replaceAll('\n', '\n\n').trimEnd()}`]],
  ['a BOM and CRLF', [`\ufeff${jsonLines(FINDINGS).replaceAll('\n', '\r\n')}`]],
  ['UTF-16', [Buffer.from(`\ufeff${PRETTY}`, 'utf16le')]],
  [
    'several files of each kind',
    [JSON.stringify(FINDINGS[0], null, 2), '', jsonLines([FINDINGS[1]]), JSON.stringify([FINDINGS[2]])],
  ],
])('findings may come as %s', async (_, contents) => {
  const shop = await surveyed();
  await shop.must(['grade', '--file', ...contents.map((content, index) => shop.put(`in-${index}`, content))]);
  expect(shop.stored('findings.json').findings).toMatchObject(FINDINGS);
});

test('a fault is named by its file and line, in a document too', async () => {
  const shop = await surveyed();
  shop.put('one.json', PRETTY.replace('"u.b"', '"u.x"'));
  shop.put('two.jsonl', jsonLines([FINDINGS[0], { ...FINDINGS[1], score: 2.5 }, 'text']));
  shop.put('latin.json', Buffer.from(JSON.stringify(finding('a', { title: 'café' })), 'latin1'));
  const { problems } = await shop.ask('grade --file one.json --file two.jsonl');
  expect(problems.map(({ source, line }) => `${source}:${line}`)).toEqual([
    'one.json:19',
    'two.jsonl:2',
    'two.jsonl:3',
  ]);
  expect(await shop.ask('grade --file latin.json')).toMatchObject({ exit: 1, error: 'bad_encoding' });
  expect(await shop.ask('grade --file none.json')).toMatchObject({ exit: 1, error: 'no_such_file' });
});

test.each([
  ['flat', [voices()]],
  ['wrapped', [{ perspectives: voices() }]],
  ['as a list', [VOICES.map((perspective) => ({ perspective, ...voices()[perspective] }))]],
  ['a voice a line', VOICES.map((name) => voices([name]))],
])('a deliberation may come %s', async (_, values) => {
  const shop = await surveyed();
  await shop.feed('grade', FINDINGS);
  for (const bad of [{}, { skeptic: { argument: '' } }, { skeptic: { argument: 'x', confidence: 2 } }])
    expect((await shop.send('deliberate', [bad])).exit).toBe(1);
  await shop.feed('deliberate', values);
  expect(shop.stored('passes/01/deliberation.json')).toMatchObject(voices());
});

test('batches carry the rubric, and their files are graded in one call', async () => {
  const shop = await surveyed(Array.from({ length: 25 }, (_, index) => `m${index}`));
  const { batches, next } = await shop.must('batches');
  expect(batches.map(({ units }) => units.length)).toEqual([9, 8, 8]);
  expect(next.command).toContain('grade --file .ponder/tmp/batch/audit.findings-*.jsonl');
  expect((await shop.text('batches --batch 2')).stdout).toMatch(/u\.m9.*audit.findings-02.jsonl.*## Dimensions/s);
  const files = batches
    .slice(1)
    .map(({ output, units }) => shop.put(output, jsonLines(units.map(({ id }) => finding(id.slice(2))))));
  expect((await shop.must(['grade', '--file', ...files])).count).toBe(16);
  expect((await shop.must('batches')).batches).toMatchObject([
    { units: batches[0].units, shape: expect.stringContaining('"op":"add"') },
  ]);
});

test('--scan takes what Git does not ignore, with distinct ids', async () => {
  const shop = ponderBox();
  await shop.begin('', ['a']);
  for (const path of ['src/a js', 'src/deep/값.js', 'src/out.log', 'other.js']) shop.put(path, 'x\n');
  shop.put('.gitignore', '*.log\n');
  const { units } = await shop.must('units --scan src');
  expect(units.map(({ id }) => id)).toEqual(['file.src.a-js', 'file.src.a-js-2', 'file.src.deep.값-js']);
});

test('--strict-scope is exit 2 for an omitted file', async () => {
  const shop = ponderBox();
  await shop.begin();
  const line = 'units --scan src --strict-scope';
  expect(await shop.send(line, [unit('a')])).toMatchObject({ exit: 2, omitted: ['src/b.js', 'src/c.js'] });
  expect((await shop.send('units', [unit('a'), unit('a'), { id: 'Not A Slug' }])).problems).toHaveLength(2);
  await shop.feed(line, [unit('a'), { id: 'u.b', path: './src/b.js' }, { id: 'u.c', path: 'src/c.js:1-2' }]);
});

test('--diff takes committed, uncommitted and new files, and no deleted one', async () => {
  const shop = ponderBox();
  await shop.begin('', ['a', 'b', 'c', 'd']);
  shop.git(['add', 'src']);
  shop.git(['commit', '-qm', 'Base']);
  shop.put('src/a.js', 'changed\n');
  shop.git(['commit', '-qam', 'Change']);
  for (const path of ['src/b.js', 'src/new.js']) shop.put(path, 'changed\n');
  rmSync(join(shop.repo, 'src/c.js'));
  expect(await shop.ask('units --diff nowhere')).toMatchObject({ exit: 1, error: 'bad_scope' });
  expect((await shop.must('units --diff HEAD~1')).units.map(({ path }) => path)).toEqual([
    'src/a.js',
    'src/b.js',
    'src/new.js',
  ]);
});

test('the root is the nearest marker; failing that it is guessed, and said to be', async () => {
  const shop = ponderBox();
  const start = async (cwd, flags = []) => {
    shop.write(join(cwd, 'file'), '');
    const { project, projectFrom, warnings } = await shop.must(['start', `s${cwd.length}`, '--lens', 'ui', ...flags], {
      cwd,
    });
    return [project, projectFrom.how, warnings.length];
  };
  const [app, loose] = [join(shop.repo, 'app'), join(shop.root, 'loose')];
  shop.put('app/go.mod', '');
  shop.put('app/src/.ponder/tmp/file', '');
  expect(await start(join(app, 'src'))).toEqual([app, 'marker', 0]);
  expect(await start(app, ['--project', '..'])).toEqual([shop.repo, 'explicit', 0]);
  expect(await start(loose)).toEqual([loose, 'cwd', 1]);
  expect(await start(join(loose, 'inner'))).toEqual([loose, 'ponder', 1]);
  expect((await shop.must('doctor', { cwd: loose })).problems.join()).toContain('adopted an ancestor .ponder');
});

test('a project that cannot hold a store uses the home folder, and stays the root', async () => {
  const shop = ponderBox();
  shop.put('.ponder', 'A file is in the way.');
  await shop.seed({ flags: '--strict-evidence' });
  const store = join(shop.home, '.ponder/audit');
  expect(await shop.must('status')).toMatchObject({ store, project: shop.repo });
  expect((await shop.must('list', { cwd: shop.bin })).sessions).toMatchObject([{ store, coverage: 1 }]);
  expect(await shop.ask('status', { cwd: shop.bin })).toMatchObject({ exit: 1, error: 'no_session' });
});

test('an audit follows its project when that is moved', async () => {
  const shop = await seeded();
  const cwd = join(shop.root, 'moved');
  renameSync(shop.repo, cwd);
  expect(await shop.must('status', { cwd })).toMatchObject({ project: cwd, evidence: { changed: [] } });
});

test.each(['ui', 'architecture', 'docs', 'tests', 'product', 'copy', 'code', 'security'])(
  'the %s lens shows 1, 3 and 5 on every dimension, and what each voice hunts for',
  async (name) => {
    const { lens, text } = await ponderBox().must(`lens ${name}`);
    expect(lens).toMatchObject({ name, enumerate: expect.stringMatching(/\w/) });
    for (const dimension of lens.dimensions)
      expect(text).toMatch(new RegExp(`^\\| ${dimension} (?:\\|[^|]{15,}){3}\\|$`, 'm'));
    for (const voice of ['Skeptic', 'Builder', 'Dreamer', 'Empath']) expect(text).toContain(`**${voice}:**`);
  },
);

test('a lens that was saved from the output of "ponder lens" loses its NEXT line', async () => {
  const shop = ponderBox();
  const printed = (await shop.text('lens code')).stdout;
  expect(printed).toContain('NEXT:');
  shop.put('mine.md', printed);
  await shop.must('start x --lens custom --rubric mine.md');
  expect((await shop.must('lens custom')).text.trim()).toBe((await shop.must('lens code')).text.trim());
});

test('a custom rubric sets the unit and the dimensions, and a bad one is named', async () => {
  const shop = ponderBox();
  shop.put('good.md', '\ufeff---\r\nunit: query\r\ndimensions:\r\n  - cost\r\n  - safety\r\n---\r\n');
  shop.put('bad.md', '---\nunit: query\n---\n');
  expect(await shop.must('start x --lens custom --rubric good.md')).toMatchObject({
    unit: 'query',
    dimensions: ['cost', 'safety'],
  });
  expect((await shop.ask('start x --lens custom --rubric bad.md')).detail).toMatch(/bad.md needs "dimensions"/);
  for (const line of ['start x --lens custom', 'start x', 'start x --lens ui --min-passes 3 --max-passes 2'])
    expect(await shop.ask(line)).toMatchObject({ exit: 1, error: 'usage', next: { phase: 'start' } });
});

test('help and version work as the protocol says, and the skill names only commands and flags that exist', async () => {
  const shop = ponderBox();
  for (const line of ['version', '--version']) expect((await shop.text(line)).stdout).toBe('ponder 1.0.0\n');
  expect((await shop.text('help delta')).stdout).toBe((await shop.text('delta --help')).stdout);
  const pages = ['SKILL.md', ...['protocol', 'perspectives', 'fan-out'].map((name) => `references/${name}.md`)];
  const skill = pages.map((page) => readFileSync(join(ROOT, 'skills/ponder', page), 'utf8')).join('\n');
  const uses = [...skill.matchAll(/reins ponder (?!help)([a-z-]+)([^`\n]*)/g)];
  expect(uses.length).toBeGreaterThan(20);
  for (const [, command, rest] of uses) {
    const { help } = await shop.must(`help ${command}`);
    for (const flag of rest.match(/--[a-z-]+/g) ?? []) expect(help).toContain(flag);
  }
});
