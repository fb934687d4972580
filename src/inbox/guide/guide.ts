import type { Context, Terminal } from '../../base/context.ts';
import { wrap } from '../../base/layout.ts';
import { plural } from '../../base/text.ts';
import type { ClientName } from '../../clients/names.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { run as dream } from '../../dream/dream.ts';
import { projectAt } from '../../git/project.ts';
import { lapsesFor, startHooks } from '../../guards/lapses.ts';
import { activeGuards, type Guard, loadGuards } from '../../guards/load.ts';
import { DEFAULT_MAX_SESSIONS } from '../../history/window.ts';
import { acceptAll } from '../../memory/review/accept.ts';
import { queueOf } from '../../memory/review/queue.ts';
import { reviewEach } from '../../memory/review/walk.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { type Result as Setup, setUp } from '../../setup/commands/setup.ts';
import { detectAgents } from '../../setup/detect.ts';
import { openInstallation } from '../../setup/installation.ts';
import { findProjectScope, userScope } from '../../setup/scope.ts';
import { bestGuards, bestNotes } from './best.ts';
import { decline, hasHooks, type Stage } from './offer.ts';
import { closingText, guardsText, notesText } from './texts.ts';

// From the inbox to a guard that is enforced: dream, review and setup in a row. Each answer is carried out at once, so
// the person can leave at any question.

const BY_CODE_ALONE = { allProjects: false, maxSessions: DEFAULT_MAX_SESSIONS, timeout: 0, maxPages: 0 };
const PLAIN_SETUP = { generate: false, homework: false, dryRun: false, yes: false };

const PAUSED = 'Stopped here. Nothing is lost, and "reins" carries on.';
const DECLINED = 'reins will not ask again here. "reins inbox --guide" brings this back.';

interface Visit {
  context: Context;
  terminal: Terminal;
}

/** The guide's last words, and the command that comes after them. */
export interface Ending {
  text: string;
  next: string | null;
}

const guardsOn = (context: Context): Guard[] =>
  activeGuards(loadGuards(context, projectAt(context.cwd, context.env), context.now()));

const waitingHere = async (context: Context): Promise<Proposal[]> => (await queueOf(context, false)).proposals;

function say({ terminal }: Visit, text: string): void {
  terminal.show(`\n${wrap(text, terminal.width).join('\n')}`);
}

const parting = ({ terminal }: Visit, text: string): Ending => ({
  text: wrap(text, terminal.width).join('\n'),
  next: null,
});

const reviewIfDue = async (context: Context): Promise<string | null> =>
  (await waitingHere(context)).length ? 'reins review' : null;

/** Offers a few proposals together, or one by one as `review` does. False if the person leaves. */
async function offer(visit: Visit, proposals: Proposal[], text: string, question: string): Promise<boolean> {
  const { context, terminal } = visit;
  if (!proposals.length) return true;
  terminal.show(`\n${text}`);
  const key = await terminal.key(`${question} [y]es [n]o [o]ne by one, with evidence [q]uit >`, 'ynoq');
  if (key === 'o') return reviewEach(context, terminal, proposals);
  if (key === 'y') {
    const { warnings } = await acceptAll(context, proposals, { tallies: [] });
    for (const warning of warnings) say(visit, warning);
  }
  return key === 'y' || key === 'n';
}

/** Returns how many notes the person accepted, or null if they leave. */
async function choose(visit: Visit): Promise<number | null> {
  const { context, terminal } = visit;
  context.progress('Looking for guards and notes');
  // With a terminal, dream would offer to spend the person's tokens.
  await dream(BY_CODE_ALONE, { ...context, terminal: null });
  context.progress('');

  const byRule = bestGuards(await waitingHere(context));
  const guards = byRule.flat();
  const turnOn = `Turn on ${plural(guards.length, 'guard')}?`;
  if (!(await offer(visit, guards, guardsText(byRule, terminal.width), turnOn))) return null;

  const notes = bestNotes(await waitingHere(context));
  const add = `Add ${plural(notes.length, 'note')}?`;
  if (!(await offer(visit, notes, notesText(notes, terminal.width), add))) return null;
  const { proposals: accepted } = await queueOf(context, false, 'accepted');
  return notes.filter((note) => accepted.some(({ id }) => id === note.id)).length;
}

