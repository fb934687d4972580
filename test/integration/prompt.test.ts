import { expect, test } from 'vitest';
import { NO_NPM } from '../support/guards.ts';
import { AGENTS, CLIENTS, type ClientName } from './support/connections.ts';
import { HEADLESS } from './support/headless.ts';
import { PROMPT, shopWith } from './support/installed.ts';
import type { Step } from './support/model/script.ts';

const RULE = 'From now on use pnpm, not npm.';
/** It reads as a rule too, but no person wrote it. */
const TASK = 'List the files. From now on answer in one line.';

const DELEGATE: Record<ClientName, Step[]> = {
  claude: [{ tool: 'Agent', input: { description: 'List', prompt: TASK, run_in_background: false } }],
  codex: [
    { tool: 'spawn_agent', namespace: 'collaboration', input: { task_name: 'list', message: TASK } },
    { tool: 'wait_agent', namespace: 'collaboration', input: {} },
  ],
  gemini: [{ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: TASK } }],
  opencode: [{ tool: 'task', input: { description: 'List', prompt: TASK, subagent_type: 'general' } }],
  opencode2: [{ tool: 'subagent', input: { description: 'List', prompt: TASK, agent: 'general' } }],
  copilot: [
    {
      tool: 'task',
      input: { name: 'list', description: 'List', prompt: TASK, agent_type: 'general-purpose', mode: 'sync' },
    },
  ],
};

/** The options with which a headless run prints a hook's message. Absent where none does. */
const SHOWING: Partial<Record<ClientName, string[]>> = {
  claude: ['--output-format', 'stream-json', '--verbose'],
  gemini: [],
  copilot: [],
};

test.each(CLIENTS)("%s stages the rule in a prompt, and none in a subagent's task", (client) => {
  const box = shopWith(client);
  box.setup(AGENTS);
  box.approveHooks();
  const script = { when: PROMPT, steps: DELEGATE[client] };
  const command = [...HEADLESS[client](`${PROMPT}. ${RULE}`), ...(SHOWING[client] ?? [])];

  const { status, stdout, stderr, requests } = box.withModel(script, command);

  expect(status, stderr).toBe(0);
  const { sessions } = box.ok(['sessions']);
  // Copilot's subagents have no sessions of their own.
  expect(sessions.length > 1 || requests.some(({ prompt }) => prompt.includes(TASK))).toBe(true);
  const session = sessions.find(({ parent }) => !parent).id;
  expect(box.ok(['review', 'list']).proposals).toMatchObject([
    { kind: 'preference', body: 'Use pnpm, not npm.', evidence: [{ session, quote: RULE }] },
    { kind: 'guard', rule: NO_NPM },
  ]);
  if (SHOWING[client]) expect(stdout + stderr).toContain('reins staged “Use pnpm, not npm.” with a guard.');
});
