import * as v from 'valibot';
import { choice, flag, text } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';

const option = (placeholder: string, description: string) => v.optional(text(placeholder, description));

const list = (placeholder: string, description: string) =>
  v.optional(
    v.pipe(v.array(v.string()), v.description(description), v.metadata({ placeholder: `${placeholder}…` })),
    [],
  );

/** One option for each kind of rule, and one for each of their fields. A test holds them to `rules/`. */
export const RULE_OPTIONS = {
  denyCommand: option('COMMAND', 'Stop this command, however it is wrapped or its options are ordered.'),
  protectPath: option('GLOB', 'Stop edits and deletions of these files, named from the top of the project.'),
  forbidText: option('PATTERN', 'Stop an edit that adds a line which matches this regular expression.'),
  requireText: option('PATTERN', 'A new file under --paths must match this.'),
  requireCommand: option('COMMAND', 'This must have passed since the last edit. Needs --before.'),
  requireEdit: option('GLOB', 'An edit must come with one of these files. Needs --before.'),
  requireRead: option('GLOB', 'This file must have been read. Needs --before.'),
  requireTool: option('TOOL', 'This tool, or Skill(NAME), must have been called. Needs --before.'),
  requireWording: option('PATTERN', 'The text that --of names must match this.'),
  forbidWording: option('PATTERN', 'The text that --of names must not match this.'),
  denyTool: option('TOOL', 'Stop calls of this tool, such as WebFetch or mcp__db__*.'),
  verifyClaims: flag('Object to a claim that tests pass, unless a passing run followed the last edit.'),
  action: v.optional(
    choice(['deny', 'ask', 'warn'], 'Refuse the call, ask you, or let it run and tell the model. Default: deny.'),
  ),
  before: option('WHEN', 'A command such as "git commit", "finish" for the end of a turn, or "edit".'),
  paths: list('GLOB', 'Only in these files, or only after an edit of them. Default: any.'),
  except: list('ITEM', 'Paths that the rule leaves out, or for a command, its allowed forms.'),
  without: list('OPTION', 'Stop the command only when it lacks this, as in --without=--draft.'),
  bare: flag('Stop the command only when it names no file, test or value.'),
  matching: option('PATTERN', 'Only when the words of the denied command, or of --before, match this.'),
  inFolder: list('GLOB', 'Stop the command only in this folder. "." is the top alone.'),
  onBranch: list('NAME', 'Stop the command only on this branch.'),
  viaLaunchers: flag('Stop a program that is named alone behind npx, uv run and the like too.'),
  existingOnly: flag('Protect only the files that are committed.'),
  newOnly: flag('Stop only the creation of a file there.'),
  editsOnly: flag('Let the protected files be deleted, restored and generated.'),
  codeOnly: flag('Allow the text in comments and documents.'),
  multiline: flag('Try the pattern on all the added lines together.'),
  when: option('PATTERN', 'Require the text in any edit that adds this, not only in new files.'),
  or: list('COMMAND', 'Another command that does as well as the required one.'),
  containing: option('PATTERN', 'The line of the required command must match this.'),
  of: v.optional(
    choice(
      ['commit-message', 'branch-name', 'pr-title', 'pr-text', 'file-name'],
      'Which text a rule on wording is about.',
    ),
  ),
};

export const proposeOperation: Operation = defineOperation({
  name: 'guard propose',
  summary: 'Stage a guard for review, and show what it would have stopped in your history.',
  details:
    'Give exactly one kind of rule. Nothing is enforced until you accept it; "review accept --store project" shares it with the team.',
  input: v.object({
    ...RULE_OPTIONS,
    reason: v.optional(
      text('TEXT', 'What the agent is told when it is stopped. Say what to do instead. Needed, but for --dry-run.'),
    ),
    global: flag('For every project, not only this one.'),
    dryRun: flag('Show the backtest, and stage nothing.'),
  }),
  rest: 'paths',
  examples: [
    'reins guard propose --deny-command "npm install" --reason "Use pnpm."',
    'reins guard propose --require-command "npm run lint" --before "git commit" --reason "Lint first."',
    'reins guard propose --deny-command "git commit" --on-branch main --action ask --reason "Work on a branch."',
    'reins guard propose --protect-path "db/migrations/**" --existing-only --reason "Add a new migration."',
    'reins guard propose --forbid-text "console\\.log" --paths "src/**" --action warn --reason "Use the logger."',
    'reins guard propose --verify-claims --global --reason "Run the tests first."',
  ],
  load: () => import('./propose.ts'),
});
