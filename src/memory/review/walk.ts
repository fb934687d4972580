import type { Context, Terminal } from '../../base/context.ts';
import { ReinsError, refused } from '../../base/errors.ts';
import type { Outcome } from '../../base/operation.ts';
import { oneLine, plural } from '../../base/text.ts';
import { readMemory } from '../../notes/memory.ts';
import { ABSENT, isGuardOf, type Proposal, wordingOf } from '../../notes/proposals.ts';
import { card, fitted, mostQuotes } from '../describe.ts';
import { acceptAll, acceptedText, talliesFor } from './accept.ts';
import type { Aftermath } from './aftermath.ts';
import type { Acceptance } from './decide.ts';
import { overviewOf, QUOTES_SHOWN, queueOf, terminalStyle } from './queue.ts';
import { rejectAll, withdrawnLine } from './reject.ts';
import { undoOne } from './undo.ts';

interface Input {
  allProjects: boolean;
  store?: Acceptance['store'];
}

interface Result extends Outcome {
  accepted: string[];
  rejected: string[];
  /** How many are still waiting. */
  left: number;
}

type Verdict = 'accepted' | 'rejected' | 'skipped' | 'withdrawn';

const SCOPES_EXPLAINED =
  '"global" accepts a note for all your projects, "project only" for this one, and "team" shares it through reins/memory/.';

class Walk {
  /** What became of each proposal so far, in order. */
  readonly verdicts: Verdict[] = [];
  /** What the latest acceptance of each found amiss, by its id. */
  readonly aftermaths = new Map<string, Aftermath>();
  /** Each that was decided, as the decision left it. */
  readonly #decided = new Map<string, Proposal>();
  readonly #context: Context;
  readonly #terminal: Terminal;
  readonly #queue: Proposal[];
  readonly #store: Acceptance['store'];
  /** The guards that went with a rejected preference. */
  readonly #withdrawn = new Set<string>();
  #tallies: Acceptance['tallies'] = [];

  constructor(context: Context, terminal: Terminal, queue: Proposal[], store: Acceptance['store']) {
    this.#context = context;
    this.#terminal = terminal;
    this.#queue = queue;
    this.#store = store;
  }

  async run(): Promise<void> {
    this.#tallies = await talliesFor(this.#context, this.#queue);
    if (!this.#store) this.#terminal.show(fitted(SCOPES_EXPLAINED, this.#terminal.width));
    for (let quotes = QUOTES_SHOWN, proposal = this.#queue[0]; proposal; proposal = this.#queue[this.verdicts.length]) {
      if (this.#withdrawn.has(proposal.id)) {
        this.verdicts.push('withdrawn');
        continue;
      }
      const place = `${this.verdicts.length + 1} of ${this.#queue.length}`;
      const details = card(proposal, terminalStyle(this.#context), quotes);
      this.#terminal.show(`\n${place}: ${proposal.kind} ${proposal.id}\n${details}`);
      const choices = this.#choicesFor(proposal, quotes);
      const prompt = choices.map((word) => `[${word[0]}]${word.slice(1)}`).join(' ');
      const key = await this.#terminal.key(`${prompt} >`, choices.map((word) => word[0]).join(''));
      if (key === null || key === 'q') return;
      quotes = key === 'm' ? mostQuotes(proposal) : QUOTES_SHOWN;
      try {
        await this.#act(key, proposal);
      } catch (error) {
        // Somebody else decided it, or edited its note. The rest of the queue is still worth the walk.
        if (!(error instanceof ReinsError)) throw error;
        this.#terminal.show(error.message);
      }
    }
  }

  #choicesFor(proposal: Proposal, quotes: number): string[] {
    const { action, baseHash, project, replaces } = proposal;
    const movable = baseHash === ABSENT && !replaces && !this.#store;
    return [
      'accept',
      action !== 'expire' && 'edit',
      'reject',
      'skip',
      movable && project !== null && 'global',
      movable && project === null && 'project only',
      movable && 'team',
      this.#rest().length > 1 && 'whole list',
      mostQuotes(proposal) > quotes && 'more',
      this.verdicts.length > 0 && 'undo',
      'quit',
    ].filter((word) => word !== false);
  }

  async #act(key: string, proposal: Proposal): Promise<void> {
    if (key === 's') this.verdicts.push('skipped');
    else if (key === 'a') await this.#accept(proposal, {});
    else if (key === 'g') await this.#accept(proposal, { global: true });
    else if (key === 'p') await this.#accept(proposal, { thisProject: true });
    else if (key === 't') await this.#accept(proposal, { store: 'project' });
    else if (key === 'w') await this.#acceptRest();
    else if (key === 'u') await this.#stepBack();
    else if (key === 'e') await this.#edit(proposal);
    else if (key === 'r') await this.#reject(proposal);
  }

  async #edit(proposal: Proposal): Promise<void> {
    const before = oneLine(wordingOf(proposal));
    const body = await this.#terminal.ask(`Edit the ${proposal.rule ? 'reason' : 'note'}; Enter accepts it`, before);
    if (body?.trim()) await this.#accept(proposal, { body: body === before ? undefined : body });
  }

