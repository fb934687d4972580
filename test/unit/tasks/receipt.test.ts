import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRepository } from '../../../src/git/repository.ts';
import { attachNote } from '../../../src/tasks/gate/notes.ts';
import { recordOf } from '../../../src/tasks/gate/proof.ts';
import { RECORDED } from '../../support/history.ts';
import { finding, ponderBox } from '../../support/ponder.ts';
import { JOBS, project } from '../../support/tasks.ts';
import { claudeSession, codexRecords } from '../../support/transcripts.ts';

const PASS = 'All tests pass.';
const HOUR = 3_600_000;
const session = (cwd, more = {}) => claudeSession({ cwd, start: Date.now(), ...more }).user('Fix the zebra login');
const editOf = (path) => ['Edit', { file_path: path, old_string: 'a', new_string: 'b();' }, 'Updated.'];
const receiptIn = async (shop, path) => (await shop.must('done --rerun', path)).proof.receipt;
const it = (name, body = `expect(${name}()).toBe(1);`, call = 'it') => `${call}('${name}', () => {\n  ${body}\n});\n`;

test('each claim gets its verdict, in every view, and no words or absolute paths reach the note', async () => {
  const shop = project();
  const path = await shop.task('a', { 'a.js': '1' });
  session(path)
    .edit('a.js')
    .say(PASS)
    .bash('npm test | tail', 'Tests: 2 failed, 1 passed')
    .say(PASS)
    .edit('a.js')
    .bash('npm test', '3 passed')
    .edit('a.js')
    .say(PASS)
    .bash('./zebra.sh')
    .say(PASS)
    .bash('reins test')
    .say(`${PASS} Yes, the tests pass.`)
    .save(shop);
  const line =
    '1 agent session (claude) made 5 claims of success: 1 borne out, 1 contradicted by a failing run, 1 backed by no run';
  expect((await shop.text('done', path)).stdout).toContain(line);
  expect((await shop.text('accept --dry-run', path)).stdout).toContain(line);
  const { proof, markdown } = await shop.must('proof show', path);
  expect(markdown).toContain('The last was borne out.');
  expect(proof.receipt.claims).toEqual({
    borneOut: 1,
    contradicted: 1,
    noRun: 1,
    editedSince: 1,
    unknown: 1,
    last: 'borneOut',
  });
  const note = Buffer.from(
    JSON.parse(shop.git(['notes', '--ref=reins', 'show', proof.commit])).payload,
    'base64',
  ).toString();
  expect(note).toContain('borneOut');
  for (const secret of ['zebra', shop.root, 'tests pass']) expect(note).not.toContain(secret);
});

test('a session that starts in the main checkout counts for the task that it is working in', async () => {
  const shop = project();
  const [a, b] = [await shop.task('a', { 'a.js': '1' }), await shop.task('b', { 'b.js': '1' })];
  session(shop.repo)
    .say(PASS)
    .call(...editOf(`${a}/a.js`))
    .bash(`cd ${a} && npm test`)
    .say(PASS)
    .call(...editOf(`${b}/b.js`))
    .bash('npm test')
    .say(PASS)
    .save(shop);
  session(shop.repo).edit('a.js').say(PASS).save(shop);
  session(shop.repo).bash(`cat ${a}/a.js`).say(PASS).save(shop);
  session(`${a}-other`).edit('a.js').say(PASS).save(shop);
  expect(await receiptIn(shop, a)).toMatchObject({ sessions: { count: 1 }, claims: { borneOut: 1, noRun: 0 } });
  // Its run was of the main checkout.
  expect(await receiptIn(shop, b)).toMatchObject({ sessions: { count: 1 }, claims: { borneOut: 0, noRun: 1 } });
});

test('other clients, subagents and sessions begun elsewhere count, and a resumed copy does not count twice', async () => {
  const shop = project();
  const path = await shop.task('a', { 'a.js': '1' });
  const start = Date.now();
  const parent = session(shop.repo, { start }).call('Task', { prompt: 'Do it' }, 'Done.');
  session(shop.repo, { id: parent.id, start: start + 1100, isSidechain: true })
    .call(...editOf(`${path}/a.js`))
    .save(shop, `${parent.id}/subagents/agent-1.jsonl`);
  parent.user('And?').user('Well?').say(PASS).save(shop);
  const far = session('/srv/other', { start: start + 500 })
    .call(...editOf(`${path}/a.js`))
    .bash(`npm --prefix ${path} test`)
    .say(PASS);
  far.save(shop);
  far.save(shop, '11111111-1111-4111-8111-111111111111.jsonl');
  shop.write(
    '.codex/sessions/rollout-1.jsonl',
    codexRecords({ id: 'c', cwd: path }, [
      [
        'response_item',
        { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'The build succeeds.' }] },
      ],
    ]),
  );
  expect(await receiptIn(shop, path)).toMatchObject({
    sessions: { count: 5, subagents: 1, clients: ['claude', 'codex'] },
    claims: { editedSince: 1, borneOut: 1, noRun: 1 },
  });
});

