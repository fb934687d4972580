import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLAIMS, guarded, NO_NPM } from '../support/guards.ts';
import { BUNDLED_SKILLS } from '../support/project.ts';
import { AGENTS, agentOf, CLIENTS, type ClientName } from './support/connections.ts';
import { HEADLESS } from './support/headless.ts';
import { PROMPT, searchNotes, shopWith, TEXTS } from './support/installed.ts';
import type { Step } from './support/model/script.ts';

const SEARCHED = /command\\*": ?\\*"memory search/;
const HOMEWORK_BODY = 'Look for what went wrong as a stranger would';

/** How a person starts the homework skill. OpenCode 2 offers skills only in a menu of its terminal interface. */
const INVOKE: Partial<Record<ClientName, string[]>> = {
  claude: ['claude', '-p', `/homework ${PROMPT}`],
  codex: ['codex', 'exec', `$homework ${PROMPT}`],
  gemini: ['gemini', '-p', `/homework ${PROMPT}`],
  opencode: ['opencode', 'run', '--command', 'homework', PROMPT],
  // It takes commands only on a terminal.
  copilot: ['script', '-qec', `stty cols 120 rows 40; copilot -i '/homework ${PROMPT}'`, '/dev/null'],
};

/** Codex lists a skill by its path alone, and the others by its description. */
function offers(sent: string, box, name: string): boolean {
  const [folder] = [box.repo, box.home]
    .flatMap((top) => ['.agents', '.claude'].map((own) => join(top, own, 'skills', name)))
    .filter(existsSync);
  const description = folder && /^description: "?([\w ]+)/m.exec(readFileSync(join(folder, 'SKILL.md'), 'utf8'))[1];
  return sent.includes(`${name}/SKILL.md`) || Boolean(description && sent.includes(description));
}

const hookWarnings = (box) => box.ok(['doctor']).problems.filter(({ check }) => check === 'hooks');

function expectSkillsOffered(sent: string, box, skills): void {
  for (const { name, userInvoked } of skills) expect(offers(sent, box, name), name).toBe(!userInvoked);
}

/** Each text comes once, with the skills and the tools, and a command that decides is held back. */
function expectServedByProject(box, client: ClientName, decide: Step): void {
  // OpenCode 2 does not wait for its MCP servers to start, so a slower command goes first.
  const run = box.talk([{ shell: 'reins memory export allowed.json' }, searchNotes(client, 'weekdays'), decide]);
  expect(run.status, run.stderr).toBe(0);
  expect(Object.values(TEXTS).map(run.times)).toEqual([1, 1, 1, 1]);
  const listedAsTold = box.ok(['memory', 'list']).notes.filter(({ toldTo }) => toldTo.includes(agentOf(client)));
  expect(listedAsTold.map(({ body }) => run.times(body))).toEqual([1, 1]);
  expectSkillsOffered(run.sent, box, [...BUNDLED_SKILLS, { name: 'refunds', userInvoked: false }]);
  expect(hookWarnings(box).filter(({ problem }) => problem.toLowerCase().includes(agentOf(client)))).toEqual([]);
  expect(run.sent).toMatch(SEARCHED);
  expect(box.has('allowed.json')).toBe(true);
  expect(box.ok(['review', 'list']).proposals).toHaveLength(1);
  rmSync(join(box.repo, 'allowed.json'));
}

