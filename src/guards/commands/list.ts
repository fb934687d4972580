import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { projectAt } from '../../git/project.ts';
import { readMemory } from '../../notes/memory.ts';
import { readBlocks } from '../blocks.ts';
import { examine } from '../examine.ts';
import { loadGuards } from '../load.ts';
import { entryOf, type GuardView, viewOf } from './view.ts';

interface Result extends Outcome {
  /** `blocks` counts those in this project. */
  guards: (GuardView & { blocks: number; lastBlocked: string | null })[];
  /** How many more are proposed. */
  waiting: number;
}

const SCOPES = { project: 'this project', shared: 'shared', global: 'every project' };

export async function run({ expired }: { expired: boolean }, context: Context): Promise<Result> {
  const { proposals, warnings } = await readMemory(context);
  const project = projectAt(context.cwd, context.env);
  const log = readBlocks(context);
  const guards = loadGuards(context, project, context.now())
    .guards.filter(({ state }) => expired || state !== 'expired')
    .map((guard) => {
      const own = log.entries.filter((block) => block.guard === guard.id && block.project === project.name);
      const last = own.at(-1);
      return { ...viewOf(guard), blocks: own.length, lastBlocked: last ? new Date(last.time).toJSON() : null };
    });
  const diagnoses = await examine(context, []);
  const waiting = proposals.filter(
    (one) => one.rule && one.status === 'pending' && (one.project ?? project.name) === project.name,
  ).length;
  const withNoneWaiting = guards.length ? 'reins efficacy' : 'reins dream';
  const otherwise = waiting ? 'reins review' : withNoneWaiting;
  return {
    guards,
    waiting,
    warnings: [
      ...warnings,
      ...log.warnings,
      ...diagnoses.map(({ file, problem, fix }) => `${file ? `${file}: ` : ''}${problem} ${fix}`),
    ],
    next: diagnoses.find(({ command }) => command)?.command ?? otherwise,
  };
}

export function render({ guards, waiting }: Result, style: Style): string {
  const proposed = waiting ? ` ${plural(waiting, 'proposed guard')} waiting for review.` : '';
  if (!guards.length) return `No guards.${proposed}`;
  const entries = guards.map((guard) => {
    const { scope, state, blocks, lastBlocked, action, written } = guard;
    const noun = { deny: 'block', ask: 'question', warn: 'warning' }[action];
    const count = blocks ? `${plural(blocks, noun)}, last on ${lastBlocked?.slice(0, 10)}` : `no ${noun}s`;
    return entryOf(
      guard,
      [...(state === 'active' ? [] : [state]), SCOPES[scope], ...(written ? [`from ${written.file}`] : []), count],
      style,
    );
  });
  return [`${plural(guards.length, 'guard')}.${proposed}\n`, ...entries].join('\n');
}
