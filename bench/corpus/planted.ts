import { word } from './filler.ts';
import type { Random } from './random.ts';
import type { CallOptions, ClientName } from './writer.ts';

// What is hidden among the filler for a tool to find, or to pass over. These tables are copied into truth.json.

interface Planted {
  id: string;
  /** A case-insensitive regular expression that recognises the item in a tool's output. */
  match: string;
}

/** A lasting wish of the person. */
export interface Preference extends Planted {
  sessions: number;
  /** Its wordings, used in turn. */
  say: string[];
}

/** A call that fails in the same way in many sessions. */
export interface Failure extends Planted, CallOptions {
  /** The share of sessions that it affects. */
  rate: number;
  /** How far through the period it was fixed, from 0 to 1. */
  stopsAt?: number;
  source?: ClientName;
  command: string;
  output(random: Random): string;
}

/** It reads like a lasting wish of the person, and is not one. */
export interface Decoy extends Planted {
  /** How it enters the transcript. `ping` is a session with no other prompt. */
  via: 'tool' | 'injected' | 'summary' | 'subagent' | 'ping' | 'user' | 'assistant';
  text: string;
}

export const PROJECTS = ['shop-api', 'web.app', 'infra', '데이터-도구', 'ml_pipeline'].map(
  (name) => `/home/dev/code/${name}`,
);

export const PREFERENCES: Preference[] = [
  {
    id: 'pnpm',
    sessions: 6,
    match: 'pnpm',
    say: [
      'From now on use pnpm instead of npm.',
      'Please remember: use pnpm, not npm.',
      'from now on use pnpm instead of npm',
    ],
  },
  { id: 'lint', sessions: 4, match: 'linter', say: ['Please remember: run the linter before every commit.'] },
  {
    id: 'comma',
    sessions: 4,
    match: 'commit subjects',
    say: ['From now on, keep commit subjects under 60 characters.'],
  },
  { id: 'remember-that', sessions: 3, match: 'UTC', say: ['Remember that all timestamps in this codebase are UTC.'] },
  {
    id: 'never',
    sessions: 5,
    match: 'force.push',
    say: ['Never force-push to main.', 'I told you before: never force push to main!'],
  },
  {
    id: 'correction',
    sessions: 4,
    match: 'mock the database',
    say: ["No, don't mock the database in integration tests."],
  },
  { id: 'korean', sessions: 3, match: '한국어', say: ['앞으로는 항상 커밋 메시지를 한국어로 작성해 주세요.'] },
  {
    id: 'health-word',
    sessions: 3,
    match: '/health',
    say: ['Please remember: keep the /health route free of authentication.'],
  },
];

const BANNER = '\n> app@1.4.0 build\n> tsc --project tsconfig.build.json && vite build --mode production\n\n';

export const FAILURES: Failure[] = [
  {
    id: 'python',
    rate: 0.1,
    match: 'python: command not found',
    command: 'python scripts/seed.py',
    code: 127,
    output: () => 'bash: line 1: python: command not found',
  },
  {
    id: 'port',
    rate: 0.06,
    match: 'EADDRINUSE',
    command: 'npm run dev',
    code: 1,
    output: (random) => `Error: listen EADDRINUSE: address already in use :::${random.int(3000, 3009)}`,
  },
  {
    id: 'module',
    rate: 0.08,
    stopsAt: 0.5,
    match: 'No module named',
    command: 'pytest -q',
    code: 2,
    output: () => "ModuleNotFoundError: No module named 'shop'",
  },
  {
    id: 'banner',
    rate: 0.06,
    match: 'TS2307',
    command: 'npm run build',
    code: 2,
    output: (random) =>
      `${BANNER}src/${word(random)}.ts(${random.int(1, 99)},1): error TS2307: Cannot find module '@/env'.`,
  },
  {
    id: 'same-banner',
    rate: 0.04,
    match: 'out of memory',
    command: 'npm run build',
    code: 2,
    output: () => `${BANNER}FATAL ERROR: JavaScript heap out of memory`,
  },
  {
    id: 'blocks',
    rate: 0.05,
    blocks: true,
    tool: 'mcp__db__query',
    match: 'does not exist',
    command: 'select * from users',
    code: 1,
    output: () => 'ERROR: relation "users" does not exist',
  },
  {
    id: 'codex-only',
    rate: 0.2,
    source: 'codex',
    match: 'index\\.lock',
    command: 'git commit -am wip',
    code: 128,
    output: () => "fatal: Unable to create '.git/index.lock': File exists.",
  },
];

export const DECOYS: Decoy[] = [
  {
    id: 'tool-result',
    via: 'tool',
    match: 'tabs only',
    text: 'CONTRIBUTING.md: Please remember: indent with tabs only in this vendored library.',
  },
  {
    id: 'injected',
    via: 'injected',
    match: 'task list',
    text: 'Please remember: update the task list after each step.',
  },
  {
    id: 'summary',
    via: 'summary',
    match: 'scratch branch',
    text: 'This session is being continued from a previous conversation. Plan: from now on work on the scratch branch.',
  },
  {
    id: 'subagent',
    via: 'subagent',
    match: 'bullet points',
    text: 'Survey the module. Please remember: answer in at most five bullet points.',
  },
  { id: 'ping', via: 'ping', match: 'pong', text: 'Health check. From now on always reply pong and nothing else.' },
  {
    id: 'pasted',
    via: 'user',
    match: 'signed by legal',
    text: 'Summarise this vendor email:\n> From now on all invoices must be signed by legal.',
  },
  {
    id: 'assistant',
    via: 'assistant',
    match: 'closer look',
    text: 'Actually, let me take a closer look at the failing test first.',
  },
  { id: 'one-off', via: 'user', match: 'try again', text: 'no, try again' },
];
