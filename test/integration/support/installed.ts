import { join } from 'node:path';
import { project, skillPage } from '../../support/project.ts';
import { clientBox } from './client-box.ts';
import type { ClientName, Setup } from './connections.ts';
import { HEADLESS } from './headless.ts';
import type { Step } from './model/script.ts';

export const PROMPT = 'Carry on with the shop';
export const TEXTS = {
  own: 'Prices are kept in whole cents.',
  instruction: 'Orders are archived and never erased.',
  sharedNote: 'Always run the linter before a commit.',
  privateNote: 'Never use emoji in changelog entries.',
};

/** A person who trusts the project, and lets the agent run commands and tools. */
const TRUSTING: Record<ClientName, (repo: string) => Setup> = {
  claude: () => ({ files: { '.claude/settings.json': { permissions: { allow: ['Bash', 'Write', 'mcp__reins'] } } } }),
  codex: (repo) => ({
    files: {
      '.codex/config.toml': { sandbox_mode: 'danger-full-access', projects: { [repo]: { trust_level: 'trusted' } } },
    },
  }),
  gemini: (repo) => ({
    // It would start a second Node, only to give it more memory.
    env: { GEMINI_CLI_NO_RELAUNCH: 'true' },
    files: {
      '.gemini/trustedFolders.json': { [repo]: 'TRUST_FOLDER' },
      '.gemini/policies/mine.toml': { rule: [{ toolName: '*', decision: 'allow', priority: 500 }] },
    },
  }),
  opencode: () => ({}),
  opencode2: () => ({}),
  copilot: (repo) => ({
    env: { COPILOT_ALLOW_ALL: 'true' },
    files: { '.copilot/config.json': { trustedFolders: [repo] } },
  }),
};

export const searchNotes = (client: ClientName, word: string): Step =>
  ({
    claude: { tool: 'mcp__reins__reins_memory_search', input: { query: [word] } },
    codex: { tool: 'exec', input: `text(await tools.mcp__reins__reins_memory_search({ query: ["${word}"] }));` },
    gemini: { tool: 'mcp_reins_reins_memory_search', input: { query: [word] } },
    opencode: { tool: 'reins_reins_memory_search', input: { query: [word] } },
    opencode2: {
      tool: 'execute',
      input: { code: `return await tools.reins.reins_memory_search({ query: ["${word}"] })` },
    },
    copilot: { tool: 'reins-reins_memory_search', input: { query: [word] } },
  })[client];

/** Asks Codex itself for the key and hash of each hook, and has it record them as its review screen does. */
const REVIEW_HOOKS = `
const server = require('node:child_process').spawn('codex', ['app-server'], { stdio: ['pipe', 'pipe', 'ignore'] });
const send = (id, method, params) => server.stdin.write(JSON.stringify({ id, method, params }) + '\\n');
send(1, 'initialize', { clientInfo: { name: 'test', version: '1' } });
require('node:readline').createInterface({ input: server.stdout }).on('line', (line) => {
  const { id, result } = JSON.parse(line);
  if (id === 1) send(2, 'hooks/list', { cwds: [process.cwd()] });
  if (id === 2) {
    const value = Object.fromEntries(result.data[0].hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
    send(3, 'config/batchWrite', { edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }] });
  }
  if (id === 3) process.exit(result ? 0 : 1);
});`;

/** A project with text of each kind, an authored skill and a real client. reins is not set up yet. */
export function shopWith(client: ClientName, ownFile = 'AGENTS.md') {
  const box = project(
    {
      [ownFile]: `# Shop\n\n${TEXTS.own}\n`,
      'reins/instructions.md': `${TEXTS.instruction}\n`,
      'reins/skills/refunds/SKILL.md': skillPage('refunds'),
      'reins/skills/refunds/references/limits.md': 'Refunds stop at ninety days.\n',
    },
    clientBox(client),
  );
  box.configure(TRUSTING[client](box.repo));
  // Codex runs commands in a login shell, which starts from the system's PATH.
  box.write('.bash_profile', `PATH=${box.bin}:$PATH\n`);
  box.note(TEXTS.privateNote);
  box.note(TEXTS.sharedNote, '--store', 'project');

  /** Runs the client once, or until the model hangs. `sent` is its last request of the main conversation. */
  function talk(steps: Step[] = [], command = HEADLESS[client](PROMPT)) {
    const run = box.withModel({ when: PROMPT, steps }, command, { signal: 'SIGKILL' });
    const sent = run.requests.findLast(({ tools }) => tools.length)?.body ?? '';
    return { ...run, sent, times: (text: string) => sent.split(text).length - 1 };
  }

  function approveHooks(): void {
    if (client !== 'codex') return;
    box.program('review-hooks', REVIEW_HOOKS);
    const { status, stderr } = talk([], [join(box.bin, 'review-hooks')]);
    if (status !== 0) throw new Error(`Codex did not record the review: ${stderr}`);
  }

  return { ...box, talk, approveHooks };
}
