import { ReinsError } from '../../base/errors.ts';
import { wrap } from '../../base/layout.ts';
import { oneLine } from '../../base/text.ts';
import { run as add } from '../commands/add.ts';
import { run as changed } from '../commands/changed.ts';
import { run as close } from '../commands/close.ts';
import { run as merge } from '../commands/merge.ts';
import type { Held } from '../commands/own.ts';
import { run as record } from '../commands/record.ts';
import { run as sample } from '../commands/sample.ts';
import { describeNewWork, type Started, start } from '../commands/start.ts';
import { AFTERWARDS, openDebrief, progressOf } from '../debrief.ts';
import { type Concept, conceptsOf, inOrder, isAnswer, type Keyed, questionsOf } from '../ledger.ts';
import { LIMITS } from '../limits.ts';
import { QUESTIONS } from '../schedule.ts';
import { checkoutOf, withStore } from '../store/store.ts';
import { Repository } from '../survey/repository.ts';
import type { Flaggers } from '../survey/survey.ts';
import { rephrased } from '../wording.ts';
import { contentOf, sharedCount } from '../words.ts';
import { changesSince, codeAbout, codeOfNewWork } from './code.ts';
import {
  type Drafted,
  draftQuestion,
  type Exchange,
  extractConcepts,
  gradeAnswer,
  type Sitting,
  writeClosing,
} from './examiner.ts';

const WIDTH = 78;
const FILES_READ = 8;
const KNOWN_CONCEPTS = 150;

/** A drafted question, with the code that it is about. */
interface Question {
  drafted: Drafted;
  code: string;
}

/** The person pressed Ctrl-C or Escape at a prompt. */
class Paused extends Error {}

/** A debrief at the terminal. It takes the same steps as the skill, so either can resume what the other began. */
class Interview {
  readonly #sitting: Sitting;
  readonly #repository: Repository;
  /** Where the agent said that each new concept is, by its name. */
  readonly #files = new Map<string, string[]>();
  /** What is known only to this run, by key. Answers are never stored. */
  readonly #heard = new Map<string, Pick<Exchange, 'answer' | 'expected' | 'code'>>();

  constructor(sitting: Sitting) {
    this.#sitting = sitting;
    this.#repository = new Repository(checkoutOf(sitting.context), sitting.context.env);
  }

  say(...paragraphs: string[]): void {
    const fitted = (line: string): string[] => (line.length > WIDTH && !/^\s/.test(line) ? wrap(line, WIDTH) : [line]);
    this.#sitting.terminal.show(paragraphs.join('\n\n').split('\n').flatMap(fitted).join('\n'));
  }

