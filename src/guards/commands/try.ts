import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import type { Action } from '../../clients/action.ts';
import { type Project, projectAt } from '../../git/project.ts';
import { readMemory } from '../../notes/memory.ts';
import { pathOf } from '../../notes/notes.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { guardId, type Response, type Rule, responseOf } from '../../rules/rule.ts';
import { ruleFault } from '../../rules/validity.ts';
import { portablePath } from '../../shell/words.ts';
import { actionFor } from '../examples.ts';
import { activeGuards, type Guard, loadGuards } from '../load.ts';
import { effectOf, refusalText, shown, warningText } from '../messages.ts';
import { verdictOn } from '../verdict.ts';
import { guardsNamed, proposalNamed, unknownGuard } from './find.ts';
import { entryOf, type GuardView, viewOf } from './view.ts';

interface Input {
  command?: string;
  path?: string;
  text?: string;
  delete: boolean;
  tool?: string;
  guard?: string;
}

interface Result extends Outcome {
  /** The call would be refused, or the person asked. */
  blocked: boolean;
  /** What the strictest of `guards` does. */
  action: Response | null;
  /** The order rules that are about this call. What they say depends on the session. */
  undecided: GuardView[];
  /** How many guards were tried. */
  tried: number;
  /** Those that would block, each with the command, path or line that it objects to. */
  guards: (GuardView & { subject: string; effect: string })[];
  /** What the model would be told. */
  message: string | null;
}

/** The path, where only a text is given. */
const SOME_FILE = 'a file';

function actionOf({ command, path, text, delete: deletes, tool }: Input, cwd: string): Action {
  const usage = (message: string): Error => failed('usage', message, 'reins guard test --help');
  if ([command, path || text || deletes, tool].filter(Boolean).length > 1)
    throw usage('Give a command, or --path and --text, or --tool.');
  if (deletes && (!path || text)) throw usage('--delete needs --path, and takes no --text.');
  if (!command && !path && !text && !tool)
    throw usage('Say what to try: a command in quotes, --path FILE, --text TEXT or --tool TOOL.');
  const file = command || tool ? undefined : portablePath(path ?? SOME_FILE);
  const isNew = Boolean(path) && !existsSync(resolve(cwd, path ?? ''));
  return actionFor(deletes ? { delete: file } : { command, tool, path: file, text, new: isNew }, portablePath(cwd));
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
  const action = actionOf(input, context.cwd);
  const only = input.guard ? await chosen(context, input.guard) : null;
  const here = projectAt(context.cwd, context.env);
  const { guards: all, problems } = loadGuards(context, here, context.now());
  const originals = new Map<string, Guard>();
  function asTried(guards: Guard[]): Guard[] {
    if (input.command || input.path || input.tool) return guards;
    // A text alone is tried as if it went into a file that the guard covers.
    for (const guard of guards) originals.set(guard.id, guard);
    return guards.flatMap((guard) =>
      guard.rule.kind === 'forbid-text' ? { ...guard, rule: { ...guard.rule, paths: [] } } : [],
    );
  }
  const guardsOf = (project: Project): Guard[] =>
    asTried(only ? [only] : activeGuards(loadGuards(context, project, context.now())));
  const { objections, undecided, warnings } = await verdictOn(action, context, guardsOf);
  const idle = only || objections.length ? [] : await idleGuards(context, here, all);
  const otherwise = await verdictOn(action, context, ({ name }) =>
    name === here.name ? asTried(idle.map(({ guard }) => guard)) : [],
  );
  const wouldBlock = idle.filter(({ guard }) => otherwise.objections.some((one) => one.guard.id === guard.id));
  const tried = guardsOf(here).length;
  const stopping = objections.filter(({ guard }) => guard.rule.action !== 'warn');
  return {
    blocked: stopping.length > 0,
    action: objections[0] ? responseOf(objections[0].guard.rule) : null,
    undecided: undecided.map(viewOf),
    tried,
    guards: objections.map((one) => ({
      ...viewOf(originals.get(one.guard.id) ?? one.guard),
      subject: shown(one.breaches[0]?.subject ?? '', 300),
      effect: effectOf(one),
    })),
    message: (stopping.length && refusalText(stopping)) || (objections.length && warningText(objections)) || null,
    warnings: [
      ...problems.map(({ path, fault }) => `The guard in ${path} is not used: ${fault}.`),
      ...warnings,
      ...wouldBlock.map(({ warning }) => warning),
    ],
    next: wouldBlock[0]?.next ?? 'reins guard list',
  };
}

const HEADINGS = { deny: 'Blocked', ask: 'You would be asked', warn: 'Allowed, with a warning' };

export function render({ action, tried, guards, undecided }: Result, style: Style): string {
  const depending = undecided.length
    ? ['\nIn a session, it also depends on what came before:', ...undecided.map((guard) => entryOf(guard, [], style))]
    : [];
  if (!action)
    return [tried ? `Allowed. Tried ${plural(tried, 'guard')}.` : 'Allowed. No guard applies.', ...depending].join(
      '\n',
    );
  return [
    `${(action === 'deny' ? style.red : style.yellow)(HEADINGS[action])}.\n`,
    ...guards.map((guard) => `${entryOf(guard, [], style)}\n  ${guard.effect}`),
    ...depending,
  ].join('\n');
}
