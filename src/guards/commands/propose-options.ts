import * as v from 'valibot';
import { flag, text } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';

export const proposingOperations: Operation[] = [
  defineOperation({
    name: 'guard propose',
    summary: 'Stage a guard for review, and show what it would have stopped in your history.',
    details:
      'Give exactly one kind of rule. Nothing is enforced until you accept it; "review accept --store project" shares it with the team.',
    input: v.object({
      denyCommand: v.optional(
        text('COMMAND', 'Refuse this command, however it is wrapped or its options are ordered.'),
      ),
      protectPath: v.optional(text('GLOB', 'Refuse to edit or delete these files, named from the top of the project.')),
      forbidText: v.optional(text('PATTERN', 'Refuse to add a line that matches this regular expression.')),
      paths: v.optional(
        v.pipe(
          v.array(v.string()),
          v.description('With --forbid-text: only in these files. Default: in any.'),
          v.metadata({ placeholder: 'GLOB…' }),
        ),
        [],
      ),
      verifyClaims: flag('Object to a claim that tests pass, unless a passing run followed the last edit.'),
      reason: text('TEXT', 'What the agent is told when it is stopped. Say what to do instead.'),
      global: flag('For every project, not only this one.'),
    }),
    rest: 'paths',
    examples: [
      'reins guard propose --deny-command "npm install" --reason "Use pnpm."',
      'reins guard propose --protect-path "db/migrations/**" --reason "Ask before changing the schema."',
      'reins guard propose --forbid-text "console\\.log" --paths "src/**" --reason "Use the logger."',
      'reins guard propose --verify-claims --global --reason "Run the tests first."',
    ],
    load: () => import('./propose.ts'),
  }),
];
