import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/sandbox.ts';
import { JOBS, killPoints, project } from '../../support/tasks.ts';

/** The size is the number in src/size. */
const MEASURE = 'echo size >> "$HOME/runs"; read -r n < src/size; echo REINS_METRIC size $n';
const standard = (limit = 10, more = 'inputs = ["src/"]', name = 'size') =>
  `[standards.${name}]\nrun = '${MEASURE}'\ndirection = "down"\nlimit = ${limit} # bytes\n${more}\n`;
const size = (value) => ({ 'src/size': `${value}\n` });
const measured = (shop) => shop.runs().filter((name) => name === 'size').length;
const PROPOSE = ['standards', 'propose', 'size', '--reason', 'The chart needs it'];

function onBranch(config = JOBS + standard(), files = size(8)) {
  const shop = project(config, files);
  shop.git(['switch', '-qc', 'feature']);
  return shop;
}

test('a project with neither standards nor checkpoints meets neither', async () => {
  const shop = onBranch(JOBS);
  shop.commit(shop.repo, size(9));
  const { proof } = await shop.must('done');
  expect(Object.keys(proof).filter((key) => /standards|checkpoints|advice|judged|limit/.test(key))).toEqual([]);
  expect(await shop.must('standards --pin')).toMatchObject({ standards: [], commit: null });
  expect(await shop.must('checkpoints')).toMatchObject({ checkpoints: [], unmatched: [] });
  for (const name of ['checkpoint-open-questions', 'standard-measurements'])
    expect(existsSync(join(shop.repo, '.git/reins', name))).toBe(false);
});

test('done measures, fails on a breach, and reuses a measurement while its inputs stand', async () => {
  const shop = onBranch();
  shop.commit(shop.repo, size(11));
  const breach = { status: 1, error: 'standard_breached', standards: [{ name: 'size', value: 11, limit: 10 }] };
  expect(await shop.ask('done')).toMatchObject(breach);
  expect(await shop.ask('done --ci')).toMatchObject(breach);
  expect(await shop.ask('standards')).toMatchObject(breach);
  expect(await shop.ask('status')).toMatchObject({ state: 'failed', failed: ['standards.size'] });
  expect(measured(shop)).toBe(3);

  shop.commit(shop.repo, size(10));
  await shop.must('standards');
  shop.commit(shop.repo, { 'app.txt': 'two' });
  expect((await shop.must('done')).proof.standards).toMatchObject([{ value: 10, reused: true }]);
  expect((await shop.text('proof show')).stdout).toMatch(/held +size +10 +at most 10/);
  expect((await shop.must('proof show')).markdown).toContain('| `size` | 10 (measured earlier) | at most 10 |');
  await shop.must('proof verify');
  expect(measured(shop)).toBe(4);
  for (const command of ['done --rerun', 'done --ci', 'standards --rerun']) await shop.must(command);
  expect(measured(shop)).toBe(7);
});

test('what was measured on uncommitted work is never taken for the commit', async () => {
  const shop = onBranch();
  shop.commit(shop.repo, size(11));
  shop.put(shop.repo, size(1));
  expect((await shop.must('standards')).standards).toMatchObject([{ value: 1 }]);
  expect(await shop.ask('standards --pin')).toMatchObject({ status: 2, error: 'dirty_tree' });
  shop.git(['update-index', '--assume-unchanged', 'src/size']);
  await shop.must('standards');
  shop.git(['update-index', '--no-assume-unchanged', 'src/size']);
  shop.put(shop.repo, size(11));
  expect(await shop.ask('done')).toMatchObject({ error: 'standard_breached' });
});

test('a command that fails or prints no metric fails, and voids what it printed before', async () => {
  const shop = onBranch(standard().replace('echo REINS', 'test -e "$HOME/quiet" || echo REINS'));
  await shop.must('done');
  shop.write('quiet', '');
  expect(await shop.ask('done --rerun')).toMatchObject({
    error: 'job_failed',
    detail: expect.stringContaining('standards.size printed no line "REINS_METRIC size NUMBER"'),
  });
  expect(await shop.ask('done')).toMatchObject({ error: 'job_failed' });
  expect(await shop.ask('standards sise')).toMatchObject({ error: 'unknown_standard' });
});

