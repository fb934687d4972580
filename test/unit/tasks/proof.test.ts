import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOBS, project } from '../../support/tasks.ts';

const note = (shop, commit) => JSON.parse(shop.git(['notes', '--ref=reins', 'show', commit]));

/** As a CI job has it: a detached HEAD, and the trunk only on the remote. */
function checkedOutInCi(shop, commit) {
  const clone = join(shop.root, 'ci');
  shop.git(['clone', '-q', '.', clone]);
  shop.git(['switch', '-q', '--detach', commit], clone);
  shop.git(['branch', '-D', 'main'], clone);
  return clone;
}

test('a Proof travels as a note, and verifies in another clone, where it lands nothing', async () => {
  const shop = project();
  await shop.proved('a');
  const commit = shop.tip('agent/a');
  const clone = checkedOutInCi(shop, commit);
  expect(await shop.ask('proof verify', clone)).toMatchObject({
    status: 1,
    error: 'no_proof',
    detail: expect.stringContaining('git fetch origin'),
  });
  shop.git(['fetch', '-q', 'origin', '+refs/notes/reins*:refs/reins/remotes/origin/notes*'], clone);
  expect(await shop.ask('proof verify', clone, { env: { GITHUB_BASE_REF: 'main' } })).toMatchObject({
    verified: true,
    ref: 'refs/reins/remotes/origin/notes',
    proof: { commit },
  });
  shop.git(['branch', 'main', 'origin/main'], clone);
  shop.git(['switch', '-qc', 'theirs'], clone);
  expect((await shop.ask('accept --yes', clone)).error).toBe('no_proof');
});

test("done --ci runs the base branch's jobs afresh, and keeps nothing", async () => {
  const shop = project();
  const path = await shop.proved('a');
  expect(await shop.must('done --ci', path)).toMatchObject({ reused: false, recorded: false });
  expect(shop.runs()).toHaveLength(2);
  const clone = checkedOutInCi(shop, shop.commit(path, { broken: '', 'reins.toml': '[jobs]\ntest = "true"' }));
  expect((await shop.ask('done --ci', clone)).error).toBe('job_failed');
  await shop.must('done approve --yes', clone);
  await shop.must('done --ci --trunk origin/main', clone);
  expect((await shop.ask('proof show', clone)).error).toBe('no_proof');
});

test('verify refuses a copied, damaged, newer or incomplete Proof', async () => {
  const shop = project();
  const path = await shop.proved('a');
  const [commit, later] = [shop.tip('agent/a'), shop.commit(path, { more: '' })];
  const verified = async (text) => {
    shop.git(['notes', '--ref=reins', 'add', '-f', '-m', text, later]);
    return (await shop.ask('proof verify', path)).error;
  };
  const good = note(shop, commit);
  expect(await verified(JSON.stringify(good))).toBe('bad_proof');
  expect(await verified('Looks good to me')).toBe('bad_proof');
  expect(await verified(JSON.stringify({ ...good, payload: btoa('{"v":2}') }))).toBe('newer_format');
  shop.commit(shop.repo, { 'reins.toml': `${JOBS}lint = "true"\n` });
  expect(await shop.ask(['proof', 'verify', commit])).toMatchObject({ error: 'incomplete_proof', missing: ['lint'] });
  expect((await shop.ask('proof show -- --all')).error).toBe('unknown_commit');
});

test('in the Markdown, names and commands stay text', async () => {
  const shop = project('[jobs]\n"<b>@team</b>" = """echo `echo a` | : \\\\| x\n# Heading"""');
  shop.git(['switch', '-qc', '<img>@everyone']);
  shop.commit(shop.repo, { a: '' });
  await shop.must('done');
  const { stdout } = await shop.text('proof show --format markdown');
  expect(stdout).toContain('| `<b>@team</b>` | `` echo `echo a` \\| : \\\\\\| x # Heading `` | passed');
  expect(stdout).toContain('`<img>@everyone`: 1 file changed');
  expect(stdout).toMatch(/It is not signed\.\n$/);
});

test('a note needs no Git identity, and one that could not be written is written by the next done', async () => {
  const shop = project();
  const env = { GIT_AUTHOR_NAME: '', GIT_COMMITTER_NAME: '', GIT_AUTHOR_EMAIL: '', GIT_COMMITTER_EMAIL: '' };
  shop.hook('reference-transaction', 'test -z "$REFUSE"');
  expect((await shop.must('done', shop.repo, { env: { REFUSE: '1' } })).warnings).toEqual([
    expect.stringContaining('could not be attached'),
  ]);
  expect(await shop.must('done', shop.repo, { env })).toMatchObject({ reused: true, warnings: [] });
  expect(note(shop, 'HEAD').signatures).toEqual([]);
});

test('with the fetch mapping, two clones share their Proofs as the manual says', async () => {
  const shop = project(`repository.proof_notes_mode = "fetch"\n${JOBS}`);
  const [origin, one, two] = ['origin.git', 'one', 'two'].map((name) => join(shop.root, name));
  shop.git(['clone', '-q', '--bare', '.', origin]);
  const commits = [];
  for (const clone of [one, two]) {
    shop.git(['clone', '-q', origin, clone]);
    shop.git(['switch', '-qc', `by-${commits.length}`], clone);
    commits.push(shop.commit(clone, { name: clone }));
    await shop.must('done', clone);
    shop.git(['fetch', '-q'], clone);
    if (clone === two)
      shop.git(['notes', '--ref=reins', 'merge', '--strategy=ours', 'refs/reins/remotes/origin/notes'], clone);
    shop.git(['push', '-q', 'origin', 'HEAD', 'refs/notes/reins'], clone);
  }
  shop.git(['fetch', '-q'], one);
  for (const commit of commits) for (const clone of [one, two]) await shop.must(['proof', 'verify', commit], clone);
});