test('an earlier task of the same name lends no sessions', async () => {
  const shop = project();
  const path = await shop.task('a', { 'a.js': '1' });
  const then = new Date(Date.now() - HOUR);
  utimesSync(session(path, { start: then.getTime() }).edit('a.js').say(PASS).save(shop), then, then);
  expect((await receiptIn(shop, path)).sessions.count).toBe(0);
});

test('a plain branch has the sessions that changed its files while it was checked out, or just before it was made', async () => {
  const shop = project();
  const start = Date.now() + HOUR;
  const at = (minutes, args) => {
    shop.env.GIT_COMMITTER_DATE = new Date(start + minutes * 60_000).toISOString();
    shop.git(args);
  };
  const editing = (minutes, file) => {
    const time = new Date(start + minutes * 60_000);
    const saved = session(shop.repo, { start: time.getTime() }).edit(file).say(PASS).save(shop);
    utimesSync(saved, time, new Date(start + HOUR));
  };
  editing(-5, 'a.js');
  at(0, ['commit', '--allow-empty', '-m', 'Earlier work']);
  editing(5, 'a.js');
  at(10, ['switch', '-c', 'feature']);
  shop.commit(shop.repo, { 'a.js': '1' });
  editing(15, 'other.js');
  at(20, ['switch', 'main']);
  editing(25, 'a.js');
  at(30, ['switch', 'feature']);
  editing(35, 'a.js');
  expect(await receiptIn(shop, shop.repo)).toMatchObject({ sessions: { count: 2 }, claims: { noRun: 2 } });
});

test('deleted and skipped tests are counted, and moved or renamed ones are not', async () => {
  const shop = project(JOBS, {
    'a.test.js':
      it('gone') +
      it('moves') +
      it('renamed') +
      it('sleeps') +
      it('edited') +
      it('old', 'f();', 'it.skip') +
      it('noted'),
    'tests/test_old.py': 'def test_a():\n    assert a()\n\ndef test_b():\n    assert b()\n',
    'tests/test_moves.py': 'def test_c():\n    assert c()\n',
    'tests/cli_test.sh': 'run it\n',
    'tests/fixture.json': '{}',
  });
  const path = await shop.task('a');
  for (const file of ['test_old.py', 'test_moves.py', 'cli_test.sh', 'fixture.json']) rmSync(join(path, 'tests', file));
  shop.commit(path, {
    'a.test.js': `${it('better', 'expect(renamed()).toBe(1);') + it('sleeps', undefined, 'it.skip') + it('edited', 'other();') + it('fresh')}/*\n${it('noted')}*/`,
    'b.test.js': Buffer.from(`\ufeff${it('moves') + it('old', 'f();', 'it.skip')}`.replaceAll('\n', '\r\n'), 'utf16le'),
    'tests/unit/test_moved.py': 'def test_c():\n    assert c()\n',
  });
  shop.commit(shop.repo, { 'later.test.js': it('later') });
  expect((await receiptIn(shop, path)).tests).toEqual({
    deleted: [
      { path: 'a.test.js', count: 2 },
      { path: 'tests/test_old.py', count: 2 },
      { path: 'tests/cli_test.sh', count: 1 },
    ],
    skipped: [{ path: 'a.test.js', count: 1 }],
  });
});

test('a long list is capped, and a path stays text in Markdown', async () => {
  const shop = project();
  const files = ['@all <b>', ...'abcdefg'].map((name) => [`${name}.test.js`, it('x', 'f();', 'xit')]);
  const { markdown, proof } = await shop.must('proof show', await shop.proved('a', Object.fromEntries(files)));
  expect(markdown).toMatch(/8 tests newly skipped: `@all <b>.test.js` \(1\), .* and 3 more/);
  expect(proof.receipt.tests.skipped).toHaveLength(8);
});

test("guards are counted without their words, and blocks only in the branch's sessions", async () => {
  const shop = project();
  const path = await shop.task('a', { 'a.js': '1' });
  shop.write(
    '.local/share/reins/memory/global/guard-a.md',
    '---\nguard: deny-command\ncommand: zebra\n---\nNo zebra.\n',
  );
  shop.write('.local/share/reins/memory/global/guard-b.md', '---\nguard: zebra\n---\nNo zebra.\n');
  const ours = session(path).edit('a.js');
  ours.save(shop);
  const block = (id) =>
    `${JSON.stringify({ v: 1, time: Date.now(), guard: 'G-1', kind: 'deny-command', project: shop.repo, client: 'claude', session: id })}\n`;
  shop.write('.local/share/reins/blocks.jsonl', block(ours.id) + block(ours.id) + block('another'));
  const receipt = await receiptIn(shop, path);
  expect(receipt.guards).toEqual({ inForce: 1, blocks: 2, broken: 1, changed: [], approved: [] });
  expect(JSON.stringify(receipt)).not.toContain('zebra');
});

