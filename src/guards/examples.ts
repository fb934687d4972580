import { posix } from 'node:path';
import type { Action } from '../clients/action.ts';
import { Attempt, type Deed, idleIn } from '../rules/attempt.ts';
import { breachesOf, type Rule } from '../rules/rule.ts';
import { type Site, siteAt } from '../rules/site.ts';

// Calls that are made up, to see what a rule does with them.

const TOP = '/project';

/** A command line, `finish` for the end of a turn, or any other call. */
export type Example =
  | string
  | {
      command?: string;
      folder?: string;
      branch?: string;
      /** An edit of this file, which adds `text`. */
      path?: string;
      text?: string;
      /** The file is not there yet, and `text` is all of it. */
      new?: boolean;
      delete?: string;
      read?: string;
      tool?: string;
    };

/** `tool` may be written as `Skill(review)`. Paths start from `folder`. */
export function actionFor(example: Exclude<Example, string>, top: string): Action {
  const { command, path, text = '', read, tool, branch } = example;
  const action = { ...idleIn(posix.resolve(top, example.folder ?? '.')), branch };
  const placed = (name: string): string => posix.resolve(top, name);
  if (command) return { ...action, tool: 'Bash', kind: 'shell', shell: 'bash', subject: command };
  if (read) return { ...action, tool: 'Read', kind: 'read', subject: placed(read) };
  if (example.delete)
    return { ...action, tool: 'Delete', kind: 'edit', changes: [{ kind: 'delete', path: placed(example.delete) }] };
  const known = example.new ? { content: text, existed: false } : {};
  if (path)
    return {
      ...action,
      tool: 'Edit',
      kind: 'edit',
      changes: [{ kind: 'edit', path: placed(path), added: text, ...known }],
    };
  const [, name = tool ?? '', subject = ''] = /^(.+?)\((.*)\)$/.exec(tool ?? '') ?? [];
  return { ...action, tool: name, subject };
}

function attemptFor(example: Example, site: Site): Attempt {
  if (example === 'finish') return new Attempt(idleIn(TOP), site, { ending: { turn: 0 } });
  const call = typeof example === 'string' ? { command: example } : example;
  return new Attempt(actionFor(call, TOP), { ...site, isCommitted: () => !call.new });
}

/** Whether the rule stops the last of these calls, after the others have succeeded. */
export function stops(rule: Rule, examples: Example[], facts: Partial<Site> = {}): boolean {
  const attempts = examples.map((example) => attemptFor(example, { ...siteAt([TOP]), ...facts }));
  const earlier = attempts.slice(0, -1).map((attempt): Deed => ({ attempt, turn: 0, outcome: 'ok' }));
  const last = attempts.at(-1);
  return last !== undefined && breachesOf(rule, last, earlier).length > 0;
}

/** Whether the rule stands against this command itself, whatever came before it. */
export const forbids = (rule: Rule, command: string): boolean => rule.kind === 'deny-command' && stops(rule, [command]);
