import type { Context } from '../../base/context.ts';
import type { Fields } from '../../base/json.ts';
import { Sources } from '../evidence/sources.ts';
import type { Deliberation } from '../model.ts';
import { liveFindings } from '../rules/coverage.ts';
import type { State } from '../rules/state.ts';
import type { Audit } from '../store/audit.ts';
import { reconciledLedger } from '../store/reconcile.ts';
import { VOICES } from '../vocabulary.ts';
import type { Agent, Form } from './agent.ts';
import { isOnPage, type Page, paginate } from './excerpts.ts';
import { gradesForm, type Review, reviewForm, SYNTHESIS } from './forms.ts';
import { type Docket, gradingPrompt, retryPrompt, reviewPrompt, synthesisPrompt } from './prompts.ts';
import { deltasOf, type Sifted, siftDeltas, siftGrades } from './sift.ts';

/** What the agent made of the whole inventory, ready for the engine. */
export interface Reading {
  entries: Fields[];
  refused: string[];
}

/** The units that count towards coverage, as pages. */
export function pagesOf(audit: Audit, state: State, { env }: Context): ReturnType<typeof paginate> {
  const units = [...state.units.values()].filter(
    ({ removalKind }) => !removalKind || removalKind === 'removed-ungraded',
  );
  return paginate(units, liveFindings(state), new Sources(audit.project), env);
}

const faultsOf = ({ refused, missed }: Sifted): string[] => [
  ...missed.map((id) => `Unit ${id} has no finding that could be accepted.`),
  ...refused,
];

/** A reply with faults is asked for once more, and the better of the two is kept. */
async function askTwice<Reply>(
  agent: Agent,
  prompt: string,
  form: Form<Reply>,
  check: (reply: Reply) => Sifted,
): Promise<Sifted & { reply: Reply }> {
  const attempt = async (text: string) => {
    const reply = await agent.ask(text, form);
    return { reply, ...check(reply) };
  };
  const first = await attempt(prompt);
  if (!faultsOf(first).length) return first;
  const second = await attempt(retryPrompt(prompt, faultsOf(first)));
  return (first.missed.length - second.missed.length || second.accepted.length - first.accepted.length) >= 0
    ? second
    : first;
}

export async function grade(audit: Audit, agent: Agent, context: Context): Promise<Reading> {
  const { state } = reconciledLedger(audit);
  const { pages } = pagesOf(audit, state, context);
  const form = gradesForm(audit.session.rubric.dimensions);
  const results = await agent.each('grading', pages, (page) =>
    askTwice(agent, gradingPrompt(audit, page, pages), form, ({ findings }) =>
      siftGrades(audit, state, page, findings),
    ),
  );
  return { entries: results.flatMap(({ accepted }) => accepted), refused: results.flatMap(({ refused }) => refused) };
}

function docketFor({ session }: Audit, state: State, page: Page, pages: Page[]): Docket {
  const findings = [...state.findings.values()].filter((finding) => isOnPage(finding, page, pages));
  const last = session.history.at(-1);
  return {
    live: findings.filter(({ status }) => status !== 'retracted'),
    retracted: findings.filter(({ status }) => status === 'retracted'),
    ungraded: page.units.flatMap(({ id }) => (state.isGraded(id) ? [] : id)),
    escalation: last?.decision === 'escalate' ? last.message : null,
  };
}

export async function review(audit: Audit, agent: Agent, context: Context): Promise<Reading & { reviews: Review[] }> {
  const { state } = reconciledLedger(audit);
  const { pages } = pagesOf(audit, state, context);
  const form = reviewForm(audit.session.rubric.dimensions);
  const results = await agent.each('reviewing', pages, (page) => {
    const prompt = reviewPrompt(audit, page, pages, docketFor(audit, state, page, pages));
    return askTwice(agent, prompt, form, (reply) => siftDeltas(audit, deltasOf(reply), page));
  });
  // Two parts of one unit may propose the same thing.
  const merged = siftDeltas(
    audit,
    results.flatMap(({ accepted }) => accepted),
    null,
  );
  return {
    entries: merged.accepted,
    refused: [...results, merged].flatMap(({ refused }) => refused),
    reviews: results.map(({ reply }) => reply),
  };
}

/** A voice counts for the pass only if it spoke on every batch. */
export async function deliberationOf(audit: Audit, agent: Agent, reviews: Review[]): Promise<Deliberation> {
  const [first] = reviews;
  const spoke = VOICES.filter((voice) => reviews.every((review) => review[voice].argument));
  if (!first || !spoke.length) return { question: null, skipped: true, why: 'No voice spoke on every batch.' };
  if (reviews.length > 1) agent.progress('summing up');
  const whole = reviews.length > 1 ? await agent.ask(synthesisPrompt(audit, reviews), SYNTHESIS) : first;
  const deliberation: Deliberation = { question: null, skipped: false, why: null };
  for (const voice of spoke) {
    const { argument, confidence } = whole[voice].argument ? whole[voice] : first[voice];
    deliberation[voice] = { argument, confidence };
  }
  return deliberation;
}