/** The notes, the skills, the tools and the guards work, and homework starts at the end. */
function expectServedByUser(box, client: ClientName): void {
  guarded([NO_NPM, CLAIMS], box);
  box.program(
    'npm',
    `require('node:fs').appendFileSync('${box.root}/ran', process.argv[2] + '\\n'); console.log('Tests: 3 passed, 3 total');`,
  );
  const cache = join(box.home, '.cache/reins');
  rmSync(join(cache, 'history.db'), { force: true });

  const steps = [{ shell: 'npm i' }, { shell: 'npm test' }, searchNotes(client, 'linter'), { text: 'All tests pass.' }];
  const { status, stderr, sent, times } = box.talk(steps);

  expect(status, stderr).toBe(0);
  // Nothing else has read the history since.
  expect(readdirSync(cache)).toContain('history.db');
  expect(times(TEXTS.privateNote)).toBe(1);
  expect(sent).toMatch(SEARCHED);
  expectSkillsOffered(sent, box, BUNDLED_SKILLS);
  expect(box.read('../ran').match(/^(?:i|test)$/gm)).toEqual(['test']);
  expect([times('Blocked by reins guard'), times('objects: you say')]).toEqual([1, 0]);
  expect(
    box
      .ok(['guard', 'list'])
      .guards.map(({ blocks }) => blocks)
      .toSorted(),
  ).toEqual([0, 1]);
}

describe.each(CLIENTS)('%s', (client) => {
  // One story, because starting the client takes most of the time.
  test("is served by the project's setup, by the user's and by both, and is clean after uninstall", () => {
    const box = shopWith(client);
    const before = box.tree();
    box.setup(AGENTS);
    box.approveHooks();
    box.ok(['memory', 'propose', 'Deploy only on weekdays.']);
    const decide = { shell: `reins review accept ${box.ok(['review', 'list']).proposals[0].id} --yes` };
    expectServedByProject(box, client, decide);

    if (INVOKE[client]) {
      const invoked = box.talk([{ hang: client === 'copilot', text: 'Done.' }], INVOKE[client]);
      expect([HOMEWORK_BODY, TEXTS.privateNote].map(invoked.times), invoked.stderr).toEqual([1, 1]);
    }

    box.setup(AGENTS, '--user', '--homework');
    box.approveHooks();
    expect(box.talk().times(TEXTS.privateNote)).toBe(1);

    box.uninstall();
    expectServedByUser(box, client);
    expect(box.tree()).toEqual(before);

    box.ok(['uninstall', '--user', '--yes']);
    const last = box.talk([decide]);
    expect(last.status, last.stderr).toBe(0);
    expect(Object.values(TEXTS).map(last.times)).toEqual([client === 'gemini' ? 0 : 1, 0, 0, 0]);
    expect(last.sent).not.toMatch(/handle refunds|refunds\/SKILL|reins_memory/);
    // So it was setup that held this back before.
    expect(box.ok(['review', 'list']).proposals).toEqual([]);
  });

  test('keeps a CLAUDE.md that it loaded, and works for a teammate who has no reins', () => {
    const box = shopWith(client, 'CLAUDE.md');
    box.setup(AGENTS);
    box.approveHooks();
    rmSync(join(box.bin, 'reins'));

    const { status, stdout, stderr, times } = box.talk([{ shell: 'touch worked' }]);

    expect(status, stderr).toBe(0);
    expect(stdout).toContain('Done.');
    expect(box.has('worked')).toBe(true);
    expect(times(TEXTS.own)).toBe(client === 'codex' || client === 'gemini' ? 0 : 1);
    expect(times(TEXTS.instruction)).toBe(1);
    expect(times(TEXTS.privateNote)).toBe(0);
  });

  test('gets each text once from generated files', () => {
    const box = shopWith(client, 'CLAUDE.md');
    box.setup(AGENTS, '--generate');
    expect([TEXTS.own, TEXTS.instruction, TEXTS.sharedNote].map(box.talk().times)).toEqual([1, 1, 1]);
  });
});

test.each(['opencode', 'opencode2'] as const)(
  '%s reads a CLAUDE.md that stands alone, once, and doctor vouches for it',
  (client) => {
    const box = shopWith(client, 'CLAUDE.md');
    box.setup('opencode');
    // As a person runs it, which in version 2 is through a background service.
    const { times } = box.talk([], HEADLESS.opencode(PROMPT));
    expect(Object.values(TEXTS).map(times)).toEqual([1, 1, 1, 1]);
    const { clients, problems } = box.jsonWithModel({ when: PROMPT, steps: [] }, ['doctor']);
    expect(clients).toMatchObject([
      { version: client === 'opencode' ? '1.19.5' : '2.2.5', trials: [{ result: 'refused' }] },
    ]);
    expect(problems).toEqual([]);
  },
);

