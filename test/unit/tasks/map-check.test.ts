import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GROUPS } from '../../../src/cli/table.ts';
import { usageFault } from '../../../src/cli/usage-fault.ts';
import { invocationsOf } from '../../../src/shell/invocations.ts';
import { skillPage } from '../../support/project.ts';
import { JOBS, project } from '../../support/tasks.ts';

const PAGE = 'reins/map/README.md';

const places = (result): string[] =>
  result.problems.map(({ file, line, kind }) => `${file === PAGE ? '' : `${file}:`}${line} ${kind}`);

/** Checks a page whose faulty lines are given as `[text, kind]`, and expects those faults and no other. */
function expectFaults(shop, lines: (string | [string, string])[]) {
  shop.commit(shop.repo, { [PAGE]: `${lines.map((line) => [line].flat()[0]).join('\n')}\n` });
  const result = shop.json(['map', 'check']);
  expect(places(result)).toEqual(lines.flatMap((line, at) => (Array.isArray(line) ? `${at + 1} ${line[1]}` : [])));
  return result.problems.map(({ problem }) => problem);
}

test('every form of link is followed, and its own line is named', () => {
  const shop = project(JOBS, {
    'reins/map/a b.md': '# A\n',
    'reins/map/결제.md': '# A\n',
    'src/(x).ts': 'a\nb\n',
    '100%.txt': '',
  });
  expectFaults(shop, [
    '[a](a%20b.md) [a](<a b.md> "title") [a](결제.md) [a](%EA%B2%B0%EC%A0%9C.md) [a](../../src/\\(x\\).ts)',
    `[a](/app.txt) [a](../../src/) [a](/) [a](.) [a](a%20b.md?raw=1) [a](/100%.txt) [a](${'결제'.normalize('NFD')}.md)`,
    '[a](https://example.invalid/x) [a](mailto:a@example.invalid) [a](//example.invalid) <https://example.invalid>',
    'Code `over',
    ['two lines`, then [a](gone.md)', 'dead_link'],
    ['![picture](gone.png)', 'dead_link'],
    ['[![badge](https://example.invalid/b.svg)](gone.md)', 'dead_link'],
    ['[a][dead] and [a][live]', 'dead_link'],
    ['[a][never defined] but not grid[row][column], [a-z][a-z], [1][2] or \\[a][escaped]', 'dead_link'],
    ['<img alt="x" src="gone.png">', 'dead_link'],
    ['[a](../../../beyond.md)', 'dead_link'],
    ['[a](file:///etc/hosts)', 'dead_link'],
    ['[a](a%00b.md)', 'dead_link'],
    'A note.[^1]',
    '',
    '[dead]: gone.md',
    '[live]: /app.txt',
    '',
    '[^1]: Word',
    '',
    '| a | b |',
    '|---|---|',
    '| c | d |',
    ['| e | [a](gone.md) |', 'dead_link'],
    '',
    '> - quoted',
    ['>   [a](gone.md)', 'dead_link'],
    '',
    '<p>',
    ["<a href='gone.md'>a</a>", 'dead_link'],
    '</p>',
  ]);
});

test('nothing in code or a comment is a link or a heading', () => {
  expectFaults(project(), [
    '`[a](gone.md)` and ``[a](gone.md) ` `` and \\[a](gone.md) <!-- [a](gone.md) -->',
    '',
    '````md',
    '```',
    '# Fenced',
    '[a](gone.md)',
    '````',
    '',
    '    [a](gone.md)',
    '',
    '<!--',
    '<a href="gone.md">',
    '-->',
    '',
    ['[a](#fenced)', 'dead_anchor'],
  ]);
});

