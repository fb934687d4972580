import * as v from 'valibot';
import { about, listOf, pathInProject, pattern, toggle } from './values.ts';

// The tables of reins.toml that the gate and worktrees read.

const STAGES = ['fix', 'build', 'check', 'test'] as const;

const word = v.pipe(v.string('must be text'), v.regex(/^\s*[^\s\0][^\0]*$/, 'must not be empty'));
const commands = v.union([word, listOf(word)], 'must be a command or a list of commands');
const patterns = listOf(pattern);
const variables = listOf(
  v.pipe(v.string('must be text'), v.regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable')),
);

function whole(most: number) {
  const message = `must be a whole number from 0 to ${most}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(0, message), v.maxValue(most, message));
}

const seconds = whole(86_400);

const job = v.object(
  {
    run: v.pipe(commands, v.description('The command, or a list to run in order.')),
    stage: about(
      v.picklist(STAGES, `must be one of ${STAGES.join(', ')}`),
      'When it runs. Default: by its name, or check.',
    ),
    timeout: about(seconds, 'Its own limit in seconds.'),
    needs: about(listOf(word), 'Jobs that must pass before it starts.'),
    inputs: about(patterns, 'The files that it reads. A pass is reused while they stay the same.'),
    environment: about(variables, 'With inputs: variables that must also stay the same.'),
    toolchain: about(listOf(word), 'With inputs: commands whose output must also stay the same.'),
  },
  'must be a command, a list of commands or a table with "run"',
);

const resource = v.object(
  {
    create: v.pipe(word, v.description('Makes it for one task.')),
    destroy: about(word, 'Removes it. It is recorded before create runs.'),
    ensure: about(word, 'Brings it back up. It runs after create and on every update.'),
    required: about(toggle, 'Whether start fails without it. Default: true.'),
    retries: about(whole(10), 'Further attempts at create. Default: 0.'),
    gc: about(toggle, 'Whether prune destroys it once its worktree has vanished. Default: true.'),
  },
  'must be a table with "create"',
);

const AMOUNT = 'must be a number, 0 or more';
const amount = v.pipe(v.number(AMOUNT), v.minValue(0, AMOUNT), v.maxValue(Number.MAX_VALUE, AMOUNT));
const metric = v.pipe(v.string('must be text'), v.regex(/^\S+$/, 'must be one word'));
const some = <Item extends v.GenericSchema>(item: Item) => v.pipe(listOf(item), v.minLength(1, 'must not be empty'));
const counted = v.union([pattern, some(pattern)]);

const standard = v.pipe(
  v.object(
    {
      run: about(commands, 'Prints "REINS_METRIC NAME NUMBER".'),
      producer: about(word, 'In place of run: the job whose output has that line.'),
      direction: v.pipe(
        v.picklist(['up', 'down'], 'must be "up" (more is better) or "down" (less is better)'),
        v.description('Which way is better. With "up" the limit is a floor, and with "down" a ceiling.'),
      ),
      limit: v.pipe(amount, v.description('The worst value that passes.')),
      metric: about(metric, "The name in the line. Default: the standard's."),
      per: about(
        v.union(
          [
            metric,
            v.strictObject({ files: counted }),
            v.strictObject({ lines: counted }),
            v.strictObject({ words: counted }),
            v.strictObject({ bytes: counted }),
          ],
          'must be the name of a metric, or one count of files, lines, words or bytes, such as { lines = "src/" }',
        ),
        'What to divide by: another metric, or a count such as { lines = "src/" }.',
      ),
      scale: about(v.pipe(amount, v.gtValue(0, 'must be more than 0')), 'What to multiply by. Default: 1.'),
      margin: about(amount, 'The room that --pin leaves. Default: 0.'),
      inputs: about(some(pattern), 'The files that it depends on. A measurement is reused while they stay the same.'),
      timeout: about(seconds, 'The limit for run, in seconds.'),
    },
    'must be a table with "run", "direction" and "limit"',
  ),
  v.check(({ run, producer }) => !run?.length !== !producer, 'must have either "run" or "producer"'),
);

const texts = some(v.pipe(v.string('must be text'), v.regex(/^[^\r\n]+$/, 'must be one line')));

const checkpoint = v.pipe(
  v.object(
    {
      question: about(word, 'What the agent must judge.'),
      question_file: about(pathInProject, 'In place of question: the file that holds it.'),
      mode: about(
        v.picklist(['stop', 'advise'], 'must be "stop" or "advise"'),
        'With "advise" it is only shown. Default: stop.',
      ),
      paths: about(some(pattern), 'The files that it is about. Default: all.'),
      scope: about(word, 'In place of paths: the scope that has them.'),
      exclude_paths: about(patterns, 'Files that do not count.'),
      include_generated: about(toggle, 'Count the files of [generated] groups. Default: false.'),
      kinds: about(
        some(v.picklist(['added', 'modified', 'deleted'], 'must be of added, modified and deleted')),
        'Only files changed in these ways.',
      ),
      binary: about(toggle, 'Only binary files, or only the others.'),
      new_directory: about(toggle, 'Only files added in a new folder.'),
      similar_new_file: about(toggle, 'Only new files named like a second version of one beside them.'),
      adds_matching: about(texts, 'Only files that gain a line with one of these texts.'),
      removes_matching: about(texts, 'Only files that lose a line with one of these texts.'),
      min_changed_files: about(whole(1_000_000), 'Ask only if this many files count.'),
      min_changed_lines: about(whole(1_000_000), 'Ask only if they gain and lose this many lines.'),
      min_commits: about(whole(1_000_000), 'Ask only if the branch has this many commits.'),
      deletion_dominant: about(toggle, 'Ask only if they lose at least twice the lines that they gain.'),
      unless_changed: about(patterns, 'Do not ask if the change touches one of these paths or scopes.'),
      when: about(word, 'A command that decides last: exit code 0 asks, and 10 does not.'),
    },
    'must be a table with "question"',
  ),
  v.check((given) => !given.question !== !given.question_file, 'must have either "question" or "question_file"'),
  v.check(({ paths, scope }) => !(paths && scope), 'cannot have both "paths" and "scope"'),
);

export const TASK_TABLES = {
  repository: v.object({
    trunk: about(word, "The branch that work lands on. Default: origin's default, or main, master, trunk or develop."),
    ensure: about(
      commands,
      'Brings a checkout up to date, such as "npm install". Runs after start, update and accept.',
    ),
    proof_notes_mode: about(
      v.picklist(['local', 'fetch'], 'must be "local" or "fetch"'),
      'With "fetch", git fetch also brings the Proofs that others pushed. Default: local.',
    ),
  }),
  gate: v.object({
    timeout: about(seconds, 'The limit for each job or set-up command, in seconds. 0 is none. Default: 600.'),
    fail_fast: about(toggle, 'Stop the other jobs when one fails. Default: true.'),
    concurrent_test_runs: about(whole(256), 'How many checkouts may run tests at once. 0 is any number. Default: 1.'),
  }),
  acceptance: v.object({
    pre_authorized: about(listOf(word), "Scopes in which a proved change may land unasked. The trunk's list counts."),
  }),
  worktree: v.object({
    root: about(word, "The folder of the tasks' worktrees, from the main checkout. Default: ../NAME.worktrees."),
    branch_prefix: about(word, "What the tasks' branches start with. Default: agent/."),
    env_files: about(listOf(pathInProject), 'Where env values are read and written. Default: .env, .env.local.'),
    inherit_env: about(variables, 'The env values that a task copies from the main checkout.'),
    export_port: about(toggle, 'Write REINS_WORKTREE_PORT to the env file. Default: false.'),
    ensure: about(commands, "Like [repository].ensure, but only in a task's worktree."),
    setup: about(
      v.object({ steps: about(commands, 'Run once, in order, in a new worktree.') }, 'must be a table with "steps"'),
      'One-time set-up.',
    ),
    resources: about(
      v.record(v.string(), resource, 'must be tables, written [worktree.resources.NAME]'),
      'What each task gets its own of.',
    ),
  }),
};

export const TASK_COLLECTIONS = {
  jobs: v.pipe(
    v.lazy((value) => {
      // The JSON Schema is made without a value.
      if (value === undefined) return v.union([commands, job]);
      return typeof value === 'string' || Array.isArray(value) ? commands : job;
    }),
    v.description('A command that checks the project.'),
  ),
  scopes: v.object(
    {
      paths: v.pipe(patterns, v.description('Folders ending in /, patterns or paths.')),
      gate: about(commands, 'Runs in done only if the branch changes one of the paths.'),
      preview: about(word, 'How to look at such a change. It is shown, never run.'),
      neutral: about(toggle, 'Leave these paths out of the size of a change. Default: false.'),
    },
    'must be a table with "paths"',
  ),
  standards: standard,
  checkpoints: checkpoint,
};
