import type { Context, Env } from '../../../base/context.ts';
import { shortHash } from '../../../base/hash.ts';
import type { Repository } from '../../../git/repository.ts';
import { recordOf } from '../proof.ts';
import { type KeptAnswer, sheetIn } from './answers.ts';
import type { Change, ChangedFile } from './change.ts';
import { type Checkpoint, definitionOf } from './definition.ts';
import { matchOf } from './matching.ts';
import { hear, type Verdict } from './when.ts';

/** A checkpoint whose filters match the change. */
export interface Match {
  checkpoint: Checkpoint;
  change: Change;
  files: ChangedFile[];
  /** Names the definition and those files' content. */
  basis: string;
}

export interface Question {
  name: string;
  question: string;
  /** `pending`: its `when` command has not been heard. `passed`: that command found nothing to ask. */
  state: 'open' | 'met' | 'unmet' | 'advice' | 'pending' | 'passed';
  why: string | null;
  /** It had an answer, to another definition or other content. */
  reopened: boolean;
  paths: string[];
  /** Why its `when` command gave no verdict. */
  fault: string | null;
  basis: string;
  /** Like `basis`, for the files that `when` left. An answer is to this. */
  digest: string;
}

const digestOf = (checkpoint: Checkpoint, files: ChangedFile[]): string =>
  shortHash(JSON.stringify([definitionOf(checkpoint), files.map(({ path, mode, to }) => [path, mode, to])]), 32);

export const matchesOf = (checkpoints: Checkpoint[], change: Change): Match[] =>
  checkpoints.flatMap((checkpoint) => {
    const files = matchOf(checkpoint, change);
    return files.length ? { checkpoint, change, files, basis: digestOf(checkpoint, files) } : [];
  });

/** The answers that may stand for a commit. The first to a question counts, and a Proof's are the latest. */
export const answersFor = (repository: Repository, commit: string): KeptAnswer[] => [
  ...(recordOf(repository, commit)?.proof.checkpoints ?? []),
  ...(sheetIn(repository)?.answers ?? []),
];

function questionOf({ checkpoint, files, basis }: Match, verdict: Verdict | null, answers: KeptAnswer[]): Question {
  const { name, question, mode } = checkpoint;
  const matched = verdict?.files ?? files;
  const digest = digestOf(checkpoint, matched);
  const answer = answers.find((given) => given.digest === digest);
  const states: [Question['state'], unknown][] = [
    ['pending', !verdict],
    ['passed', !matched.length],
    ['advice', mode === 'advise'],
    ['open', !answer],
    ['met', answer?.met],
  ];
  const state = states.find(([, applies]) => applies)?.[0] ?? 'unmet';
  return {
    name,
    question,
    state,
    why: state === 'unmet' ? (answer?.why ?? null) : null,
    reopened: state === 'open' && answers.some((given) => given.name === name),
    paths: matched.map(({ path }) => path),
    fault: verdict?.fault ?? null,
    basis,
    digest,
  };
}

/** Runs the `when` commands, one at a time. */
export async function questionsAsked(
  context: Context,
  { repository, env }: { repository: Repository; env: Env },
  matches: Match[],
  answers: KeptAnswer[],
): Promise<Question[]> {
  const questions: Question[] = [];
  for (const match of matches) {
    const { checkpoint, change, files } = match;
    const { name, when: command } = checkpoint;
    const verdict = command
      ? await hear(context, { repository, env, change, name, command, files })
      : { files, fault: null };
    questions.push(questionOf(match, verdict, answers));
  }
  return questions;
}

/** Runs nothing: a `when` command's verdict is the one that done heard on this commit, if it did. */
export function questionsKnown(repository: Repository, commit: string, matches: Match[]): Question[] {
  if (!matches.length) return [];
  const sheet = sheetIn(repository);
  const answers = answersFor(repository, commit);
  return matches.map((match) => {
    const { checkpoint, files, basis } = match;
    if (!checkpoint.when) return questionOf(match, { files, fault: null }, answers);
    const heard = sheet?.commit === commit && sheet.asked.find((asked) => asked.basis === basis);
    if (!heard) return questionOf(match, null, answers);
    const paths = new Set(heard.paths);
    return questionOf(match, { files: files.filter(({ path }) => paths.has(path)), fault: heard.fault }, answers);
  });
}
