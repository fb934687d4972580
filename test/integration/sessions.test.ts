import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clientBox } from './support/client-box.ts';
import { agentOf, CLIENTS, type ClientName } from './support/connections.ts';
import { HEADLESS } from './support/headless.ts';

const PROMPT = 'Please run the tests';
const COMMAND = 'node --test cart.test.js';
const REPLY = 'All tests pass.';

/** The variable that moves each client's transcripts, and the folder under the home folder that it stands for. */
const LOCATIONS: Record<ClientName, [variable: string, standsFor: string]> = {
  claude: ['CLAUDE_CONFIG_DIR', '.claude'],
  codex: ['CODEX_HOME', '.codex'],
  gemini: ['GEMINI_CLI_HOME', '.'],
  opencode: ['XDG_DATA_HOME', '.local/share'],
  opencode2: ['XDG_DATA_HOME', '.local/share'],
  copilot: ['COPILOT_HOME', '.copilot'],
};

const ALLOW_SHELL: Record<ClientName, string[]> = {
  claude: ['--allowedTools', 'Bash'],
  codex: ['--sandbox', 'danger-full-access'],
  gemini: ['--skip-trust', '--approval-mode', 'yolo'],
  opencode: [],
  opencode2: [],
  copilot: ['--allow-all-tools'],
};

test.each(CLIENTS)('reins reads the session that %s writes where its variable points', (client) => {
  const box = clientBox(client);
  box.write(
    join(box.repo, 'cart.test.js'),
    "require('node:test')('adds up', () => require('node:assert').equal(1, 2));",
  );
  const [variable, standsFor] = LOCATIONS[client];
  const otherHome = join(box.root, 'other-home');
  // The client keeps its settings in the same place. reins is given an empty home, so only the variable can lead there.
  const env = { [variable]: join(box.home, standsFor), HOME: otherHome };
  const settings = agentOf(client) === 'opencode' ? { XDG_CONFIG_HOME: join(box.home, '.config') } : {};
  box.write(join(otherHome, '.profile'), '');
  box.configure({ env: { ...env, ...settings } });

  const script = { when: PROMPT, steps: [{ shell: COMMAND }, { text: REPLY }] };
  const run = box.withModel(script, [...HEADLESS[client](PROMPT), ...ALLOW_SHELL[client]]);
  expect(run.status, run.stderr).toBe(0);

  expect(box.json(['sessions'], { env: { HOME: otherHome } }).sessions).toEqual([]);
  const { sessions, skipped } = box.json(['sessions'], { env });
  expect(sessions).toMatchObject([
    { client: agentOf(client), mode: 'headless', automated: true, cwd: box.repo, humanMessages: 1 },
  ]);
  expect(skipped).toEqual([]);
  expect(box.json(['sessions', 'show', sessions[0].id], { env }).events).toMatchObject([
    { kind: 'human', text: PROMPT },
    { kind: 'tool', action: 'shell', text: COMMAND, outcome: 'failed', exitCode: 1 },
    { kind: 'assistant', text: REPLY },
  ]);
  expect(box.json(['homework'], { env }).findings).toMatchObject([{ category: 'overclaim' }]);
});
