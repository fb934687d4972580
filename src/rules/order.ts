import { isCommand, spelt, stemOf } from '../shell/commands.ts';
import type { Step } from '../shell/step.ts';
import { gitCall } from '../shell/words.ts';
import { type Attempt, type Deed, type ProjectChange, UnreadCalls } from './attempt.ts';
import { type Breach, type Field, listed } from './kind.ts';
import { opensPullRequest } from './kinds/deny-tool.ts';
import { isMatch } from './patterns.ts';

// What the kinds that say "this before that" have in common.

export interface Order {
  /** A command, `finish` for the end of a turn, or `edit`. */
  before: string;
  /** Only when that command's words match this. */
  matching?: string;
  /** The edits that count. With none, all in the project. */
  paths?: string[];
  except?: string[];
}

export const ORDER_FIELDS = {
  before: { type: 'command', required: true },
  matching: { type: 'pattern' },
  paths: { type: 'glob', list: true },
  except: { type: 'glob', list: true },
} satisfies Record<keyof Order, Field>;

/** What people call the commands by which work leaves the agent's hands. */
export const HANDOVERS: Record<string, string> = {
  commit: 'git commit',
  push: 'git push',
  pr: 'gh pr create',
  'pull request': 'gh pr create',
  'pull-request': 'gh pr create',
};

/** They write what the agent gave them. Other programs' output is a log or a build, and is no edit. */
const WRITERS = /^(?:g?sed|perl|patch|apply_patch|cat|echo|printf|tee|cp|mv)$/;
const NO_SOURCE = /^\.git\/|(?:^|\/)node_modules\/|\.(?:log|tmp|bak|orig|pid)$/;

/** The moment that a rule is about. */
export interface Occasion {
  subject: string;
  step?: Step;
}

export function isAuthored({ change, step }: ProjectChange): boolean {
  if (!step) return true;
  if (step.program === 'git') return change.kind !== 'restore' && gitCall(step) !== null;
  const printsOthers = /^(?:cat|tee)$/.test(step.program) && change.kind === 'edit' && !change.added;
  return WRITERS.test(step.program) && !printsOthers;
}

/** The first file under `paths` that the attempt edits, by the steps from `from` up to `to` or by a tool. */
export function editedBy(
  attempt: Attempt,
  { paths, except }: Pick<Order, 'paths' | 'except'>,
  { from = 0, to = Infinity } = {},
): string | undefined {
  const counts = (name: string): boolean =>
    !NO_SOURCE.test(name) && (!paths || attempt.covers(paths, name)) && !attempt.covers(except, name);
  return attempt.changes
    .filter((changed) => {
      const at = changed.step ? attempt.steps.indexOf(changed.step) : from;
      return at >= from && at < to && isAuthored(changed);
    })
    .flatMap(({ names }) => names)
    .find(counts);
}

export function occasionIn(order: Order, attempt: Attempt): Occasion | null {
  const { before, matching } = order;
  if (before === 'finish') return attempt.ending ? { subject: 'The turn ended' } : null;
  if (before === 'edit') {
    const path = editedBy(attempt, order);
    return path ? { subject: `Edit of ${path}` } : null;
  }
  if (before === 'gh pr create' && opensPullRequest(attempt.action)) return { subject: attempt.action.tool };
  if (!attempt.mayRun(stemOf(before))) return null;
  const step = attempt.steps.find(
    (one) =>
      isCommand(one, before, true) &&
      attempt.folderOf(one) !== undefined &&
      (!matching || isMatch(matching, [one.program, ...one.args].join(' '))),
  );
  return step ? { subject: spelt(step), step } : null;
}

export const looksBack = (order: Order, attempt: Attempt): boolean => occasionIn(order, attempt) !== null;

export const wasCarriedOut = ({ outcome }: Deed): boolean => outcome !== 'denied';

/** A tool's edit that failed changed nothing. A command that failed may have got as far as its edit. */
export const editOf = (deed: Deed, order: Pick<Order, 'paths' | 'except'>): string | undefined =>
  deed.outcome === 'failed' && !deed.attempt.action.shell ? undefined : editedBy(deed.attempt, order);