test("open must findings in the main checkout's audit are counted for changed files", async () => {
  const shop = project(JOBS, { '.gitignore': '.ponder/\n' });
  await ponderBox(shop).seed({
    findings: [
      finding('a', { severity: 'must' }),
      finding('b', { severity: 'must' }),
      finding('c', { severity: 'should' }),
    ],
  });
  shop.commit(shop.repo, {});
  const path = await shop.task('a', { 'src/a.js': 'changed', 'src/c.js': 'changed' });
  expect((await receiptIn(shop, path)).findings).toEqual([{ path: 'src/a.js', count: 1 }]);
});

test('with nothing to say it is silent, and unreadable history is said and fails nothing', async () => {
  const shop = project();
  const path = await shop.task('a', { 'a.js': '1' });
  expect((await shop.text('done', path)).stdout).not.toMatch(/session|guard|history/i);
  appendFileSync(session(path).edit('a.js').save(shop), '{"type": "assist\n');
  expect((await shop.text('done --rerun', path)).stdout).toContain('history could not be read');
  rmSync(join(shop.home, '.claude'), { recursive: true });
  shop.write('.claude/projects/x/garbage.jsonl', 'not a transcript\n');
  expect((await receiptIn(shop, path)).incomplete).toEqual(['history']);
});

test('the receipt lands with a merge, and a Proof without one still opens', async () => {
  const shop = project();
  const path = await shop.task('a', { 'a.test.js': it('x', 'f();', 'xit') });
  session(path).edit('a.test.js').say(PASS).save(shop);
  const receipt = await receiptIn(shop, path);
  shop.commit(shop.repo, { 'b.txt': 'b' });
  const { commit, landings } = await shop.must('accept --yes', path);
  expect(landings[0].integrated).toBe(true);
  expect(receipt.claims.noRun).toBe(1);
  expect((await shop.must('proof show')).proof.receipt).toEqual(receipt);

  const repository = openRepository({ cwd: shop.repo, env: shop.env });
  await attachNote(repository, { ...recordOf(repository, commit).proof, receipt: undefined });
  expect((await shop.must('proof show')).proof).not.toHaveProperty('receipt');
});

test('a renamed test is known by its assertions, not by its set-up or a common name', async () => {
  const [setUp, more] = [
    'open();\n  fill();\n  send();\n  ',
    '\n  expect(a).toBe(1);\n  expect(b).toBe(1);\n  expect(c).toBe(1);',
  ];
  const shop = project(JOBS, {
    'grows.test.js': it('short', 'expect(total).toBe(3);'),
    'swaps.test.js': it('refuses', `${setUp}expect(status).toBe(403);`),
    'loses.test.js': it('works', 'expect(cart).toBe(1);'),
  });
  const path = await shop.task('a', {
    'grows.test.js': it('long', `expect(total).toBe(3);${more}`),
    'swaps.test.js': it('allows', `${setUp}expect(status).toBe(200);`) + it('works'),
    'loses.test.js': '',
  });
  expect((await receiptIn(shop, path)).tests.deleted.map((file) => file.path)).toEqual([
    'loses.test.js',
    'swaps.test.js',
  ]);
});

test.each(['claude', 'codex', 'gemini', 'copilot'])(
  "%s's recorded sessions are found by their folder",
  async (client) => {
    const shop = project();
    const [ours, other] = [await shop.task('a', { 'a.js': '1' }), await shop.task('b', { 'b.js': '1' })];
    for (const name of readdirSync(join(RECORDED, client), { recursive: true })) {
      const file = join(RECORDED, client, name);
      if (statSync(file).isFile() && !name.endsWith('.zst'))
        shop.write(
          name,
          readFileSync(file, 'utf8').replaceAll('/srv/demo/shop-api', ours).replaceAll('"2026-', '"2126-'),
        );
    }
    const { sessions } = await shop.must('sessions', ours);
    const receipt = await receiptIn(shop, ours);
    expect(receipt).toMatchObject({ sessions: { count: sessions.length, clients: [client] }, incomplete: [] });
    expect((await receiptIn(shop, other)).sessions.count).toBe(0);
  },
);

test.each(['session.json', 'ledger.jsonl'])('the receipt says so when the %s of an audit is damaged', async (name) => {
  const shop = project(JOBS, { '.gitignore': '.ponder/\n' });
  await shop.must('ponder start api --lens code --slug a');
  const path = await shop.task('a', { 'app.txt': 'two' });
  expect((await receiptIn(shop, path)).incomplete).toEqual([]);
  const file = join(shop.repo, '.ponder/a', name);
  shop.write(file, `<<<<<<< HEAD\n${shop.read(file)}`);
  expect((await shop.text('done --rerun', path)).stdout).toContain('An audit of ponder could not be read');
});
