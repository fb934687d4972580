import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import { type Fields, fields, string } from '../base/json.ts';
import { proposeLesson } from '../inbox/mistakes.ts';
import type { Subject } from '../inbox/stamps.ts';
import { findTask } from '../inbox/task-detail.ts';
import { command } from './command.ts';
import { commit, days, words } from './input.ts';

// All that the page can do. Each is a fixed command of reins, and the click is the person's --yes.

/** An action as the page sends it, but for `seen`. */
export interface Request {
  name: string;
  input: Fields;
}

export interface Action<Input> {
  /** What the person looked at. The request's `seen` must be its stamp. */
  about?(input: Input): Subject;
  /** The task that it keeps busy, perhaps for long. Other actions do not wait for it. */
  task?(input: Input): string;
  run(input: Input, context: Context): Promise<Fields>;
  /** What takes it back. */
  undo?(input: Input, result: Fields): Request[];
}

function action<Entries extends v.ObjectEntries>(
  entries: Entries,
  what: Action<v.InferOutput<v.StrictObjectSchema<Entries, undefined>>>,
) {
  return { schema: v.strictObject(entries), ...what };
}

/** With `=`, a value that starts with dashes is still a value. */
const option = (name: string, ...values: (string | undefined)[]): string[] =>
  values.flatMap((value) => (value === undefined ? [] : `--${name}=${value}`));

const SEEN = { id: words, seen: words };
type Named = { id: string };

const deciding =
  (...name: string[]) =>
  ({ id }: Named, context: Context): Promise<Fields> =>
    command(context, [...name, '--yes'], [id]);
const the =
  (kind: 'proposal' | 'note' | 'guard' | 'task' | 'grant') =>
  ({ id }: Named): Subject => ({ kind, id });
const undoneBy =
  (name: string) =>
  ({ id }: Named): Request[] => [{ name, input: { id } }];
const itsTask = ({ id }: Named): string => id;

const SCOPES = { private: [], global: ['--global'], project: ['--this-project'], team: ['--store=project'] };
const scope = v.optional(v.picklist(['private', 'global', 'project', 'team']), 'private');

const REVIEW = {
  // It only stages, whatever the state.
  dream: action({}, { run: (_, context) => command(context, ['dream']) }),
  'review-accept': action(
    { ...SEEN, body: v.optional(words), scope },
    {
      about: the('proposal'),
      run: ({ id, body, scope: where }, context) =>
        command(context, ['review', 'accept', '--yes', ...SCOPES[where], ...option('body', body)], [id]),
      undo: undoneBy('review-undo'),
    },
  ),
  // By id and not with --all, which would take in whatever was proposed after the person saw the list.
  'review-accept-list': action(
    { ids: v.pipe(v.array(words), v.nonEmpty()), seen: words },
    {
      about: ({ ids }) => ({ kind: 'proposals', ids }),
      run: ({ ids }, context) => command(context, ['review', 'accept', '--yes'], ids),
      undo: ({ ids }) => ids.map((id) => ({ name: 'review-undo', input: { id } })),
    },
  ),
  'review-reject': action(
    { ...SEEN, reason: v.optional(words) },
    {
      about: the('proposal'),
      run: ({ id, reason }, context) =>
        command(context, ['review', 'reject', '--yes', ...option('reason', reason)], [id]),
      undo: undoneBy('review-undo'),
    },
  ),
  'review-undo': action(SEEN, { about: the('proposal'), run: deciding('review', 'undo') }),
};

const NOTES = {
  'memory-expire': action(SEEN, {
    about: the('note'),
    run: deciding('memory', 'expire'),
    undo: (_, { proposal }) => [{ name: 'review-undo', input: { id: string(fields(proposal).id) } }],
  }),
  'guard-disable': action(SEEN, {
    about: the('guard'),
    run: deciding('guard', 'disable'),
    undo: undoneBy('guard-enable'),
  }),
  'guard-enable': action(SEEN, {
    about: the('guard'),
    run: deciding('guard', 'enable'),
    undo: undoneBy('guard-disable'),
  }),
};

/** One occurrence, as `SESSION:LINE`. */
const at = v.optional(words);

const MISTAKES = {
  'mistake-propose': action(
    { ...SEEN, days },
    {
      about: (input) => ({ kind: 'mistake', ...input }),
      run: async (input, context) => ({ ok: true, ...(await proposeLesson(context, input.days, input.id)) }),
    },
  ),
  'mistake-dismiss': action(
    { ...SEEN, days, at },
    {
      about: (input) => ({ kind: 'mistake', ...input }),
      run: (input, context) =>
        command(context, ['homework', 'dismiss', '--yes', ...option('at', input.at)], [input.id]),
      undo: (input) => [{ name: 'mistake-restore', input: { id: input.id, at: input.at } }],
    },
  ),
  'mistake-restore': action(
    { ...SEEN, at },
    {
      about: (input) => ({ kind: 'dismissal', ...input }),
      run: (input, context) =>
        command(context, ['homework', 'dismiss', '--undo', '--yes', ...option('at', input.at)], [input.id]),
    },
  ),
};

const TASKS = {
  // The commit is what was seen, and the command itself holds to it.
  accept: action(
    { id: words, commit, variances: v.array(words), limits: v.array(words) },
    {
      task: itsTask,
      run({ id, commit: seen, variances, limits }, context) {
        const approvals = [...option('variance', ...variances), ...option('approve-standard', ...limits)];
        return command(context, ['accept', '--yes', `--commit=${seen}`, ...approvals], [id]);
      },
    },
  ),
  // Consent to a landing that moved the trunk is in its journal. Without --yes, nothing else can land this way.
  'accept-finish': action(SEEN, {
    about: the('task'),
    task: itsTask,
    run: ({ id }, context) => command(context, ['accept'], [id]),
  }),
  grant: action(SEEN, { about: the('task'), task: itsTask, run: deciding('grant'), undo: undoneBy('revoke') }),
  // A new commit is no reason to leave a grant standing.
  revoke: action(SEEN, { about: the('grant'), run: deciding('revoke') }),
  // Without --force, the command itself refuses work that has not landed.
  drop: action(
    { ...SEEN, typed: v.optional(words) },
    {
      about: the('task'),
      task: itsTask,
      async run({ id, typed }, context) {
        if (typed !== undefined && typed !== (await findTask(context, id)).branch)
          throw refused('wrong_branch', "That is not the task's branch. Nothing was dropped.");
        return command(context, ['worktree', 'drop', '--yes', ...(typed === undefined ? [] : ['--force'])], [id]);
      },
    },
  ),
};

export const ACTIONS = { ...REVIEW, ...NOTES, ...MISTAKES, ...TASKS };

/** What the page sends for each action. */
export type Actions = { [Name in keyof typeof ACTIONS]: v.InferInput<(typeof ACTIONS)[Name]['schema']> };