/** Once the occasion has gone ahead, what was owed for it is past mending, and the next one starts afresh. */
export function isSettledBy(deed: Deed, order: Order, attempt: Attempt): boolean {
  if (attempt.ending) return deed.turn < attempt.ending.turn;
  return deed.outcome === 'ok' && occasionIn(order, deed.attempt) !== null;
}

/** `maybe`: the history cannot show it, and so the rule stays silent. */
export type Done = 'yes' | 'maybe' | 'failed' | 'no';

/** What an order rule asks for. */
export interface Duty {
  /** As a clause, such as `"npm test" has not passed`. */
  undone: string;
  /** Whether an earlier call did it. */
  doneBy(deed: Deed): Done;
  /** Whether these steps of the attempt's own line do it. */
  doneIn?(steps: readonly Step[]): boolean;
}

function withinLine(order: Order, attempt: Attempt, duty: Duty, step: Step): 'done' | { edited?: string } {
  const to = attempt.steps.indexOf(step);
  if (duty.doneIn?.(attempt.steps.slice(step.needsFrom, to))) return 'done';
  return { edited: editedBy(attempt, order, { to }) };
}

/** The calls that were carried out, newest first. One after which nothing can be known to be owed is `settled`. */
function* sinceSettled(order: Order, attempt: Attempt, earlier: readonly Deed[]): Generator<Deed | 'settled'> {
  for (let at = earlier.length - 1; at >= 0; at--) {
    const deed = earlier[at] as Deed;
    if (deed.isUnread) throw new UnreadCalls();
    if (wasCarriedOut(deed)) yield deed.hidesCalls || isSettledBy(deed, order, attempt) ? 'settled' : deed;
  }
}

/** Before a commit or the end of a turn, only an edit calls for anything. */
const needsEdit = ({ before, paths }: Order): boolean =>
  before !== 'edit' && (before === 'finish' || paths !== undefined || Object.values(HANDOVERS).includes(before));

/** Goes back to whichever came last: the duty done, an edit that calls for it, or an occasion that went ahead. */
function lookBack(order: Order, attempt: Attempt, earlier: readonly Deed[], duty: Duty): { since: string } | null {
  let failed = false;
  for (const deed of sinceSettled(order, attempt, earlier)) {
    if (deed === 'settled') return null;
    const done = duty.doneBy(deed);
    if (!failed && (done === 'yes' || done === 'maybe')) return null;
    failed ||= done === 'failed';
    const edited = order.before !== 'edit' && editOf(deed, order);
    if (edited) return { since: `since ${edited} was edited` };
  }
  return needsEdit(order) ? null : { since: 'in this session' };
}

export function evaluateOrder(order: Order, attempt: Attempt, earlier: readonly Deed[], duty: Duty): Breach[] {
  const occasion = occasionIn(order, attempt);
  if (!occasion) return [];
  const line = occasion.step ? withinLine(order, attempt, duty, occasion.step) : {};
  if (line === 'done') return [];
  const owed = line.edited ? { since: `since ${line.edited} was edited` } : lookBack(order, attempt, earlier, duty);
  if (!owed) return [];
  const unchained = occasion.step && duty.doneIn?.(attempt.steps.slice(0, attempt.steps.indexOf(occasion.step)));
  const advice = unchained ? '. This line goes on even if it fails, so join them with &&' : '';
  return [breachAt(occasion, `${duty.undone} ${owed.since}`, advice)];
}

export const breachAt = ({ subject }: Occasion, lack: string, advice = ''): Breach => ({
  subject: `${lack}: ${subject}`,
  path: null,
  effect: lack + advice,
});

export function describeOrder({ before, matching, paths, except }: Order): string {
  const files = `${listed(' of', paths)}${listed(', other than', except)}`;
  if (before === 'edit') return `before an edit${files}`;
  const occasion = before === 'finish' ? 'a turn ends' : `"${before}"${matching ? ` that matches /${matching}/` : ''}`;
  return `before ${occasion}${files && `, after an edit${paths ? files : files.replace(',', ' of files')}`}`;
}
