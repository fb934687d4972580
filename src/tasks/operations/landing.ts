import * as v from 'valibot';
import { yes } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';
import { dryRun, name, upTo } from './inputs.ts';

const taskOrBranch = v.optional(upTo(1000, 'NAME', 'A task or a branch. Default: the one that is checked out here.'));

const each = (placeholder: string, description: string) =>
  v.optional(
    v.pipe(v.array(upTo(1000, placeholder, description)), v.description(description), v.metadata({ placeholder })),
  );

const byBranch = (word: string): string => `To land a task that is called ${word}, name its branch: agent/${word}.`;

export const landingOperations: Operation[] = [
  defineOperation({
    name: 'accept',
    summary: 'Land a proved task on the trunk, once you confirm.',
    details:
      'It does not ask if a grant covers the change. If the trunk has moved, it proves the merge first. Afterwards it removes the worktree and the branch. Run it again to finish a landing that was cut short.',
    input: v.object({
      name: taskOrBranch,
      commit: v.optional(upTo(1000, 'COMMIT', 'Refuse unless the branch is at this commit, the one that you saw.')),
      variance: each('NAME', 'An unmet checkpoint to land all the same. With --yes, give it for each.'),
      approveStandard: each('TOKEN', 'A proposed limit to approve. With --yes, give it for each.'),
      dryRun,
      yes,
    }),
    positionals: ['name'],
    examples: ['reins accept', 'reins accept fix-login --dry-run'],
    load: () => import('../commands/accept.ts'),
  }),
  defineOperation({
    name: 'accept queue',
    summary: 'Put a proved task in the queue for the person to accept.',
    details: `Nothing lands by itself, and a new commit has to be queued again. ${byBranch('queue')}`,
    input: v.object({ name }),
    positionals: ['name'],
    examples: ['reins accept queue'],
    load: async () => (await import('../commands/submit.ts')).queue,
  }),
  defineOperation({
    name: 'accept emergency',
    summary: 'Land a commit that has no Proof, and record that as an exception.',
    details: `It lists the checks that failed, were skipped or are stale, and asks. Without a terminal it gives a token, which lasts 15 minutes. No grant covers it. ${byBranch('emergency')}`,
    input: v.object({
      name: taskOrBranch,
      reason: upTo(500, 'TEXT', 'Why it cannot wait for the checks. It stays on the commit for good.'),
      token: v.optional(upTo(100, 'TOKEN', 'The token that came with the list of checks. --yes needs it.')),
      dryRun,
      yes,
    }),
    positionals: ['name'],
    examples: ['reins accept emergency --reason "Checkout is down, and so is the test database"'],
    load: () => import('../commands/emergency.ts'),
  }),
  defineOperation({
    name: 'land',
    minor: true,
    summary: 'Land a proved task if a grant covers it, and otherwise queue it.',
    details: 'It is accept for an agent that works unattended: it takes no consent, so clients do not ask before it.',
    input: v.object({ name: taskOrBranch, dryRun }),
    positionals: ['name'],
    examples: ['reins land'],
    load: async () => (await import('../commands/submit.ts')).landOrQueue,
  }),
  defineOperation({
    name: 'grant',
    minor: true,
    summary: 'Let one task land without asking you, once it is proved.',
    details:
      'The grant outlasts new commits, and ends when the task lands or is parked or dropped. For a standing grant, list scopes in pre_authorized under [acceptance].',
    input: v.object({ name, dryRun, yes }),
    positionals: ['name'],
    examples: ['reins grant fix-login'],
    load: async () => (await import('../commands/grant.ts')).grant,
  }),
  defineOperation({
    name: 'revoke',
    minor: true,
    summary: "Take a task's grant back.",
    details: 'It also stops a landing under that grant, unless the trunk has already moved.',
    input: v.object({ name, dryRun, yes }),
    positionals: ['name'],
    examples: ['reins revoke fix-login'],
    load: async () => (await import('../commands/grant.ts')).revoke,
  }),
];