  async #hear(prompt: string): Promise<string> {
    const answer = await this.#sitting.terminal.ask(prompt);
    if (answer === null) throw new Paused();
    return answer.trim();
  }

  async addNewWork({ newWork, survey }: Started): Promise<void> {
    const { context } = this.#sitting;
    const { concepts, debrief } = await withStore(context, (store) => ({
      concepts: conceptsOf(store.ledger),
      debrief: openDebrief(store),
    }));
    if (debrief.picks.length) return;
    const files = survey.files.slice(0, FILES_READ);
    const code = codeOfNewWork(
      this.#repository,
      files.map(({ path }) => path),
      newWork.commits.slice(0, newWork.subjects.length),
    );
    if (!code) return;
    const words = contentOf(code);
    const known = concepts
      .map(([, { name, description }]) => ({
        line: oneLine(`${name}: ${description}`),
        shared: sharedCount(contentOf(name), words),
      }))
      .sort((a, b) => b.shared - a.shared)
      .slice(0, KNOWN_CONCEPTS)
      .map(({ line }) => line);
    for (const fresh of await extractConcepts(this.#sitting, newWork, files, code, known)) {
      const { concept } = await add({ ...fresh, distinct: false }, context);
      this.#files.set(concept.name, fresh.files);
    }
  }

  /** What the agent asks about the concept; null if the concept cannot be found in the code. */
  async #draftOnce(concept: Concept, hint: string, refused: string): Promise<Question | null> {
    const { name, description, events } = concept;
    const known = [...hint.split(/[\s,]+/), ...(this.#files.get(name) ?? [])];
    const { paths, text: code } = codeAbout(this.#repository, `${hint} ${name} ${description}`, known);
    if (!code && !hint) return null;
    const changes = changesSince(this.#repository, inOrder(events).at(-1)?.commit ?? '', paths);
    const picked = { name, description, priorQuestions: questionsOf(concept) };
    const drafted = await draftQuestion(this.#sitting, picked, { code, changes, hint, refused });
    return drafted.verdict === 'not-found' ? null : { drafted, code };
  }

  #askWhere({ description }: Concept, hasHint: boolean): Promise<string> {
    const trouble = hasHint ? 'It is still not to be found' : 'This could not be found in the code';
    this.say(`${trouble}: ${oneLine(description)}`);
    return this.#hear('What became of it? A file or a few words will do (nothing skips it)');
  }

  /** A question that the ledger will take; null if there is none. */
  async #draft([, concept]: Keyed): Promise<Question | null> {
    let hint = '';
    let refused = '';
    for (;;) {
      const question = await this.#draftOnce(concept, hint, refused);
      if (!question) {
        hint = await this.#askWhere(concept, hint !== '');
        if (hint) continue;
        return null;
      }
      if (rephrased(question.drafted.question, concept) === undefined) return question;
      if (refused) {
        this.say(`${this.#sitting.client} only repeated an earlier question, so this one is left for today.`);
        return null;
      }
      refused = question.drafted.question;
    }
  }

  async #probe(keyed: Keyed): Promise<void> {
    const { context } = this.#sitting;
    const [key, { events }] = keyed;
    const { drafted, code = '' } = (await this.#draft(keyed)) ?? {};
    if (!drafted) return;
    if (drafted.verdict === 'changed' && events.length)
      await changed({ concept: key, description: drafted.description.slice(0, LIMITS.description) }, context);
    this.say(drafted.question);
    const answer = await this.#hear('Your answer (nothing skips it)');
    if (!answer) return;
    const outcome = await gradeAnswer(this.#sitting, drafted, answer, code);
    await record({ concept: key, outcome, question: drafted.question }, context);
    this.#heard.set(key, { answer, expected: drafted.expected, code });
  }

  async probeAll(): Promise<void> {
    const { waiting, questions } = await withStore(this.#sitting.context, (store) =>
      progressOf(store.ledger, openDebrief(store)),
    );
    const left = waiting.slice(0, QUESTIONS - questions);
    for (const [index, keyed] of left.entries()) {
      this.#sitting.terminal.show(
        `\n── ${questions + index + 1}/${questions + left.length}  ${oneLine(keyed[1].name)}`,
      );
      await this.#probe(keyed);
    }
  }

  async #exchanges(id: string): Promise<Exchange[]> {
    const { asked } = await withStore(this.#sitting.context, (store) => progressOf(store.ledger, openDebrief(store)));
    return asked.map(([key, { name, description, events }]) => {
      const event = events.find((one) => one.debriefId === id && isAnswer(one));
      const heard = this.#heard.get(key) ?? { code: codeAbout(this.#repository, `${name} ${description}`, []).text };
      return {
        concept: name,
        question: event?.question ?? '',
        outcome: event?.outcome === 'pass' ? 'pass' : 'fail',
        ...heard,
      };
    });
  }

  async close(id: string): Promise<Held> {
    const { context } = this.#sitting;
    const exchanges = await this.#exchanges(id);
    const written = exchanges.length ? await writeClosing(this.#sitting, exchanges) : undefined;
    const failures = exchanges.filter(({ outcome }) => outcome === 'fail');
    const named = failures.find(({ concept }) => concept.toLowerCase() === written?.card.toLowerCase());
    const carded = named ?? failures[0];
    const input = {
      card: carded?.concept,
      // A lesson about some other concept is worse than the answer that was expected.
      lesson: (named && written?.lesson) || carded?.expected || undefined,
      reveal: (failures.length < exchanges.length && written?.reveal) || undefined,
    };
    const { warnings, next, ...closing } = await close(input, context);
    if (closing.mergeProposal) {
      this.say('\nTwo concepts in your ledger look like one.');
      await merge({ ...closing.mergeProposal, dryRun: false, yes: false }, context);
    }
    this.say('');
    return { debrief: 'closed', closing: { ...closing, mergeProposal: null }, warnings, next: AFTERWARDS };
  }
}

export async function interview(sitting: Sitting, since: string | undefined, flaggers: Flaggers): Promise<Held> {
  const { context, client } = sitting;
  const resume = `reins own --agent ${client}`;
  const held = new Interview(sitting);
  const started = await start({ since }, context, flaggers);
  held.say(
    `${started.resumed ? 'Resuming the debrief' : 'Debrief'} for ${started.slug}. ${describeNewWork(started.newWork)}`,
    ...started.warnings,
    `${client} is sent excerpts of your code, and both asks and grades, so it can be wrong. Answer from memory; "I don't know" is a useful answer. Ctrl-C pauses.`,
  );
  try {
    await held.addNewWork(started);
    const { total } = await sample({}, context);
    if (!total) {
      await close({}, context);
      return { debrief: 'not-held', closing: null, warnings: [], next: null };
    }
    await held.probeAll();
    return await held.close(started.debriefId);
  } catch (error) {
    if (error instanceof Paused) return { debrief: 'paused', closing: null, warnings: [], next: resume };
    if (!(error instanceof ReinsError) || !error.kind.startsWith('agent_')) throw error;
    throw new ReinsError(error.kind, error.exitCode, `${error.message} The debrief stays open.`, resume);
  }
}