test('standards share the run of a producer, after the build, and divide by metrics or counts', async () => {
  const ratio = (name, more) =>
    `[standards.${name}]\nproducer = "test"\nmetric = "hit"\ndirection = "up"\nlimit = 0\n${more}\n`;
  const config = `[jobs]
build = 'echo build >> "$HOME/runs"'
lint = 'echo lint >> "$HOME/runs"'
test = { run = 'echo test >> "$HOME/runs"; echo REINS_METRIC hit 2; echo REINS_METRIC all 3', inputs = ["src/"] }
${ratio('cover', 'per = "all"\nscale = 100')}
${['files', 'lines', 'words', 'bytes'].map((unit) => ratio(unit, `per = { ${unit} = "src/" }`)).join('')}`;
  const shop = onBranch(config, { 'src/a': 'a b\r\n\r\nc', 'src/b': 'd e f g h  \n' });
  const { standards, warnings } = await shop.must('standards');
  expect([standards.map(({ value }) => value), warnings]).toEqual([[66.6667, 1, 0.5, 0.25, 0.1], []]);
  expect(shop.runs()).toEqual(['build', 'test']);

  await shop.must('done');
  // The job's pass could be reused, but its output is needed.
  shop.commit(shop.repo, { 'reins.toml': config + ratio('hits', '') });
  expect((await shop.must('done')).proof.standards.at(-1)).toMatchObject({ value: 2, reused: false });
  shop.commit(shop.repo, { 'reins.toml': config.replace('hit 2', 'hit 3') });
  await shop.must('done approve --yes');
  expect(await shop.ask('done')).toMatchObject({ error: 'standard_weakened' });
});

test('a branch may tighten a standard, but not loosen, drop or redefine it, whatever is approved', async () => {
  const shop = onBranch();
  const edits = [
    [standard(11), 'loosens size from 10 to 11'],
    ['', 'drops the standard size'],
    [standard().replace('"down"', '"up"'), 'redefines the standard size (its direction)'],
    [standard().replace('$n', '1'), 'redefines the standard size (its command)'],
    [standard(10, 'inputs = ["app.txt"]\nscale = 0.1'), 'redefines the standard size (its scale, inputs)'],
  ];
  for (const [table, change] of edits) {
    shop.commit(shop.repo, { 'reins.toml': JOBS + table });
    expect(await shop.must('done approve --yes')).toMatchObject({ approved: false });
    for (const command of ['done', 'done --ci', 'standards'])
      expect(await shop.ask(command)).toMatchObject({ status: 2, error: 'standard_weakened', weakened: [{ change }] });
  }
  expect(shop.runs()).toEqual([]);

  // Nor by naming another trunk.
  await shop.must('done --trunk feature');
  expect(await shop.ask('proof verify')).toMatchObject({ error: 'incomplete_proof', missing: ['standards.size'] });
  expect(await shop.ask('accept --yes')).toMatchObject({ ok: false, cause: 'standard_weakened' });

  shop.commit(shop.repo, { 'reins.toml': JOBS + standard(9, 'inputs = ["src/"]\nmargin = 1\ntimeout = 500') });
  expect((await shop.must('done')).proof.standards).toMatchObject([{ limit: 9 }]);
});

test("a trunk that has tightened a limit is merged in, and is not taken for the branch's loosening", async () => {
  const shop = project(JOBS + standard(), size(8));
  const path = await shop.proved('work', size(9));
  await shop.must('standards --pin');
  expect(await shop.ask('done', path)).toMatchObject({ error: 'behind_trunk' });
  await shop.must('standards', path);
  expect(await shop.ask('accept --yes', path)).toMatchObject({ ok: false, cause: 'standard_breached' });
});

test('--pin leaves the margin, and commits nothing but the numbers', async () => {
  const config = (a, b) =>
    `\ufeff# limit = 10\n${standard(a, 'margin = 0.5')}${standard(b, 'metric = "size"', 'other')}`.replaceAll(
      '\n',
      '\r\n',
    );
  const shop = onBranch(config(10, 10));
  const before = shop.tip('HEAD');
  expect(await shop.must('standards --pin --dry-run')).toMatchObject({
    commit: null,
    tighter: [{ to: 8.5 }, { to: 8 }],
  });
  shop.hook('pre-commit', 'echo Not today >&2; exit 1');
  expect(await shop.ask('standards --pin')).toMatchObject({ detail: expect.stringContaining('Not today') });
  expect([shop.tip('HEAD'), shop.git(['status', '--porcelain'])]).toEqual([before, '']);

  shop.hook('pre-commit', 'exit 0');
  expect(await shop.must('standards size --pin')).toMatchObject({ commit: shop.tip('HEAD') });
  expect(readFileSync(join(shop.repo, 'reins.toml'), 'utf8')).toBe(config(8.5, 10));
  expect([shop.git(['diff', '--name-only', before]), shop.git(['status', '--porcelain'])]).toEqual(['reins.toml', '']);
  expect(await shop.must('standards size --pin')).toMatchObject({ commit: null, tighter: [] });
});