test("anchors are GitHub's, in any script", () => {
  const target = [
    '---\ntitle: Not a heading\n---',
    '# What is `reins done`, *really*?',
    '## Q&amp;A: [C++](https://example.invalid) & Go',
    '## 환불 정책',
    '## Überblick – हिन्दी',
    '## 🚀 Launch',
    '## Same\n## Same',
    'Underlined\n---',
    '<a id="Kept"></a>',
    '<h2 align="center">In <b>HTML</b></h2>',
  ].join('\n\n');
  const shop = project(JOBS, { 'reins/map/t.md': target, 'docs/README.md': '# Docs\n' });
  const live = [
    'what-is-reins-done-really',
    'qa-c--go',
    '환불-정책',
    encodeURIComponent('환불-정책'),
    'Überblick--हिन्दी',
    '-launch',
    'same-1',
    'underlined',
    'Kept',
    'in-html',
    'top',
    '',
  ];
  const problems = expectFaults(shop, [
    '# Here',
    ...live.map((anchor) => `[a](t.md#${anchor})`),
    '[a](#here) [a](/docs/README.md#docs) [a](/docs#docs) [a](/app.txt#L1) [a](t.md?plain=1#L3-L4)',
    ['[a](t.md#underline)', 'dead_anchor'],
    ['[a](t.md#same-2)', 'dead_anchor'],
    ['[a](t.md#title-not-a-heading)', 'dead_anchor'],
    ['[a](/docs/README.md#gone)', 'dead_anchor'],
    ['[a](/app.txt#L1-L2)', 'dead_anchor'],
  ]);
  expect(problems[0]).toBe('"t.md#underline" names no heading of reins/map/t.md. Did you mean #underlined?');
});

test('a link is dead if a clone would not have its file', async () => {
  const shop = project(JOBS, { 'src/a.md': '# A\n', 'deleted.txt': '' });
  symlinkSync('src', join(shop.repo, 'inside'));
  symlinkSync(shop.home, join(shop.repo, 'outside'));
  shop.commit(shop.repo, {
    'build/out.js': '',
    [PAGE]: ['build/out.js', 'new.txt', 'APP.txt', 'deleted.txt', 'outside', 'inside/a.md#a', 'vendor/lib/x.c']
      .map((path) => `[a](/${path})\n`)
      .join(''),
  });
  shop.git(['update-index', '--add', '--cacheinfo', `160000,${shop.tip()},vendor/lib`]);
  shop.put(shop.repo, { 'new.txt': '', 'reins/map/build/mine.md': '[a](gone.md)', 'reins/map/new.md': '[a](gone.md)' });
  rmSync(join(shop.repo, 'deleted.txt'));
  const { problems } = await shop.ask('map check');
  expect(problems.map(({ problem }) => problem)).toEqual(
    [
      'Git ignores it',
      'git add',
      'differs in case from app.txt',
      'does not exist',
      'out of the project',
      'gone.md',
    ].map((words) => expect.stringContaining(words)),
  );
  expect(problems.at(-1).file).toBe('reins/map/new.md');
});

test('underscore folders are not checked, and no published page leads into the private ones', async () => {
  const shop = project(JOBS, {
    [PAGE]: '[a](_internal/a.md)\n[a](team/_private)\n[a](_drafts/a.md)\n[a](/src/_internal/a.py)\n',
    'reins/map/notes.md': '---\npublish: false\n---\n[a](_internal/a.md)\n[a](gone.md)\n',
    'reins/map/_internal/a.md': '---\n[a](gone.md)',
    'reins/map/_drafts/a.md': '[a](gone.md)',
    'reins/map/team/_private/a.md': '[a](gone.md)',
    'src/_internal/a.py': '',
  });
  expect(places(await shop.ask('map check'))).toEqual([
    '1 private_link',
    '2 private_link',
    'reins/map/notes.md:5 dead_link',
  ]);
});

test('malformed front matter is named with its line', async () => {
  const pages = {
    a: '---\ntitle: A\n',
    b: '---\norder: 1\ntitle: A: B\n---\n',
    c: '---\n- a list\n---\n',
    d: '---\ntitle: A\npublish: "no"\n---\n',
    e: '---\ntitle: A\ntitle: B\n---\n',
    f: '---\ntitle: [A]\n---\n',
    g: '---\n---\n',
    h: '---\ntitle: 2024\naliases:\n  - "[a](gone.md)"\n---',
  };
  const shop = project(
    JOBS,
    Object.fromEntries(Object.entries(pages).map(([name, text]) => [`reins/map/${name}.md`, text])),
  );
  expect(places(await shop.ask('map check'))).toEqual(
    ['a.md:1', 'b.md:3', 'c.md:2', 'd.md:3', 'e.md:3', 'f.md:2'].map((place) => `reins/map/${place} front_matter`),
  );
});

