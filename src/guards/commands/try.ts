import { resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { type Project, projectAt } from '../../base/project.ts';
import { plural } from '../../base/text.ts';
import { readMemory } from '../../records/memory.ts';
import { pathOf } from '../../records/notes.ts';
import type { Proposal } from '../../records/proposals.ts';
import type { Attempt } from '../../rules/attempt.ts';
import { guardId, type Rule } from '../../rules/rule.ts';
import { ruleFault } from '../../rules/validity.ts';
import { activeGuards, type Guard, loadGuards } from '../load.ts';
import { refusalText, shown, whatItWouldDo } from '../messages.ts';
import { verdictOn } from '../verdict.ts';
import { guardsNamed, proposalNamed, unknownGuard } from './find.ts';
import { entryOf, type GuardView, viewOf } from './view.ts';

interface Input {
  command?: string;
  path?: string;
  text?: string;
  delete: boolean;
  guard?: string;
}

interface Result extends Outcome {
  blocked: boolean;
  /** How many guards were tried. */
  tried: number;
  /** Those that would block, each with the command, path or line that it objects to. */
  guards: (GuardView & { subject: string; effect: string })[];
  /** What the model would be told. */
  message: string | null;
}

/** The path, where only a text is given. */
const SOME_FILE = 'a file';

function attemptOf({ command, path, text, delete: deletes }: Input, cwd: string): Attempt {
  const usage = (message: string): Error => failed('usage', message, 'reins guard test --help');
  if (command && (path || text || deletes)) throw usage('Give either a command, or --path and --text.');
  if (command) return { kind: 'command', command, cwd };
  if (deletes && (!path || text)) throw usage('--delete needs --path, and takes no --text.');
  if (!path && !text) throw usage('Say what to try: a command in quotes, --path FILE or --text TEXT.');
  const file = resolve(cwd, path ?? SOME_FILE);
  return deletes ? { kind: 'delete', path: file } : { kind: 'edit', path: file, added: text ?? '' };
}

function asIfAccepted(context: Context, { body: reason, project, targetPath: target }: Proposal, rule: Rule): Guard {
  const address = { target, root: null, path: pathOf(context, { target, root: null }), project, text: '' };
  return { ...address, id: guardId(rule), rule, reason, scope: project ? 'project' : 'global', state: 'disabled' };
}

async function chosen(context: Context, given: string): Promise<Guard> {
  const [guard] = await guardsNamed(context, given);
  if (guard) return guard;
  const proposal = await proposalNamed(context, given);
  if (!proposal?.rule) throw unknownGuard(given);
  return asIfAccepted(context, proposal, proposal.rule);
}

/** A guard that is not in force, why, and the command that leads to its being so. */
interface Idle {
  guard: Guard;
  warning: string;
  next: string;
}

async function idleGuards(context: Context, here: Project, guards: Guard[]): Promise<Idle[]> {
  const { proposals } = await readMemory(context);
  const disabled = guards
    .filter(({ state }) => state === 'disabled')
    .map((guard) => ({
      guard,
      warning: `Guard ${guard.id} would block this, but it is disabled.`,
      next: `reins guard enable ${guard.id}`,
    }));
  const waiting = proposals.flatMap((proposal): Idle | [] => {
    const { id, rule, status, project } = proposal;
    if (!rule || status !== 'pending' || (project ?? here.name) !== here.name || ruleFault(rule)) return [];
    const warning = `Proposal ${id} would block this, once you accept it.`;
    return { guard: asIfAccepted(context, proposal, rule), warning, next: `reins review show ${id}` };
  });
  return [...disabled, ...waiting];
}

export async function run(input: Input, context: Context): Promise<Result> {
  const attempt = attemptOf(input, context.cwd);
  const only = input.guard ? await chosen(context, input.guard) : null;
  const here = projectAt(context.cwd, context.env);
  const { guards: all, problems } = loadGuards(context, here, context.now());
  const originals = new Map<string, Guard>();
  function asTried(guards: Guard[]): Guard[] {
    if (input.command || input.path) return guards;
    // A text alone is tried as if it went into a file that the guard covers.
    for (const guard of guards) originals.set(guard.id, guard);
    return guards.flatMap((guard) =>
      guard.rule.kind === 'forbid-text' ? { ...guard, rule: { ...guard.rule, paths: [] } } : [],
    );
  }
  const guardsOf = (project: Project): Guard[] =>
    asTried(only ? [only] : activeGuards(loadGuards(context, project, context.now())));
  const { objections, warnings } = await verdictOn([attempt], context, guardsOf);
  const idle = only || objections.length ? [] : await idleGuards(context, here, all);
  const otherwise = await verdictOn([attempt], context, ({ name }) =>
    name === here.name ? asTried(idle.map(({ guard }) => guard)) : [],
  );
  const wouldBlock = idle.filter(({ guard }) => otherwise.objections.some((one) => one.guard.id === guard.id));
  const tried = guardsOf(here).length;
  return {
    blocked: objections.length > 0,
    tried,
    guards: objections.map((one) => ({
      ...viewOf(originals.get(one.guard.id) ?? one.guard),
      subject: shown(one.subject, 300),
      effect: whatItWouldDo(one),
    })),
    message: objections.length ? refusalText(objections) : null,
    warnings: [
      ...problems.map(({ path, fault }) => `The guard in ${path} is not used: ${fault}.`),
      ...warnings,
      ...wouldBlock.map(({ warning }) => warning),
    ],
    next: wouldBlock[0]?.next ?? 'reins guard list',
  };
}

export function render({ blocked, tried, guards }: Result, style: Style): string {
  if (!blocked) return tried ? `Allowed. Tried ${plural(tried, 'guard')}.` : 'Allowed. No guard applies.';
  return [
    `${style.red('Blocked')}.\n`,
    ...guards.map((guard) => `${entryOf(guard, [], style)}\n  ${guard.effect}`),
  ].join('\n');
}
