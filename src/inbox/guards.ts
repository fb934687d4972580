import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import type { ClientName } from '../clients/names.ts';
import { projectAt } from '../git/project.ts';
import { readBlocks } from '../guards/blocks.ts';
import { type GuardView, viewOf } from '../guards/commands/view.ts';
import type { Block } from '../guards/counting.ts';
import { examineGuards } from '../guards/index.ts';
import { type Guard, loadGuards } from '../guards/load.ts';
import { deliveriesHere } from '../memory/delivery.ts';
import { type Backtest, hashOf } from '../notes/proposals.ts';
import { efficacyHere, type Score, scoreOf } from './notes.ts';
import { type Origin, originOf, rulebookHere, writtenOrigin } from './origin.ts';
import { proposalsHere } from './proposals.ts';

const RECENT_BLOCKS = 8;

export interface GuardTrouble extends Pick<Diagnosis, 'severity' | 'file' | 'problem' | 'fix'> {
  command: string;
}

export interface ListedGuard extends GuardView {
  /** Null if its file does not say, and it was not accepted on this machine. */
  origin: Origin | null;
  /** As it was when the guard was proposed. */
  backtest: Backtest | null;
  /** How many attempts it has acted on in this project. */
  blocks: number;
  /** Newest first. */
  recent: Pick<Block, 'time' | 'client' | 'session'>[];
  score: Score | null;
  /** Agents get its reason when a session starts, and not only when it acts. */
  told: boolean;
  seen: string;
}

/** One rule may be in several notes, which are switched together. */
export const guardStamp = (guards: Guard[], id: string): string =>
  hashOf(guards.flatMap((guard) => (guard.id === id ? guard.text : [])).join('\0'));

/** Guards that cannot load, and clients that are not running them. Without `used`, history is read for those. */
export async function guardTroubles(
  context: Context,
  used?: ClientName[],
): Promise<{ troubles: GuardTrouble[]; warnings: string[] }> {
  const troubles = (await examineGuards(context, used)).map(({ severity, file, problem, fix, command }) => ({
    severity,
    file,
    problem,
    fix,
    command: command ?? 'reins doctor',
  }));
  return { troubles, warnings: [] };
}

export async function listGuards(
  context: Context,
): Promise<{ guards: ListedGuard[]; troubles: GuardTrouble[]; warnings: string[] }> {
  const project = projectAt(context.cwd, context.env);
  const efficacy = await efficacyHere(context);
  const { entries, warnings } = readBlocks(context);
  const here = entries.filter((block) => block.project === project.name).sort((a, b) => b.time - a.time);
  const { proposals } = await proposalsHere(context);
  const book = await rulebookHere(context);
  const told = new Set(
    (await deliveriesHere(context)).notes.flatMap(({ body, toldTo }) => (toldTo.length ? body : [])),
  );
  const loaded = loadGuards(context, project, context.now()).guards;
  const guards = loaded
    .filter(({ state }) => state !== 'expired')
    .map((guard): ListedGuard => {
      const { id, path, written } = guard;
      const view = viewOf(guard);
      const proposal = proposals.find(({ status, meaning }) => status === 'accepted' && meaning === id);
      const proposed = proposal ? originOf(proposal, book) : null;
      const own = here.filter((block) => block.guard === id);
      const recent = own.slice(0, RECENT_BLOCKS).map(({ time, client, session }) => ({ time, client, session }));
      const score = efficacy.guards.find((one) => one.path === path);
      return {
        ...view,
        origin: written ? writtenOrigin(written, book) : proposed,
        backtest: proposal?.backtest ?? null,
        blocks: own.length,
        recent,
        score: score ? scoreOf(score) : null,
        told: told.has(view.reason),
        seen: guardStamp(loaded, id),
      };
    });
  const { troubles } = await guardTroubles(context);
  return { guards, troubles, warnings: [...new Set([...efficacy.warnings, ...warnings])] };
}