test('a page reads the same however it was saved', async () => {
  const text = '\ufeff---\r\ntitle: Café\r\n---\r\n# Café\r\n[a](#café)\r\n[a](gone.md)';
  const shop = project(JOBS, {
    'reins/map/a.md': text,
    'reins/map/b.md': Buffer.from(text, 'utf16le'),
    'reins/map/c.md': Buffer.from('# Menu\n\n[a](a.md#café)', 'latin1'),
  });
  expect(places(await shop.ask('map check'))).toEqual(
    ['a.md:6 dead_link', 'b.md:6 dead_link', 'c.md:3 dead_anchor', 'c.md:3 encoding'].map((end) => `reins/map/${end}`),
  );
});

test('a fenced example must be a command line that reins takes', () => {
  const problems = expectFaults(project(), [
    '```sh',
    'reins done --ci && reins status # reins nonsense',
    'reins start --name <task> [--title TEXT]',
    'reins sessions --days N | head',
    'reins COMMAND --whatever',
    'reins worktree ACTION --whatever',
    'reins scripts seed --rows 3',
    'echo "reins nonsense"',
    'cat <<EOF',
    'reins is a program',
    'EOF',
    ['cd app && reins dome', 'example'],
    ['reins done \\', 'example'],
    '  --rerunn',
    ['reins sessions --days many', 'example'],
    ['reins start --name NAME --quickly', 'example'],
    '```',
    '```console',
    ['$ reins finish', 'example'],
    'reins is removed.',
    '```',
    '```python',
    'reins = 3',
    '```',
  ]);
  expect(problems[0]).toBe('This example would fail: There is no command "dome". Did you mean done?');
});

test("the examples in reins's own help would pass", () => {
  const calls = GROUPS.flatMap(({ operations }) => operations)
    .flatMap(({ examples }) => examples.flatMap((example) => invocationsOf(example)))
    .filter(({ program }) => program === 'reins');
  expect(calls.length).toBeGreaterThan(50);
  expect(calls.flatMap(({ args }) => usageFault(args) ?? [])).toEqual([]);
});

test('a cited skill must be one that the agents get', () => {
  const shop = project(`${JOBS}[skills]\nexclude = ["own"]\n`, {
    'reins/skills/deploy/SKILL.md': skillPage('deploy'),
    '.claude/skills/theirs/SKILL.md': skillPage('theirs'),
  });
  expectFaults(shop, [
    'Use the `ponder` skill, the skill `/deploy` or the `theirs` skill. Each skill `name` is short.',
    ['Use the `own` skill.', 'skill'],
    ['Then the `release`', 'skill'],
    'skill.',
  ]);
});

test('done refuses a broken map before any job, wherever the map is', async () => {
  const shop = project(`${JOBS}[map]\ndir = "./handbook/"\n`, { 'handbook/a.md': '[app](../app.txt)\n' });
  const path = await shop.task('rename');
  shop.git(['mv', 'app.txt', 'main.txt'], path);
  shop.commit(path, {});
  expect(await shop.ask('done', path)).toMatchObject({
    status: 1,
    error: 'bad_map',
    detail: expect.stringContaining('handbook/a.md:1: "../app.txt" leads to app.txt, which does not exist.'),
    next: { command: 'reins map check' },
  });
  expect(shop.runs()).toEqual([]);
  shop.commit(path, { 'handbook/a.md': '[app](../main.txt)\n' });
  await shop.must('done', path);
  expect((await shop.text('map check', path)).stdout).toBe('The map is sound: 1 page, 1 link.\n');
});
