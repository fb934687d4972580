import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import { flag, text, wholeNumber, yes } from '../base/inputs.ts';
import { defineOperation, type Operation } from '../base/operation.ts';
import type { ClientName } from '../clients/names.ts';
import { proposeOperation } from './commands/propose-options.ts';

const id = text('ID', "The guard's id or its start, its note's name, or the id of its proposal.");

export const rulesOperations: Operation[] = [
  defineOperation({
    name: 'rules',
    summary: 'List the rules in your instruction files, the most broken first.',
    details:
      'It reads CLAUDE.md, AGENTS.md and their kin, makes a check of each rule that it can, and tries those on your history. It stages nothing.',
    input: v.object({
      days: v.optional(wholeNumber('N', 'Count only the last N days. Default: every age.', 1)),
      all: flag('Print every rule, and more of the breaches.'),
    }),
    examples: ['reins rules', 'reins rules --days 30 --all'],
    load: () => import('./commands/rules.ts'),
  }),
  defineOperation({
    name: 'rules read',
    summary: 'Hand an agent the written rules that have no check.',
    input: v.object({ page: v.optional(wholeNumber('N', 'Which page. Default: 1.', 1), 1) }),
    examples: ['reins rules read'],
    load: () => import('./commands/rules-read.ts'),
  }),
  defineOperation({
    name: 'rules add',
    summary: "Take back an agent's guards for written rules, test them, and stage those that pass.",
    details:
      'The input is {"guards": [{"file", "line", "quote", "guard", "stop": […], "allow": […]}]}, as the dream skill describes. Each quote is checked at its line, and each example is run. Those that fail are handed back, with exit code 1.',
    input: v.object({ file: v.optional(text('FILE', 'A JSON file. Default: standard input.')) }),
    positionals: ['file'],
    examples: ['reins rules add guards.json'],
    load: () => import('./commands/rules-add.ts'),
  }),
];

export const guardOperations: Operation[] = [
  proposeOperation,
  defineOperation({
    name: 'guard list',
    summary: 'List the guards that apply here, and how often each has blocked.',
    input: v.object({ expired: flag('Also list the expired ones.') }),
    examples: ['reins guard list'],
    load: () => import('./commands/list.ts'),
  }),
  defineOperation({
    name: 'guard test',
    summary: 'See whether the guards would block a command, an edit, a deletion or a tool.',
    details: 'It runs nothing and counts nothing. It exits with 0 either way; with --json, read "blocked".',
    input: v.object({
      command: v.optional(text('COMMAND', 'A shell command line, in quotes.')),
      path: v.optional(text('FILE', 'An edit to this file.')),
      text: v.optional(text('TEXT', 'Lines that the edit adds. Without --path, to any file.')),
      delete: flag('A deletion of --path, in place of an edit.'),
      tool: v.optional(text('TOOL', 'A call of this tool.')),
      guard: v.optional(text('ID', 'Try only this guard. It may be disabled, or still a proposal.')),
    }),
    positionals: ['command'],
    examples: [
      'reins guard test "cd web && npm i"',
      'reins guard test --path src/cart.test.ts --text "it.only("',
      'reins guard test --path db --delete',
    ],
    load: () => import('./commands/try.ts'),
  }),
  defineOperation({
    name: 'guard allow',
    summary: 'Let one blocked call through. The guard stays on.',
    input: v.object({
      code: v.optional(text('CODE', "The code in the block's message. Default: the latest block here.")),
      yes,
    }),
    positionals: ['code'],
    examples: ['reins guard allow', 'reins guard allow 3fa9c1d2'],
    load: () => import('./commands/allow.ts'),
  }),
  defineOperation({
    name: 'guard disable',
    summary: 'Stop enforcing a guard. Its note stays.',
    input: v.object({ id, yes }),
    positionals: ['id'],
    examples: ['reins guard disable G-ff388501'],
    load: async () => (await import('./commands/switch.ts')).disabling,
  }),
  defineOperation({
    name: 'guard enable',
    summary: 'Enforce a disabled guard again.',
    input: v.object({ id, yes }),
    positionals: ['id'],
    examples: ['reins guard enable G-ff388501'],
    load: async () => (await import('./commands/switch.ts')).enabling,
  }),
];

/**
 * For doctor and the inbox: this project's guards that cannot load, and the clients that are not running the others.
 * `used` names the clients with recent sessions here. Without it, the history is read if there is a guard to run.
 */
export const examineGuards = async (context: Context, used?: ClientName[]): Promise<Diagnosis[]> =>
  (await import('./examine.ts')).examine(context, used);
