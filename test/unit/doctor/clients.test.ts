import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standingOf, TESTED_VERSIONS } from '../../../src/clients/version.ts';
import { inProcess } from '../../support/in-process.ts';
import { ALL_AGENTS, project } from '../../support/project.ts';
import { BIN, ROOT } from '../../support/sandbox.ts';

async function setUp(agents: string, ...flags: string[]) {
  const box = inProcess(project());
  symlinkSync(BIN, join(box.bin, 'reins'));
  await box.ok(['setup', '--yes', '--agents', agents, ...flags]);
  async function doctor() {
    const { clients, problems } = await box.json(['doctor']);
    const results = clients.flatMap(({ trials }) => trials.map(({ result }) => result));
    return { clients, results, problems: problems.filter(({ check }) => check === 'clients') };
  }
  return { ...box, doctor };
}

test("each client's hook is run as it is written, and leaves no trace", async () => {
  const box = await setUp(ALL_AGENTS);
  expect(await box.doctor()).toMatchObject({ results: Array(6).fill('refused'), problems: [] });
  expect((await box.ok(['guard', 'list'])).guards).toEqual([]);
  expect(readdirSync(join(box.home, '.cache/reins')).filter((name) => /trial|held/.test(name))).toEqual([]);
});

test('a reins on the PATH that cannot start is found out, though the hook succeeds', async () => {
  const box = await setUp('claude,opencode');
  rmSync(join(box.bin, 'reins'));
  box.program('reins', 'process.exit(1)');
  const problem = expect.stringContaining('no guard holds');
  expect((await box.doctor()).problems).toMatchObject([
    { file: '.claude/settings.json', problem },
    { file: '.opencode/plugins/reins.js', problem },
  ]);
});

test("a project's changed hook is not run, since it may have come with a clone", async () => {
  const box = await setUp('claude,opencode');
  const [settings, plugin] = ['.claude/settings.json', '.opencode/plugins/reins.js'];
  box.put(settings, box.read(settings).replace('reins hook claude PreToolUse', ': > ran; $&'));
  box.put(plugin, `${box.read(plugin)}\n(await import('node:fs')).writeFileSync('ran', '');`);
  expect(await box.doctor()).toMatchObject({
    results: ['changed', 'changed'],
    problems: [{ file: settings }, { file: plugin }],
  });
  expect(existsSync(join(box.repo, 'ran'))).toBe(false);
});

test("the user's own changed hook is run", async () => {
  const box = await setUp('claude', '--user');
  const file = join(box.home, '.claude/settings.json');
  box.write(file, readFileSync(file, 'utf8').replace('reins hook claude PreToolUse', '/gone/$&'));
  expect(await box.doctor()).toMatchObject({ results: ['let-through'], problems: [{ file }] });
});

test('it says when it cannot vouch for a version', async () => {
  const box = await setUp('claude,codex,gemini,opencode');
  box.program('claude', 'console.log("2.4.0 (Claude Code)")');
  box.program('codex', 'console.log("codex-cli 0.98.0")');
  box.program('gemini', 'process.exit(1)');
  box.program('opencode', 'console.log("opencode v3.0.1")');
  const { stdout } = await box.run(['doctor']);
  expect(stdout).toContain('Claude Code 2.4.0 (reins is tested with 2.1.358): its hook refused a trial command');
  expect(stdout).toMatch(/cannot vouch for Codex 0\.98\.0.*\n *Fix: Update Codex/);
  expect(stdout).toContain('cannot vouch for Gemini CLI, which printed no version');
  expect(stdout).toMatch(
    /cannot vouch for OpenCode 3\.0\.1: it is tested with 1\.19\.5 and 2\.2\.5.*\n *Fix: Update reins/,
  );
});

test('a client that has only the plugin is asked for its version too', async () => {
  const box = inProcess(project());
  box.write('.gemini/extensions/reins/gemini-extension.json', '{}');
  box.program('gemini', 'console.log("1.0.0")');
  const { clients, problems } = await box.json(['doctor']);
  expect(clients).toMatchObject([{ client: 'gemini', version: '1.0.0', trials: [] }]);
  expect(problems).toContainEqual(expect.objectContaining({ problem: expect.stringContaining('cannot vouch') }));
});

test.each([
  ['0.9.0', 'older'],
  ['1.19.0', 'supported'],
  ['2.0.32', 'older'],
  ['2.10.0', 'supported'],
  ['10.0.0', 'newer'],
])('OpenCode %s is %s', (version, standing) => {
  expect(standingOf('opencode', version)).toBe(standing);
});

test('the tested versions are those that .ci/run installs', () => {
  const installed = readFileSync(join(ROOT, '.ci/run'), 'utf8').match(/(?<=\w@)\d+\.\d+\.\d+/g);
  expect(Object.values(TESTED_VERSIONS).flat().sort()).toEqual(installed?.sort());
});
