import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inProcess } from '../support/in-process.ts';
import { sandbox } from '../support/sandbox.ts';
import { claudeSession } from '../support/transcripts.ts';

const SHOP = 'https://example.com/acme/shop.git';
const STORE = 'https://example.com/acme/store.git';

/** A project with a private guard and note, a waiting and a rejected proposal, a session, a block and a ledger. */
async function settled(origin?) {
  const box = inProcess(sandbox());
  const data = join(box.home, '.local/share/reins');
  box.git(['commit', '-q', '--allow-empty', '-m', 'Start the shop']);
  if (origin) box.git(['remote', 'add', 'origin', origin]);
  claudeSession({ id: 'earlier', cwd: box.repo }).user('Hello.').bash('terraform destroy').save(box);
  await box.ok(['guard', 'propose', '--deny-command', 'terraform destroy', '--reason', 'Ask first.']);
  await box.ok(['memory', 'propose', 'Prices are kept in cents.']);
  const accepted = (await box.ok(['review', 'list'])).proposals.map(({ id }) => id);
  await box.ok(['review', 'accept', ...accepted, '--store', 'private', '--yes']);
  await box.ok(['memory', 'propose', 'Orders are never deleted.']);
  const { debriefId } = await box.ok(['own', 'start']);

  async function blocks(cwd = box.repo) {
    const call = { session_id: 's', cwd, tool_name: 'Bash', tool_input: { command: 'terraform destroy' } };
    return JSON.stringify(await box.hook('claude PreToolUse', call, { cwd })).includes('deny');
  }
  const tells = async (cwd) =>
    JSON.stringify(await box.hook('claude SessionStart', { session_id: 's', cwd }, { cwd })).includes('in cents');
  /** What commands find in a folder. */
  async function found(cwd) {
    const ask = (...args) => box.ok(args, { cwd });
    return {
      guards: (await ask('guard', 'list')).guards.length,
      notes: (await ask('memory', 'list')).notes.length,
      waiting: (await ask('review', 'list')).proposals.length,
      sessions: (await ask('sessions')).sessions.map(({ id }) => id),
      debrief: (await ask('own', 'start')).debriefId === debriefId,
    };
  }
  function move(name = 'moved') {
    renameSync(box.repo, join(box.root, name));
    return join(box.root, name);
  }
  function unrelatedAt(folder) {
    mkdirSync(folder);
    box.git(['init', '-q'], folder);
    box.git(['commit', '-q', '--allow-empty', '-m', 'Start the blog'], folder);
  }
  await blocks();
  return { box, data, accepted, blocks, tells, found, move, unrelatedAt };
}

const ALL = { guards: 1, notes: 2, waiting: 1, sessions: ['earlier'], debrief: true };
const NONE = { guards: 0, notes: 0, waiting: 0, sessions: [], debrief: false };

test('every record follows a project through new origins and folders, and the hooks need no command first', async () => {
  const { box, data, accepted, blocks, tells, found } = await settled();
  let cwd = box.repo;
  const remote = (...args) => box.git(['remote', ...args], cwd);
  function relocate(name, how) {
    how(cwd, join(box.root, name));
    rmSync(cwd, { recursive: true, force: true });
    cwd = join(box.root, name);
  }
  const changes = [
    () => relocate('renamed', renameSync),
    () => remote('add', 'origin', SHOP),
    () => remote('set-url', 'origin', STORE),
    () => relocate('again', renameSync),
    () => remote('remove', 'origin'),
    () => relocate('other-disk', (from, to) => cpSync(from, to, { recursive: true })),
  ];
  for (const change of changes) {
    change();
    expect([await blocks(cwd), await tells(cwd)], String(change)).toEqual([true, true]);
    expect(await found(cwd), String(change)).toEqual(ALL);
  }
  expect(box.git(['status', '--porcelain', '--ignored'], cwd)).toBe('');
  expect(readdirSync(join(data, 'memory/projects'))).toEqual([cwd.replaceAll('/', '+')]);
  const counted = readFileSync(join(data, 'blocks.jsonl'), 'utf8').trim().split('\n');
  expect(counted.map((line) => JSON.parse(line).project)).toEqual(Array(changes.length + 1).fill(cwd));
  for (const id of accepted) await box.ok(['review', 'undo', id, '--yes'], { cwd });
  expect([await blocks(cwd), await tells(cwd)]).toEqual([false, false]);
});

test.each(['the newcomer', 'the project'])(
  'a new repository at the old path inherits nothing, when %s is used first',
  async (first) => {
    const { box, blocks, found, move, unrelatedAt } = await settled();
    const moved = move();
    unrelatedAt(box.repo);
    const visits = [
      async () => expect([await blocks(), await found(box.repo)]).toEqual([false, NONE]),
      async () => expect([await blocks(moved), await found(moved)]).toEqual([true, ALL]),
    ];
    if (first === 'the project') visits.reverse();
    for (const visit of [...visits, ...visits]) await visit();
    claudeSession({ id: 'later', cwd: box.repo, start: Date.now() }).user('Hello.').save(box);
    expect((await found(box.repo)).sessions).toEqual(['later']);
  },
);

