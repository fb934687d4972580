import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import type { Implementation, Outcome } from '../../base/operation.ts';
import { plain } from '../../base/text.ts';
import { callingAgents } from '../../clients/registry.ts';
import { withField } from '../../notes/format.ts';
import { withMemory } from '../../notes/memory.ts';
import { compileSharedNotes } from '../../setup/index.ts';
import { enabledText } from '../load.ts';
import { guardsNamed, proposalNamed, unknownGuard } from './find.ts';
import { type GuardView, viewOf } from './view.ts';

interface Input {
  id: string;
  yes: boolean;
}

interface Result extends Outcome {
  guard: GuardView;
  /** The notes that were changed. */
  changed: string[];
  /** Those of them that are in a repository. */
  shared: string[];
  /** The instruction files that were brought into line. */
  compiled: string[];
}

const RELAYED = 'disabled-via';

function disabled(text: string, { now, env }: Context): string {
  const marked = withField(text, 'disabled', new Date(now()).toISOString());
  const [agent] = callingAgents(env);
  return agent ? withField(marked, RELAYED, agent.client) : marked;
}

async function turn(on: boolean, { id, yes }: Input, context: Context): Promise<Result> {
  const found = await guardsNamed(context, id);
  const guards = found.filter(({ state }) => state !== 'expired');
  const [first] = guards;
  if (!first) {
    if (found.length) throw refused('already_expired', `The note of guard ${found[0]?.id} has expired.`);
    const proposal = await proposalNamed(context, id);
    if (proposal?.status !== 'pending') throw unknownGuard(id);
    throw refused('not_accepted', `That guard is still a proposal.`, `reins review show ${proposal.id}`);
  }
  const guard = viewOf(first);
  const unchanged = { guard, changed: [], shared: [], compiled: [], warnings: [], next: 'reins guard list' };
  const due = guards.filter(({ state }) => (state === 'disabled') === on);
  if (!due.length) return unchanged;
  const reach = due.some(({ project }) => project === null) ? ' in every project' : '';
  const decision = {
    yes,
    preview: plain(
      [`${guard.id}  ${guard.description}`, guard.reason, ...due.map(({ path }) => `In ${path}`)].join('\n'),
    ),
    question: `${on ? 'Enable' : 'Disable'} guard ${guard.id}${reach}?`,
    next: 'reins guard list',
  };
  if (!(await consent(context, decision))) return { ...unchanged, next: null };
  const changes = due.map((note) => ({
    note,
    before: note.text,
    after: on ? enabledText(note.text) : disabled(note.text, context),
    record: null,
  }));
  await withMemory(context, (memory) => memory.commit(changes));
  const compiled = await compileSharedNotes(context, due);
  return {
    guard: { ...guard, state: on ? 'active' : 'disabled' },
    changed: due.map(({ path }) => path),
    shared: due.flatMap(({ scope, path }) => (scope === 'shared' ? path : [])),
    compiled,
    warnings: [],
    next: 'reins guard list',
  };
}

const switching = (on: boolean): Implementation<Input, Result> => ({
  run: (input, context) => turn(on, input, context),
  render({ guard: { id, description, state }, changed, shared, compiled }, style) {
    if (!changed.length) return `Nothing changed. Guard ${id} is ${state}.`;
    return [
      `${on ? 'Enabled' : 'Disabled'} ${id}: ${description}.`,
      ...(on ? [] : [`Its note stays. To enforce it again: reins guard enable ${id}`]),
      ...(compiled.length ? [`Updated ${compiled.join(' and ')}.`] : []),
      ...shared.map((path) => `Commit ${style.path(path)}, so that this holds for your team and for "reins done".`),
    ].join('\n');
  },
});

export const enabling = switching(true);
export const disabling = switching(false);