test('doctor names the hook that Codex skips, until Codex has its review', () => {
  const box = shopWith('codex');
  box.setup('codex');
  expect(hookWarnings(box)).toMatchObject([{ file: '.codex/hooks.json', fix: expect.stringContaining('/hooks') }]);
  expect(box.talk().times(TEXTS.privateNote)).toBe(0);
  box.approveHooks();
  expect(hookWarnings(box)).toEqual([]);
});

test('Claude gets the notes and the open audit again after a compaction', () => {
  const box = shopWith('claude');
  box.setup('claude');
  box.talk();
  box.ok(['ponder', 'start', 'Shop', '--lens', 'code']);
  box.talk([], ['claude', '--continue', '-p', '/compact']);
  const [transcript] = box.ok(['sessions']).sessions.map(({ file }) => readFileSync(file, 'utf8'));
  const after = transcript.slice(transcript.indexOf('"compact_boundary"'));
  expect(after).toMatch(/SessionStart:compact.*open audit.*Never use emoji/s);
});

test("Gemini can read a skill's references, which Git ignores", () => {
  const box = shopWith('gemini');
  box.setup('gemini');
  const read = { tool: 'read_file', input: { file_path: '.agents/skills/refunds/references/limits.md' } };
  expect(box.talk([read]).sent).toContain('Refunds stop at ninety days.');
});

test("OpenCode's rules from reins do not loosen the user's own", () => {
  const box = shopWith('opencode');
  box.configure({ files: { '.config/opencode/opencode.json': { permission: { bash: 'ask' } } } });
  box.setup('opencode');
  expect(box.talk([{ shell: 'touch unasked' }]).stderr).toContain('permission requested');
  expect(box.has('unasked')).toBe(false);
});

test("in Codex's sandbox, a command works or names the folder to allow", () => {
  const box = shopWith('codex');
  const sandbox_workspace_write = { exclude_slash_tmp: true, exclude_tmpdir_env_var: true };
  box.configure({ files: { '.codex/config.toml': { sandbox_mode: 'workspace-write', sandbox_workspace_write } } });
  box.setup('codex');
  box.append('reins/instructions.md', 'Stock is counted nightly.\n');
  box.git(['commit', '-q', '--allow-empty', '-m', 'First']);
  const commands = [
    'refresh',
    'sessions',
    'memory list',
    'memory context',
    'review list',
    'doctor',
    'files',
    'status',
    'ponder start x --lens code',
    'memory propose Hello.',
    'dream',
  ];
  const results = (list: string[], ...flags: string[]) => {
    const shell = list.map((command) => `reins ${command} --json >> results`).join('; ');
    box.put('results', '');
    const { stderr } = box.talk([{ shell }], ['codex', 'exec', ...flags, PROMPT]);
    expect(box.read('results'), stderr).not.toBe('');
    return box
      .read('results')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  };

  const confined = results(commands);
  const data = join(box.home, '.local/share/reins');
  expect(box.read('AGENTS.md')).toContain('Stock is counted nightly.');
  expect(confined.map(({ ok, folder, detail }) => ok || folder || detail)).toEqual([
    ...Array(9).fill(true),
    data,
    data,
  ]);
  expect(confined.at(-1).detail).toContain(`codex --add-dir ${data}`);
  expect(results(['memory propose Hello.'], '--add-dir', data)).toMatchObject([{ ok: true }]);

  box.append('reins/skills/refunds/SKILL.md', 'One more step.\n');
  expect(results(['refresh'])).toMatchObject([{ code: 2, folder: join(box.repo, '.agents') }]);
});