/**
 * The agents on this machine, unless the project has named its own. A teammate's GEMINI.md is no reason to set Gemini
 * up, and then to keep asking the person to trust its hooks.
 */
async function ownAgents(context: Context): Promise<string | undefined> {
  const scope = findProjectScope(context);
  const project = scope && (await openInstallation(context, scope));
  if (project?.receipt || project?.config.project.agents) return undefined;
  return detectAgents(await openInstallation(context, userScope(context))).join() || undefined;
}

/** Runs `setup`, and puts its question by key like the others. */
async function install(visit: Visit, user: boolean): Promise<Setup | 'declined' | 'left'> {
  const { context, terminal } = visit;
  const answer: { key: string | null } = { key: null };
  async function confirm(question: string): Promise<boolean> {
    const instead = user ? '' : ' [m]y own settings instead';
    answer.key = await terminal.key(`${question} [y]es [n]o${instead} [q]uit >`, user ? 'ynq' : 'ynmq');
    return answer.key === 'y';
  }
  const where = user ? "your agents' own settings, and leaves the repository as it is" : 'this project';
  say(
    visit,
    `Last step: your agents need hooks that call reins. This adds them to ${where}. "reins uninstall${user ? ' --user' : ''}" takes it all out again.`,
  );
  const agents = user ? undefined : await ownAgents(context);
  const setup = await setUp({ ...PLAIN_SETUP, user, agents }, { ...context, terminal: { ...terminal, confirm } });
  if (setup.applied) return setup;
  if (answer.key === 'm') return install(visit, true);
  return answer.key === 'n' ? 'declined' : 'left';
}

async function close({ context, terminal }: Visit, notes: number, setup: Setup | null): Promise<Ending> {
  const guards = guardsOn(context);
  const rules = guards.map(({ rule }) => rule);
  const lapses = await lapsesFor(context, rules, []);
  const { installed, running } = await startHooks(context);
  const labels = (clients: ClientName[]): string[] => clients.map((client) => CLIENTS[client].label);
  const left = [
    ...lapses.map(({ problem, fix }) => `${problem} ${fix}`),
    ...(setup ? ['Restart any agent that is running, so that it loads the hooks.'] : []),
    ...(setup?.root ? ['Commit the new files to share the setup. Your guards stay private.'] : []),
  ];
  const standing = { guards, notes, hooked: labels(installed), running: labels(running), left };
  const next = lapses.find(({ command }) => command)?.command ?? (await reviewIfDue(context));
  return { text: closingText(standing, terminal.width), next };
}

/** Guides the person from this stage on. */
export async function guide(context: Context, terminal: Terminal, stage: Stage): Promise<Ending> {
  const visit = { context, terminal };
  const notes = stage === 'choosing' ? await choose(visit) : 0;
  if (notes === null) return parting(visit, PAUSED);
  const hasGuards = guardsOn(context).length > 0;
  if (stage === 'choosing' && !notes && !hasGuards) {
    await decline(context);
    return { ...parting(visit, `Nothing was turned on. ${DECLINED}`), next: await reviewIfDue(context) };
  }
  const setup = (await hasHooks(context)) ? null : await install(visit, !findProjectScope(context));
  if (setup === 'left') return parting(visit, PAUSED);
  // Whoever took notes alone has turned the guards down.
  if (setup === 'declined' || !hasGuards) await decline(context);
  return close(visit, notes, setup === 'declined' ? null : setup);
}

const INVITATIONS: Record<Stage, string> = {
  choosing: 'Next: pick what to enforce. Nothing changes until you agree.',
  setup: 'Next: set up your agents for the guards and notes that you accepted.',
};

/** Asks first whether the person wants it. */
export async function offerGuide(context: Context, terminal: Terminal, stage: Stage): Promise<Ending> {
  const key = await terminal.key(`${INVITATIONS[stage]}\nGo on? [y]es [l]ater [n]o, and do not ask again >`, 'ylnq');
  if (key === 'y') return guide(context, terminal, stage);
  if (key !== 'n') return { text: 'Run "reins" when you are ready.', next: null };
  await decline(context);
  return parting({ context, terminal }, DECLINED);
}
