import type { Context } from '../../base/context.ts';
import { type ReinsError, refused } from '../../base/errors.ts';
import { assess } from '../assess.ts';
import { decidePass, observationsAtJudgement } from '../commands/decide.ts';
import { recordDeliberation } from '../commands/deliberate.ts';
import { applyDeltas } from '../commands/delta.ts';
import { seedFindings } from '../commands/grade.ts';
import { judgePass } from '../commands/judge.ts';
import { recordPrediction } from '../commands/predict.ts';
import type { Scope } from '../evidence/scope.ts';
import { entriesOf } from '../input/entries.ts';
import type { Bridge } from '../oca/bridge.ts';
import type { Metrics } from '../rules/metrics.ts';
import type { Advice } from '../rules/verdict.ts';
import type { Audit } from '../store/audit.ts';
import { isInterrupted } from '../store/ledger.ts';
import { lacksJudgement } from '../store/passes.ts';
import { diagnose, reconciledLedger, unreconciled } from '../store/reconcile.ts';
import { repair } from '../store/repair.ts';
import { counted, listed, some } from '../wording.ts';
import type { Agent } from './agent.ts';
import { PREDICTION } from './forms.ts';
import { predictionPrompt } from './prompts.ts';
import { deliberationOf, grade, pagesOf, type Reading, review } from './reading.ts';
import { survey } from './survey.ts';

export interface Setting {
  agent: Agent;
  bridge: Bridge;
  scope: Scope;
  context: Context;
}

/** Takes an audit through its phases with the commands that a person would use. It never overrides the advice. */
export class Runner {
  readonly warnings: string[] = [];
  /** What the agent proposed and the engine would not take. */
  readonly refused: string[] = [];
  readonly #audit: Audit;
  readonly #setting: Setting;
  #review: ReturnType<typeof review> | null = null;

  constructor(audit: Audit, setting: Setting) {
    this.#audit = audit;
    this.#setting = setting;
  }

  async finish(): Promise<void> {
    await this.#recover();
    await this.#setting.bridge.ready(this.#audit);
    while (this.#audit.session.status === 'open') await this.#step();
  }

  /** Finishes what a killed run left half done. Any other divergence is for a person to look at. */
  #recover(): Promise<void> {
    const audit = this.#audit;
    return audit.locked(() => {
      const found = diagnose(audit);
      if (isInterrupted(found.ledger) && !found.unrepairable.length) repair(audit, found);
      else if (found.unrepairable.length) throw unreconciled('unrepairable', audit, found.problems, 10);
      reconciledLedger(audit);
    });
  }

  async #step(): Promise<unknown> {
    const audit = this.#audit;
    const { agent, bridge, scope, context } = this.#setting;
    switch (lacksJudgement(audit) ? 'judge' : audit.session.phase) {
      case 'predict':
        agent.progress('predicting');
        return recordPrediction(audit, await agent.ask(predictionPrompt(audit), PREDICTION), context);
      case 'survey':
        return this.warnings.push(...(await survey(audit, scope, agent, context)));
      case 'appraise':
        return this.#commit(await grade(audit, agent, context), seedFindings);
      case 'deliberate': {
        // An argument may repeat here, because the agent has just been sent the source again.
        this.#review = review(audit, agent, context);
        return recordDeliberation(audit, await deliberationOf(audit, agent, (await this.#review).reviews), context);
      }
      case 'revise':
        return this.#commit(await (this.#review ?? review(audit, agent, context)), applyDeltas);
      case 'judge':
        return judgePass(audit, bridge, context);
      default:
        return this.#decide();
    }
  }

  async #commit({ entries, refused }: Reading, apply: typeof seedFindings | typeof applyDeltas): Promise<void> {
    await apply(this.#audit, entriesOf(entries, 'the agent'), this.#setting.context);
    this.refused.push(...refused.map((problem) => `Pass ${this.#audit.session.pass}, ${problem}`));
    this.#setting.agent.discardReplies();
    this.#review = null;
  }

  async #decide(): Promise<void> {
    const audit = this.#audit;
    const { bridge, context } = this.#setting;
    const { metrics, advice } = assess(audit, observationsAtJudgement(audit));
    const { unseen } = pagesOf(audit, reconciledLedger(audit).state, context);
    const unread = unseen.map(({ id }) => id);
    const impasse = this.#impasse(metrics, advice, unread);
    const caveat = unread.length
      ? ` The agent could not be shown ${counted(unread.length, audit.noun)}: ${some(unread)}.`
      : '';
    const why = `An unattended run followed the advice. ${advice.message}${caveat}`;
    const decision = advice.verdict === 'blocked' ? 'continue' : advice.verdict;
    const { warnings } = await decidePass(audit, { decision, why }, bridge, context);
    if (impasse) throw impasse;
    if (decision === 'stop') this.warnings.push(...warnings, ...(caveat ? [caveat.trim()] : []));
  }

  /** Why one more pass of the same kind would be wasted; null if it would not. */
  #impasse({ pass, maxPasses, coverage, ungraded }: Metrics, advice: Advice, unread: string[]): ReinsError | null {
    const last = this.#audit.session.history.at(-1);
    if (advice.verdict === 'escalate' && (pass >= maxPasses || last?.verdict === 'escalate'))
      return refused('escalated', `The audit stays open, and needs a person. ${advice.message}`);
    const isStuck = pass >= maxPasses || (last && coverage <= last.signals.coverage && last.verdict === 'blocked');
    if (advice.verdict !== 'blocked' || !(isStuck || ungraded.every((id) => unread.includes(id)))) return null;
    const lines = ungraded.map(
      (id) =>
        `${id} - ${unread.includes(id) ? 'there is no text at its path' : 'the agent gave no finding that could be accepted'}`,
    );
    const heading = `The audit stays open, with ${counted(ungraded.length, this.#audit.noun)} that this run could not grade.`;
    return refused('coverage', `${heading} Add findings in the next pass, then run again.\n${listed(lines, 50)}`).with({
      ungraded,
    });
  }
}
