import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import type { Fields } from '../base/json.ts';
import { findTask } from '../inbox/task-detail.ts';
import { Refusal } from './admission.ts';
import { command } from './command.ts';
import { commit, parsed, words } from './input.ts';

// All that the page can do. Each is a fixed command of reins, and the click is the person's --yes.

type Line = [words: string[], names?: string[]];

function action<Entries extends v.ObjectEntries>(
  entries: Entries,
  line: (input: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>, context: Context) => Line | Promise<Line>,
) {
  const schema = v.strictObject(entries);
  return {
    schema,
    run: async (body: unknown, context: Context): Promise<Fields> =>
      command(context, ...(await line(parsed(schema, body), context))),
  };
}

/** With `=`, a value that starts with dashes is still a value. */
const option = (name: string, ...values: (string | undefined)[]): string[] =>
  values.flatMap((value) => (value === undefined ? [] : `--${name}=${value}`));

const deciding = (...name: string[]) => action({ id: words }, ({ id }) => [[...name, '--yes'], [id]]);

const SCOPES = { private: [], global: ['--global'], team: ['--store=project'] };

const ACTIONS = {
  dream: action({}, () => [['dream']]),
  'review-accept': action(
    { id: words, body: v.optional(words), scope: v.optional(v.picklist(['private', 'global', 'team']), 'private') },
    ({ id, body, scope }) => [['review', 'accept', '--yes', ...SCOPES[scope], ...option('body', body)], [id]],
  ),
  // By id and not with --all, which would take in whatever was proposed after the person saw the list.
  'review-accept-list': action({ ids: v.pipe(v.array(words), v.nonEmpty()) }, ({ ids }) => [
    ['review', 'accept', '--yes'],
    ids,
  ]),
  'review-reject': action({ id: words, reason: v.optional(words) }, ({ id, reason }) => [
    ['review', 'reject', '--yes', ...option('reason', reason)],
    [id],
  ]),
  'review-undo': deciding('review', 'undo'),
  'memory-expire': deciding('memory', 'expire'),
  'guard-disable': deciding('guard', 'disable'),
  'guard-enable': deciding('guard', 'enable'),
  accept: action(
    { id: words, commit, variances: v.array(words), limits: v.array(words) },
    ({ id, commit: seen, variances, limits }) => [
      [
        'accept',
        '--yes',
        `--commit=${seen}`,
        ...option('variance', ...variances),
        ...option('approve-standard', ...limits),
      ],
      [id],
    ],
  ),
  // Consent to a landing that moved the trunk is in its journal. Without --yes, nothing else can land this way.
  'accept-finish': action({ id: words }, ({ id }) => [['accept'], [id]]),
  grant: deciding('grant'),
  revoke: deciding('revoke'),
  // Without --force, the command itself refuses work that has not landed.
  drop: action({ id: words, typed: v.optional(words) }, async ({ id, typed }, context) => {
    if (typed !== undefined && typed !== (await findTask(context, id)).branch)
      throw refused('wrong_branch', "That is not the task's branch. Nothing was dropped.");
    return [['worktree', 'drop', '--yes', ...(typed === undefined ? [] : ['--force'])], [id]];
  }),
};

/** What the page sends for each action. */
export type Actions = { [Name in keyof typeof ACTIONS]: v.InferInput<(typeof ACTIONS)[Name]['schema']> };

export function act(name: string, body: unknown, context: Context): Promise<Fields> {
  if (!Object.hasOwn(ACTIONS, name)) throw new Refusal(404, 'not_found', 'The page has no such action.');
  return ACTIONS[name as keyof Actions].run(body, context);
}
