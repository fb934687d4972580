import { decodeText, encodingFault } from '../../../base/encoding.ts';
import { failed } from '../../../base/errors.ts';
import { didYouMean } from '../../../base/suggest.ts';
import { plain } from '../../../base/text.ts';
import type { Repository } from '../../../git/repository.ts';
import type { TaskConfig } from '../../config.ts';

const LONGEST_QUESTION = 4000;

type Given = TaskConfig['checkpoints'][string];

/** With its scopes and its question file looked up, so that it holds all that it depends on. */
export interface Checkpoint extends Omit<Given, 'question_file' | 'scope' | 'include_generated'> {
  name: string;
  question: string;
  mode: 'stop' | 'advise';
}

function questionOf(repository: Repository, commit: string, given: Given, fault: (problem: string) => Error): string {
  const file = given.question_file;
  const bytes = file ? repository.fileAt(commit, file.replace(/^\.\//, '')) : null;
  if (file && !bytes) throw fault(`.question_file names ${file}, which is not committed.`);
  const question = plain(bytes ? decodeText(bytes) : (given.question ?? '')).trim();
  const misread = encodingFault(question);
  if (misread) throw fault(`.question_file: ${misread}`);
  if (!question || question.length > LONGEST_QUESTION)
    throw fault(` needs a question of 1 to ${LONGEST_QUESTION} characters.`);
  return question;
}

/** The checkpoints of a commit, whose settings are `config`. `label` names the commit in messages. */
export function checkpointsOf(repository: Repository, commit: string, config: TaskConfig, label: string): Checkpoint[] {
  const scopes = new Map(Object.entries(config.scopes).map(([name, { paths }]) => [name, paths]));
  const generated = Object.values(config.generated).flatMap(({ paths }) => paths);
  return Object.entries(config.checkpoints).map(([name, given]): Checkpoint => {
    const { question_file: _file, scope, include_generated, ...filters } = given;
    const fault = (problem: string): Error =>
      failed('bad_config', `reins.toml on ${label}: checkpoints.${name}${problem}`);
    if (scope && !scopes.has(scope))
      throw fault(`.scope names "${scope}", which is not a scope.${didYouMean(scope, [...scopes.keys()])}`);
    return {
      ...filters,
      name,
      question: questionOf(repository, commit, given, fault),
      mode: given.mode ?? 'stop',
      paths: scope ? scopes.get(scope) : given.paths,
      exclude_paths: [...(given.exclude_paths ?? []), ...(include_generated ? [] : generated)],
      unless_changed: given.unless_changed?.flatMap((entry) => scopes.get(entry) ?? entry),
    };
  });
}

/** The same text for the same definition, in whatever order its keys were written. */
export const definitionOf = (checkpoint: Checkpoint): string =>
  JSON.stringify(checkpoint, Object.keys(checkpoint).sort());

/** What a branch does to the checkpoints that it started with, as sentences to follow "This branch". */
export const checkpointChanges = (before: Checkpoint[], after: Checkpoint[]): string[] =>
  before.flatMap((old) => {
    const now = after.find(({ name }) => name === old.name);
    return now && definitionOf(now) === definitionOf(old)
      ? []
      : `${now ? 'changes' : 'drops'} the checkpoint ${old.name}`;
  });