test('--pin edits the file that a linked reins.toml points to', async () => {
  const shop = onBranch();
  rmSync(join(shop.repo, 'reins.toml'));
  symlinkSync('tools/gate.toml', join(shop.repo, 'reins.toml'));
  shop.commit(shop.repo, { 'tools/gate.toml': JOBS + standard() });
  await shop.must('standards --pin');
  expect(shop.git(['show', '--format=', '--name-only'])).toBe('tools/gate.toml');
});

test('a limit is proposed only for a breach that the branch caused', async () => {
  const shop = project(JOBS + standard(), size(8));
  expect(await shop.ask(PROPOSE)).toMatchObject({ status: 2, error: 'not_proposable' });
  const path = await shop.task('work', { 'app.txt': 'two' });
  expect((await shop.ask(PROPOSE, path)).detail).toContain('changes none of the inputs');
  shop.commit(path, size(9));
  expect(await shop.ask(PROPOSE, path)).toMatchObject({ error: 'not_breached' });
  for (const reason of [' ', 'two\nlines', 'x'.repeat(501)])
    expect(await shop.ask([...PROPOSE.slice(0, -1), reason], path)).toMatchObject({ status: 1, error: 'usage' });
  shop.commit(path, { ...size(12), 'reins.toml': JOBS + standard(12) });
  expect(await shop.ask(PROPOSE, path)).toMatchObject({ error: 'standard_weakened' });
});

test('a proposal is bound to its commit, and is renewed only with the same value and reason', async () => {
  const shop = onBranch();
  const parent = shop.commit(shop.repo, size(12));
  await shop.must([...PROPOSE, '--dry-run']);
  expect(shop.tip('HEAD')).toBe(parent);
  const { proposal } = await shop.must(PROPOSE);
  const { commit, ...asked } = proposal;
  expect([asked, commit]).toMatchObject([{ from: 10, to: 12, reason: 'The chart needs it' }, shop.tip('HEAD')]);
  expect(await shop.must(PROPOSE)).toMatchObject({ outcome: 'standing', proposal });
  expect((await shop.must('done')).proof.limitProposals).toEqual([asked]);
  expect((await shop.text('proof show')).stdout).toContain(`LOOSEN size from 10 to 12 (token ${asked.token})`);
  expect(await shop.ask('done --ci')).toMatchObject({ error: 'standard_weakened' });

  const reworded = [...PROPOSE.slice(0, -1), 'Another reason'];
  const { token } = (await shop.must(reworded)).proposal;
  expect(token).not.toBe(asked.token);
  expect(await shop.must('done')).toMatchObject({ reused: false, proof: { limitProposals: [{ token }] } });

  shop.commit(shop.repo, { 'app.txt': 'two' });
  expect(await shop.ask('done')).toMatchObject({
    error: 'proposal_stale',
    next: { command: "reins standards propose size --reason='Another reason'" },
  });
  expect(await shop.ask(PROPOSE)).toMatchObject({
    error: 'proposal_changed',
    next: { command: "reins standards propose size --reason='Another reason'" },
  });
  expect(await shop.must(reworded)).toMatchObject({ outcome: 'renewed', proposal: { token } });
  await shop.must('done');
  shop.commit(shop.repo, size(11));
  expect((await shop.ask(reworded)).detail).toContain('it was for 12, and the value is now 11');
  expect(await shop.must('standards --pin')).toMatchObject({ commit: null });
  shop.commit(shop.repo, size(9));
  await shop.must('standards --pin');
  expect((await shop.must('done')).proof.limitProposals).toBeUndefined();
});