test('a repository that replaces a deleted one is told of its records, and can adopt them', async () => {
  const { box, blocks, found, unrelatedAt } = await settled();
  rmSync(box.repo, { recursive: true });
  unrelatedAt(box.repo);
  expect(await blocks()).toBe(false);
  const { others, warnings } = await box.ok(['adopt']);
  expect(others).toMatchObject([{ notes: 2, proposals: 3 }]);
  expect(warnings).toEqual([expect.stringContaining(`reins adopt '${others[0].project}'`)]);
  await box.ok(['adopt', others[0].project]);
  expect([await blocks(), await found(box.repo)]).toEqual([true, ALL]);
  expect(await box.json(['adopt', box.repo])).toMatchObject({ error: 'unknown_project' });
});

test.each([true, false])(
  'both clones keep the guards when one gets another origin (both known: %s)',
  async (isKnown) => {
    const { box, blocks, found } = await settled(SHOP);
    const second = join(box.root, 'second');
    box.git(['clone', '-q', box.repo, second]);
    box.git(['remote', 'set-url', 'origin', SHOP], second);
    if (isKnown) await blocks(second);
    box.git(['remote', 'set-url', 'origin', STORE]);
    for (const cwd of [box.repo, second, box.repo])
      expect([(await found(cwd)).guards, await blocks(cwd)]).toEqual([1, true]);
    box.git(['remote', 'set-url', 'origin', STORE], second);
    for (const cwd of [second, box.repo]) expect(await found(cwd)).toEqual({ ...ALL, debrief: !isKnown });
  },
);

test('a copy and a fork start empty, and a clone of the checkout is the same project', async () => {
  const { box, blocks, found } = await settled(SHOP);
  const [fork, clone] = ['fork', 'clone'].map((name) => join(box.root, name));
  cpSync(box.repo, fork, { recursive: true });
  box.git(['remote', 'set-url', 'origin', STORE], fork);
  box.git(['clone', '-q', box.repo, clone]);
  expect([await blocks(fork), await blocks(clone)]).toEqual([false, true]);
  expect([await found(fork), await found(clone), await found(box.repo)]).toEqual([NONE, ALL, ALL]);
});

test.each([
  ['added', undefined, ['add', 'origin', SHOP]],
  ['changed', SHOP, ['set-url', 'origin', STORE]],
  ['removed', SHOP, ['remove', 'origin']],
])('records from before reins knew the project follow an origin that is %s', async (_, origin, args) => {
  const { box, data, blocks, found } = await settled(origin);
  rmSync(join(data, 'local'), { recursive: true });
  box.git(['remote', ...args]);
  expect([await blocks(), await found(box.repo)]).toEqual([true, ALL]);
});

test('they follow a rename too, and not to a neighbour or to a later repository at the same path', async () => {
  const { box, data, blocks, found, move, unrelatedAt } = await settled();
  const forget = () => rmSync(join(data, 'local'), { recursive: true });
  forget();
  const moved = move();
  expect([await blocks(moved), await found(moved)]).toEqual([true, ALL]);
  forget();
  rmSync(moved, { recursive: true });
  for (const folder of [join(box.root, 'neighbour'), moved]) {
    unrelatedAt(folder);
    if (folder === moved) box.git(['remote', 'add', 'origin', STORE], folder);
    expect(await blocks(folder)).toBe(false);
  }
});

test('guards hold while the records cannot be moved', async () => {
  const { box, data, blocks, found } = await settled();
  box.write(join(data, 'memory/projects/example.com+acme+shop'), 'In the way.');
  box.git(['remote', 'add', 'origin', SHOP]);
  expect([(await found(box.repo)).guards, await blocks()]).toEqual([1, true]);
  rmSync(join(data, 'memory/projects/example.com+acme+shop'));
  expect(await found(box.repo)).toMatchObject({ guards: 1, waiting: 1 });
  expect(existsSync(join(data, 'memory/projects', box.repo.replaceAll('/', '+')))).toBe(false);
});

test('guards hold when the records of projects and proposals cannot be read', async () => {
  const { box, data, blocks } = await settled();
  const [record] = readdirSync(join(data, 'local/projects')).map((name) => join(data, 'local/projects', name));
  rmSync(join(data, 'proposals.jsonl'));
  mkdirSync(join(data, 'proposals.jsonl'));
  for (const text of ['{"v":1,"earlier":7', '{"v":2}']) {
    box.write(record, text);
    expect(await blocks()).toBe(true);
  }
  expect(readFileSync(record, 'utf8')).toBe('{"v":2}');
  expect((await box.json(['doctor'])).problems).toContainEqual(
    expect.objectContaining({ file: record, problem: expect.stringContaining('format 2') }),
  );
});

test('a dismissed breach of a rule stays dismissed under a new name', async () => {
  const { box } = await settled();
  box.write(join(box.repo, 'CLAUDE.md'), '- Never run `npm publish`.\n');
  claudeSession({ cwd: box.repo, start: Date.now() + 60_000 })
    .user('Tidy up.')
    .bash('npm publish')
    .save(box);
  const breaches = async () =>
    (await box.ok(['homework', '--days', '7', '--dry-run'])).findings.filter(
      (one) => one.category === 'rule-violation',
    );
  await box.ok(['homework', 'dismiss', (await breaches())[0].id, '--yes']);
  box.git(['remote', 'add', 'origin', SHOP]);
  expect(await breaches()).toEqual([]);
});