  async #reject(proposal: Proposal): Promise<void> {
    const reason = await this.#terminal.ask('Why? Enter rejects it with no reason');
    if (reason === null) return;
    for (const id of await rejectAll(this.#context, [proposal], reason)) {
      this.#withdrawn.add(id);
      this.#terminal.show(withdrawnLine(id));
    }
    await this.#remember([proposal]);
    this.verdicts.push('rejected');
  }

  async #accept(proposal: Proposal, how: Partial<Acceptance>): Promise<void> {
    const store = proposal.baseHash === ABSENT && !proposal.replaces ? this.#store : undefined;
    const done = await acceptAll(this.#context, [proposal], { store, tallies: this.#tallies, ...how });
    await this.#remember([proposal], done);
    const text = acceptedText({ ...done, enforced: !done.lapses.length }, terminalStyle(this.#context));
    this.#terminal.show([text, ...done.warnings].join('\n'));
    this.verdicts.push('accepted');
  }

  async #remember(proposals: Proposal[], aftermath?: Aftermath): Promise<void> {
    const ids = new Set(proposals.map(({ id }) => id));
    for (const one of (await readMemory(this.#context)).proposals) if (ids.has(one.id)) this.#decided.set(one.id, one);
    if (aftermath) for (const id of ids) this.aftermaths.set(id, aftermath);
  }

  #rest(): Proposal[] {
    return this.#queue.slice(this.verdicts.length).filter(({ id }) => !this.#withdrawn.has(id));
  }

  /** Shows what is left, and accepts all of it or only its guards. */
  async #acceptRest(): Promise<void> {
    const rest = this.#rest();
    const guards = rest.filter(({ kind }) => kind === 'guard');
    const isMixed = guards.length > 0 && guards.length < rest.length;
    this.#terminal.show(`\n${overviewOf(this.#context, rest)}`);
    const onlyGuards = isMixed ? ` only the ${guards.length} [g]uards,` : '';
    const key = await this.#terminal.key(
      `Accept [a]ll ${rest.length},${onlyGuards} or go [b]ack >`,
      isMixed ? 'agb' : 'ab',
    );
    if (key !== 'a' && key !== 'g') return;
    const chosen = key === 'a' ? rest : guards;
    const done = await acceptAll(this.#context, chosen, { store: this.#store, tallies: this.#tallies });
    await this.#remember(chosen, done);
    const said = [...done.remarks, ...done.warnings];
    if (said.length) this.#terminal.show(said.join('\n'));
    for (const one of this.#queue.slice(this.verdicts.length)) {
      if (this.#withdrawn.has(one.id)) this.verdicts.push('withdrawn');
      else this.verdicts.push(chosen.includes(one) ? 'accepted' : 'skipped');
    }
  }

  async #stepBack(): Promise<void> {
    while (this.verdicts.at(-1) === 'withdrawn') this.verdicts.pop();
    const at = this.verdicts.length - 1;
    const previous = this.#queue[at];
    const decided = previous && this.verdicts[at] !== 'skipped' && this.#decided.get(previous.id);
    if (decided) {
      const { proposal, remarks } = await undoOne(this.#context, decided);
      this.#queue[at] = proposal;
      if (remarks.length) this.#terminal.show(remarks.join('\n'));
    }
    for (const guard of this.#queue) if (previous && isGuardOf(guard, previous)) this.#withdrawn.delete(guard.id);
    this.verdicts.pop();
  }
}

/** Has the person decide on these proposals one by one. False if they leave before the last. */
export async function reviewEach(context: Context, terminal: Terminal, proposals: Proposal[]): Promise<boolean> {
  const walk = new Walk(context, terminal, [...proposals], undefined);
  await walk.run();
  return walk.verdicts.length === proposals.length;
}

export async function run({ allProjects, store }: Input, context: Context): Promise<Result> {
  const { proposals, elsewhere, warnings } = await queueOf(context, allProjects);
  const scope = allProjects ? ' --all-projects' : '';
  if (!proposals.length)
    return {
      accepted: [],
      rejected: [],
      left: 0,
      warnings,
      next: elsewhere ? 'reins review --all-projects' : `reins dream${scope}`,
    };
  const { terminal } = context;
  if (!terminal)
    throw refused(
      'confirmation_required',
      `${plural(proposals.length, 'proposal')} to review. That is for a person to do, and there is no terminal to ask on.`,
      `reins review list${scope}`,
    );
  const walk = new Walk(context, terminal, proposals, store);
  await walk.run();
  const having = (verdict: Verdict): string[] =>
    proposals.filter((_, at) => walk.verdicts[at] === verdict).map(({ id }) => id);
  const [accepted, rejected] = [having('accepted'), having('rejected')];
  const left = proposals.length - accepted.length - rejected.length - having('withdrawn').length;
  const aftermaths = accepted.flatMap((id) => walk.aftermaths.get(id) ?? []);
  const lapses = new Set(aftermaths.flatMap((one) => one.lapses));
  const toGoOn = left ? `reins review${scope}` : `reins memory list${scope}`;
  const next = aftermaths.find((one) => one.next)?.next ?? toGoOn;
  return { accepted, rejected, left, warnings: [...warnings, ...lapses], next };
}

export const render = ({ accepted, rejected, left }: Result): string =>
  accepted.length + rejected.length + left
    ? `Accepted ${accepted.length} and rejected ${rejected.length}; ${left} still waiting.`
    : 'No proposals waiting.';
