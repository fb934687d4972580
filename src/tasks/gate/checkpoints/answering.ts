import type { Context, Env } from '../../../base/context.ts';
import { failed } from '../../../base/errors.ts';
import { didYouMean } from '../../../base/suggest.ts';
import { brief, oneLine } from '../../../base/text.ts';
import type { Attempt } from '../attempt.ts';
import { removeNote } from '../notes.ts';
import { forgetProof, type Proof, recordOf, someOf } from '../proof.ts';
import { saveSheet, sheetIn } from './answers.ts';
import type { Checkpoint } from './definition.ts';
import { answersFor, type Match, type Question, questionsAsked } from './questions.ts';
import { openError, shown } from './report.ts';

/** In a Proof, which goes into a note. */
const PATHS_KEPT = 20;

type Given = Attempt['answers'];
type Answered = Pick<Proof, 'checkpoints' | 'advice' | 'judged'>;

/** Whether these answers contradict the Proof's, or are to questions that it does not have. */
export const differFrom = (given: Given, { checkpoints = [] }: Proof): boolean =>
  given.some(({ name, why }) => !checkpoints.some((answer) => answer.name === name && answer.why === why));

export function requireKnown(given: Given, checkpoints: Checkpoint[], trunk: string): void {
  const names = checkpoints.map(({ name }) => name);
  const stranger = given.find(({ name }) => !names.includes(name))?.name;
  if (stranger === undefined) return;
  throw failed(
    'unknown_checkpoint',
    `${trunk} has no checkpoint called "${oneLine(stranger)}".${didYouMean(stranger, names)}`,
    'reins checkpoints',
  );
}

const takesAnswer = ({ state }: Question): boolean => state === 'open' || state === 'met' || state === 'unmet';

function withAnswer(question: Question, given: Given): Question {
  const answer = takesAnswer(question) && given.find(({ name }) => name === question.name);
  return answer ? { ...question, state: answer.why ? 'unmet' : 'met', why: answer.why, reopened: false } : question;
}

function partOf(questions: Question[]): Answered {
  const answers = questions.flatMap(({ name, question, state, why, paths, digest, fault }) =>
    state === 'met' || state === 'unmet'
      ? {
          name,
          question,
          met: state === 'met',
          why,
          paths: paths.slice(0, PATHS_KEPT),
          digest,
          ...(fault && { undecided: true }),
        }
      : [],
  );
  return {
    checkpoints: someOf(answers),
    advice: someOf(questions.flatMap(({ name, question, state }) => (state === 'advice' ? { name, question } : []))),
    judged: someOf(questions.flatMap(({ state, basis }) => (state === 'open' ? [] : basis))),
  };
}

async function keep({ repository, commit, answers: given }: Attempt, questions: Question[]): Promise<void> {
  const answers = partOf(questions).checkpoints ?? [];
  const proof = recordOf(repository, commit)?.proof;
  const effective = given.filter(({ name }) => answers.some((answer) => answer.name === name));
  // First, so that no kill can leave a Proof that says what is no longer the answer.
  if (proof && differFrom(effective, proof)) {
    await removeNote(repository, commit);
    forgetProof(repository, commit);
  }
  if (!questions.length && !sheetIn(repository)) return;
  saveSheet(repository, {
    commit,
    asked: questions.map(({ basis, paths, fault }) => ({ basis, paths, fault })),
    open: questions.flatMap(({ name, state }) => (state === 'open' ? name : [])),
    answers: answers.map(({ name, digest, met, why }) => ({ name, digest, met, why })),
  });
}

/** CI knows none, and a merge only those of the Proof that was submitted. */
function knownAnswers({ repository, commit, mode, submitted }: Attempt): Parameters<typeof questionsAsked>[3] {
  if (mode === 'ci') return [];
  return submitted ? (submitted.checkpoints ?? []) : answersFor(repository, commit);
}

/** Records the attempt's answers, and returns the Proof's part. Throws if a question is still open, except in CI. */
export async function answerCheckpoints(
  context: Context,
  attempt: Attempt,
  matches: Match[],
  env: Env,
): Promise<{ answered: Answered; warnings: string[] }> {
  const { repository, mode, submitted, answers: given } = attempt;
  const asked = await questionsAsked(context, { repository, env }, matches, knownAnswers(attempt));
  const questions = asked.map((question) => withAnswer(question, given));
  const open = questions.filter(({ state }) => state === 'open').map(shown);
  if (mode !== 'ci') {
    await keep(attempt, questions);
    if (open.length) throw openError(open, submitted !== undefined);
  }
  const warnings = [
    ...given
      .filter(({ name }) => !questions.some((question) => question.name === name && takesAnswer(question)))
      .map(({ name }) => `The checkpoint ${name} needs no answer for this change, so none was recorded.`),
    ...questions.flatMap(({ name, fault }) => (fault ? `The "when" command of checkpoint ${name} ${fault}.` : [])),
    ...open.map(({ name, question }) => `For the reviewer, checkpoint ${name}: ${brief(question, 500)}`),
  ];
  return { answered: partOf(questions), warnings };
}
