import { readFileSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { parse } from 'smol-toml';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { configSchema } from '../../../scripts/reference.ts';
import { GROUPS } from '../../../src/cli/table.ts';
import { decides } from '../../../src/config/decisions.ts';
import { covers } from '../../../src/config/ownership.ts';
import { strictConfig } from '../../../src/config/schema.ts';
import { filesPage } from '../../../src/setup/files-page.ts';
import { ALL_AGENTS, snapshot } from '../../support/project.ts';
import { ROOT } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';
import { shop } from './support.ts';

const OPERATIONS = GROUPS.flatMap(({ operations }) => operations);

test('docs/files.md and the published schema are current; "npm run docs" writes them', async () => {
  expect(readFileSync(join(ROOT, 'docs/files.md'), 'utf8')).toBe(await filesPage());
  expect(JSON.parse(readFileSync(join(ROOT, 'schema/reins.schema.json'), 'utf8'))).toEqual(configSchema());
});

test('the reins.toml of setup fits the schema, with its examples switched on too', async () => {
  const box = shop();
  await box.setup();
  const text = box.read('reins.toml');
  for (const toml of [text, text.replace(/^# (?=\w+ = |\[)/gm, '')])
    expect(v.safeParse(strictConfig(), parse(toml)).issues).toBeUndefined();
  box.append('reins.toml', '[instrucions]\n[generated.a]\npaths = []\nlinguist = true\nlinguist_generted = true');
  expect((await box.must('refresh')).warnings.join('\n')).toMatch(
    /Did you mean linguist_generated\?.*Did you mean instructions\?/s,
  );
});

test('clients ask before each command that takes --yes, or else before its --yes', () => {
  // These do their main work unasked, and take --yes for one further step.
  const onlyWithYes = ['homework', 'worktree park'];
  // A client's rule sees only leading words, so it cannot tell this from accept.
  for (const { name, input } of OPERATIONS.filter(({ name }) => name !== 'accept queue'))
    expect(decides(name.split(' ')), name).toBe('yes' in input.entries && !onlyWithYes.includes(name));
  expect(decides(['homework', '--repo', 'a/b', '--yes'])).toBe(true);
});

test('every feature writes only where the registry says', async () => {
  const box = shop({ 'AGENTS.md': 'Mine.\n', 'src/a.js': 'export const a = 1;\n' });
  box.commit();
  const session = claudeSession({ cwd: box.repo });
  session.user('Always use pnpm, not npm.').bash('npm test', 'Tests: 2 failed', 1).say('All tests pass.').save(box);
  const state = () => ({
    files: snapshot(box.root, /^(?:bin|shop\/\.git\/(?:objects|logs|refs|index|config|HEAD|COMMIT_EDITMSG))$/),
    'git-setting': box.git(['config', '--local', '--name-only', '--list']).split('\n'),
    ref: box.git(['for-each-ref', '--format=%(refname)']).split('\n'),
  });
  const before = state();

  await box.must(`setup begin --agents ${ALL_AGENTS} --generate --homework --yes`);
  await box.setup(ALL_AGENTS, '--user');
  box.append('AGENTS.md', 'By hand.\n');
  box.append('reins.toml', '[generated.api]\npaths = ["api/"]\n');
  for (const line of [
    'homework',
    'dream',
    'dream read',
    'efficacy',
    'ponder start Shop --lens code',
    'ponder report',
    'refresh',
    'upgrade',
    'doctor',
    'own start',
  ])
    await box.must(line);
  box.ok(['demo']);
  box.note('Deploy on weekdays.', '--store', 'project');
  box.note('Write short commits.');
  box.ok(['hook', 'claude', 'SessionStart'], { input: '{"session_id": "a"}' });
  await box.must(`forget ${session.id} --yes`);

  const { files: rows, folders } = await box.must('files');
  const isListed = (area: string, name: string) => rows.some((row) => row.area === area && covers(row, name));
  const isRegistered = (file: string) =>
    isListed('user', file) ||
    Object.entries(folders).some(
      ([area, folder]) => !relative(folder, file).startsWith('..') && isListed(area, relative(folder, file)),
    );
  const after = state();
  const written = Object.keys(after.files).filter(
    (path) => !path.endsWith('/') && after.files[path] !== before.files[path],
  );
  expect(written.length).toBeGreaterThan(60);
  expect(written.filter((path) => !isRegistered(join(box.root, path)))).toEqual([]);
  for (const area of ['git-setting', 'ref'])
    expect(after[area].filter((name) => !before[area].includes(name)).map((name) => isListed(area, name))).toEqual([
      true,
    ]);
  for (const stray of [
    'shop/notes.md',
    'shop/.git/reins/new.json',
    'home/.local/share/reins/new.jsonl',
    'home/.claude/CLAUDE.md',
  ])
    expect(isRegistered(join(box.root, stray))).toBe(false);

  // Uninstall leaves nothing whose lifetime is the installation's, but for the person's part of a shared file.
  await box.uninstall();
  await box.must('uninstall --user --yes');
  const passing = rows.filter(({ lifetime }) => lifetime === 'installation');
  const left = Object.keys(state().files).map((path) => join(box.root, path));
  const isPassing = (file: string) =>
    passing.some((row) => covers(row, isAbsolute(row.path) ? file : relative(folders[row.area] ?? '/', file)));
  expect(left.filter(isPassing)).toEqual([join(box.repo, 'AGENTS.md')]);
});
