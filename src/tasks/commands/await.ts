import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../../base/context.ts';
import { expired, failed, isSystemError, messageOf, type ReinsError, refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { clip, shellWord } from '../../base/text.ts';
import { callingAgents } from '../../clients/registry.ts';
import { short } from '../../git/repository.ts';
import { newHandle, parseHandle } from '../jobs/handles.ts';
import { type Situation, situate, trunkOf } from '../situation.ts';
import type { Trunk } from '../trunk.ts';
import { type Awaited, savedWait, saveWait, type Wait } from '../waiting/continuation.ts';
import { findAwaited, lookAt, type Sight } from '../waiting/look.ts';

const POLL_MS = { first: 100, longest: 1000 };

interface Input {
  green?: string;
  landed?: string;
  trunkMoved: boolean;
  resume?: string;
  timeout?: number;
}

interface Result extends Outcome {
  met: true;
  condition: Wait['condition'];
  /** Null for --trunk-moved. The task is also null for a plain branch. */
  task: string | null;
  branch: string | null;
  state: 'proved' | 'landed' | 'moved';
  /** What was proved or has landed, or where the trunk is now. */
  commit: string | null;
  trunk: string;
}

/** An agent's shell tool ends a long command, and the handle would be lost with it. */
function defaultSeconds({ env }: Context): number {
  const agents = callingAgents(env);
  if (!agents.length) return 3300;
  return agents.some(({ client }) => client === 'cursor') ? 45 : 100;
}

const nameOf = ({ task, branch }: Pick<Result, 'task' | 'branch'>): string => task ?? branch ?? '';

function newWait(situation: Situation, { green, landed }: Input): Wait {
  const trunk = trunkOf(situation);
  const name = green ?? landed;
  if (!name) return { condition: 'trunk-moved', from: trunk.commit };
  if (name === trunk.name) throw failed('usage', `${name} is the trunk, not a task.`, 'reins await --trunk-moved');
  return { condition: green ? 'green' : 'landed', ...findAwaited(situation, name) };
}

const goalOf = (wait: Wait, trunk: Trunk): string =>
  wait.condition === 'trunk-moved'
    ? `${trunk.name} to move`
    : `${nameOf(wait)} to ${wait.condition === 'green' ? 'be proved' : 'land'}`;

function hopeless(awaited: Awaited, { state }: Sight): ReinsError {
  const name = nameOf(awaited);
  const error =
    state === 'gone'
      ? refused(
          'task_dropped',
          `${name} was ${awaited.task ? 'dropped' : 'deleted'} without landing.`,
          'reins worktree list',
        )
      : refused(
          'no_checkout',
          `${name} is not checked out anywhere, so nothing can prove it.`,
          `reins await --landed ${shellWord(name)}`,
        );
  return error.with({ met: false });
}

function timeIsUp({ context, home }: Situation, wait: Wait, goal: string, input: Input, resumed?: string): ReinsError {
  let handle: string | null = resumed ?? newHandle('C1');
  let remark = 'Resuming also counts what happens in between.';
  try {
    saveWait(home, handle, wait, context.now());
  } catch (error) {
    if (!isSystemError(error)) throw error;
    handle = resumed ?? null;
    if (!handle) remark = `No handle could be saved, so a new wait starts from then: ${messageOf(error)}`;
  }
  const anew = `--${wait.condition}${wait.condition === 'trunk-moved' ? '' : ` ${shellWord(nameOf(wait))}`}`;
  const next = `reins await ${handle ? `--resume ${handle}` : anew}${input.timeout ? ` --timeout ${input.timeout}` : ''}`;
  const payload = { met: false, condition: wait.condition, handle };
  return expired('wait_expired', `Still waiting for ${goal}. ${remark}`, next).with(payload);
}

type Facts = Pick<Result, 'task' | 'branch' | 'state' | 'commit'>;

/** What has happened, or null while the wait goes on. Throws if it never can. */
function outcomeOf(situation: Situation, wait: Wait, trunk: Trunk, isSecondLook = false): Facts | null {
  if (wait.condition === 'trunk-moved')
    return trunk.commit === wait.from ? null : { task: null, branch: null, state: 'moved', commit: trunk.commit };
  const sight = lookAt(situation, wait, trunk);
  const { state, commit } = sight;
  const isGreen = wait.condition === 'green';
  if (state === 'landed' || (state === 'proved' && isGreen))
    return { task: wait.task, branch: wait.branch, state, commit };
  wait.work = commit;
  const isHopeless = state === 'gone' || (state === 'shelved' && isGreen);
  if (!isHopeless) return null;
  if (isSecondLook) throw hopeless(wait, sight);
  // One look is not atomic, and may have fallen in the middle of a landing.
  return outcomeOf(situation, wait, trunkOf(situation), true);
}

export async function run(input: Input, context: Context): Promise<Result> {
  if ([input.green, input.landed, input.trunkMoved, input.resume].filter(Boolean).length !== 1)
    throw failed('usage', 'Give one of --green, --landed, --trunk-moved and --resume.', 'reins await --help');
  const handle = input.resume && parseHandle('C1', input.resume);
  const situation = await situate(context);
  const wait = handle ? savedWait(situation.home, handle, context.now()) : newWait(situation, input);
  const deadline = performance.now() + (input.timeout ?? defaultSeconds(context)) * 1000;
  const met = (trunk: Trunk, facts: Facts): Result => {
    const { task, warnings } = situation;
    const canUpdate = task && task.id !== facts.task && facts.state !== 'proved';
    const next = canUpdate ? 'reins update' : 'reins status';
    return { met: true, condition: wait.condition, ...facts, trunk: trunk.name, warnings, next };
  };

  for (let pause = POLL_MS.first; ; pause = Math.min(pause * 1.5, POLL_MS.longest)) {
    const trunk = trunkOf(situation);
    const facts = outcomeOf(situation, wait, trunk);
    if (facts) return met(trunk, facts);
    const left = deadline - performance.now();
    if (left <= 0) throw timeIsUp(situation, wait, goalOf(wait, trunk), input, handle);
    context.progress(clip(`Waiting for ${goalOf(wait, trunk)}`, 78));
    await sleep(Math.min(pause, left));
  }
}

export function render(result: Result, { green }: Style): string {
  const { state, trunk } = result;
  const commit = short(result.commit ?? '');
  if (state === 'moved') return green(`${trunk} has moved to ${commit}.`);
  return green(
    `${nameOf(result)} ${state === 'landed' ? `has landed on ${trunk}` : 'has a current Proof'} (${commit}).`,
  );
}