test.each([0, 2, 5])(
  'the next steps take back a proposal that is no longer needed, with a margin of %i',
  async (margin) => {
    const shop = onBranch(JOBS + standard(10, `margin = ${margin}`));
    shop.commit(shop.repo, size(12));
    await shop.must(PROPOSE);
    shop.commit(shop.repo, size(13));
    expect((await shop.ask(PROPOSE)).next.command).toBe('git diff main... -- reins.toml');
    shop.commit(shop.repo, size(9));
    expect((await shop.ask(PROPOSE)).next.command).toBe('reins standards size --pin');
    expect((await shop.must('standards size --pin')).tighter).toEqual([
      { name: 'size', from: 12, to: margin ? 10 : 9 },
    ]);
    expect((await shop.must('done')).proof.limitProposals).toBeUndefined();
  },
);

test('one proposal does not make another stale', async () => {
  const shop = onBranch(standard() + standard(11, 'metric = "size"', 'other'));
  shop.commit(shop.repo, size(12));
  await shop.must(PROPOSE);
  await shop.must('standards propose other --reason Likewise');
  expect((await shop.must('done')).proof.limitProposals).toMatchObject([{ name: 'size' }, { name: 'other' }]);
});

/** A preload that kills the program as it puts the new reins.toml in place. No sample may miss those two moments. */
const killAtSettings = (isAfter) => `
  const fs = require('node:fs');
  const { renameSync } = fs;
  fs.renameSync = (from, to) => {
    const isSettings = to.endsWith('/reins.toml');
    if (${isAfter} || !isSettings) renameSync(from, to);
    if (isSettings) process.kill(process.pid, 'SIGKILL');
  };`;

test('a proposal that is killed at any write is undone or finished by the next command', async () => {
  const shop = onBranch(`[project]\nrecord_logbook = false\n${standard()}`);
  const parent = shop.commit(shop.repo, size(12));
  const saved = join(shop.root, 'saved');
  cpSync(shop.repo, saved, { recursive: true });
  const outcomes = new Set();
  /** Returns whether it was killed. */
  async function proposeAndRecover(label, env) {
    rmSync(shop.repo, { recursive: true });
    cpSync(saved, shop.repo, { recursive: true });
    const killed = shop.run(PROPOSE, { env }).signal === 'SIGKILL';
    const left = shop.tip('HEAD') === parent ? shop.git(['status', '--porcelain']).slice(0, 1) : 'committed';
    const { error = 'proved' } = await shop.ask('done');
    expect(shop.git(['status', '--porcelain']), label).toBe('');
    if (outcomes.has(`${left} ${error}`)) return killed;
    outcomes.add(`${left} ${error}`);
    const { proposal } = await shop.must(PROPOSE);
    expect([proposal.to, shop.tip('HEAD^')], label).toEqual([12, parent]);
    return killed;
  }
  for (const isAfter of [false, true]) {
    const preload = shop.write('kill.cjs', killAtSettings(isAfter));
    await proposeAndRecover(`renamed: ${isAfter}`, { NODE_OPTIONS: `--require=${preload}` });
  }
  for (const point of killPoints(8)) {
    const env = { KILL_AT: `${point}`, NODE_OPTIONS: `--import=${join(ROOT, 'test/support/kill-at.mjs')}` };
    if (!(await proposeAndRecover(`write ${point}`, env))) break;
  }
  // Untouched, with a temporary file, edited, and committed.
  expect(outcomes).toEqual(
    new Set([' standard_breached', '? standard_breached', 'M standard_breached', 'committed proved']),
  );
}, 240_000);

test('a proposal carries over to the merge, which must still keep to it', async () => {
  const sum = standard().replace('size $n', 'size $((n + m))').replace('read -r n', 'read -r m < src/more; read -r n');
  const shop = project(sum, { ...size(8), 'src/more': '0\n' });
  const path = await shop.task('work', size(12));
  const { token } = (await shop.must(PROPOSE, path)).proposal;
  await shop.must('done', path);
  expect(await shop.ask('proof verify', path)).toMatchObject({ status: 1, error: 'decision_required' });
  const accept = `accept --yes --approve-standard ${token}`;
  shop.commit(shop.repo, { 'src/more': '1\n' });
  expect(await shop.ask(accept, path)).toMatchObject({ cause: 'standard_breached', standards: [{ value: 13 }] });
  shop.commit(shop.repo, { 'src/more': '0\n' });
  await shop.must(accept, path);
  expect((await shop.must('proof verify')).proof.limitProposals).toMatchObject([{ to: 12, token }]);
});
