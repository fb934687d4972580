import type * as v from 'valibot';
import type { Context } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import type { Fields } from '../base/json.ts';
import { type Subject, stampNow } from '../inbox/stamps.ts';
import { ACTIONS, type Action, type Request } from './actions.ts';
import { Refusal } from './admission.ts';
import { parsed } from './input.ts';

type AnyAction = Action<Fields> & { schema: v.GenericSchema<unknown, Fields> };

const NOUNS: Record<Subject['kind'], string> = {
  proposal: 'That proposal',
  proposals: 'One of those proposals',
  note: 'That note',
  guard: 'That guard',
  mistake: 'That mistake',
  dismissal: 'That dismissal',
  task: 'That task',
  grant: 'That grant',
};

function actionCalled(name: string): AnyAction {
  if (!Object.hasOwn(ACTIONS, name)) throw new Refusal(404, 'not_found', 'The page has no such action.');
  return ACTIONS[name as keyof typeof ACTIONS] as unknown as AnyAction;
}

/** Carries out the page's actions, each only if its subject is still as the person saw it. */
export class Actor {
  /** The action under way on each task, by the name that the page gave the task. */
  readonly busyTasks = new Map<string, string>();
  readonly #context: Context;
  /** Other actions take turns, so that no second tab comes between the look at a state and its change. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(context: Context) {
    this.#context = context;
  }

  async act(name: string, body: unknown): Promise<Fields> {
    const action = actionCalled(name);
    const input = parsed(action.schema, body);
    const task = action.task?.(input);
    if (task === undefined) {
      const result = this.#turn.then(() => this.#carryOut(action, input));
      this.#turn = result.catch(() => {});
      return result;
    }
    if (this.busyTasks.has(task)) throw refused('task_busy', 'Another action on that task is under way.');
    this.busyTasks.set(task, name);
    return this.#carryOut(action, input).finally(() => this.busyTasks.delete(task));
  }

  async #carryOut(action: AnyAction, input: Fields): Promise<Fields> {
    const subject = action.about?.(input);
    if (subject && (await stampNow(this.#context, subject)) !== input.seen)
      throw refused(
        'changed_meanwhile',
        `${NOUNS[subject.kind]} has changed since this page showed it. Nothing was done.`,
      );
    const result = await action.run(input, this.#context);
    const undo: Request[] = [];
    for (const request of action.undo?.(input, result) ?? []) undo.push(await this.#stamped(request));
    return { ...result, undo };
  }

  /** An undo names the state that the action left, so that it takes back that and nothing later. */
  async #stamped({ name, input }: Request): Promise<Request> {
    const subject = actionCalled(name).about?.(input);
    return { name, input: { ...input, seen: subject && (await stampNow(this.#context, subject)) } };
  }
}
