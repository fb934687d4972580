import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import { flag, text, yes } from '../base/inputs.ts';
import { defineOperation, type Operation } from '../base/operation.ts';
import type { ClientName } from '../clients/names.ts';
import { proposingOperations } from './commands/propose-options.ts';

const id = text('ID', "The guard's id or its start, its note's name, or the id of its proposal.");

export const guardOperations: Operation[] = [
  ...proposingOperations,
  defineOperation({
    name: 'guard list',
    summary: 'List the guards that apply here, and how often each has blocked.',
    input: v.object({ expired: flag('Also list the expired ones.') }),
    examples: ['reins guard list'],
    load: () => import('./commands/list.ts'),
  }),
  defineOperation({
    name: 'guard test',
    summary: 'See whether the guards would block a command, an edit or a deletion.',
    details: 'It runs nothing and counts nothing. It exits with 0 either way; with --json, read "blocked".',
    input: v.object({
      command: v.optional(text('COMMAND', 'A shell command line, in quotes.')),
      path: v.optional(text('FILE', 'An edit to this file.')),
      text: v.optional(text('TEXT', 'Lines that the edit adds. Without --path, to any file.')),
      delete: flag('A deletion of --path, in place of an edit.'),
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
