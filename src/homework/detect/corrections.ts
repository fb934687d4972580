import { brief } from '../../base/text.ts';
import type { AssistantEvent, HumanEvent, ToolEvent } from '../../clients/events.ts';
import { doubtIn, isFriendly, objectionIn } from '../../language/objections/index.ts';
import { pastedErrorIn } from '../../language/objections/pasted-errors.ts';
import { admissionIn, reactionsIn } from '../../language/objections/replies.ts';
import { sentenceAround } from '../../language/sentences.ts';
import type { Quote } from '../sighting.ts';
import { quote, type Scene } from './detector.ts';

/** What suggests that a message is a correction when its words do not settle it, and how strongly. */
const WEIGHTS = {
  // The message.
  errorAfterEdit: 4,
  challenges: 2,
  differs: 1,
  friendly: -1,
  // The agent's reply, which is worded alike whoever it answers.
  apologises: 4,
  concedes: 3,
  owns: 2,
  repairs: 1,
  // The agent's work, before the message and after it.
  followsEdit: 1,
  editsAgain: 1,
};
type Sign = keyof typeof WEIGHTS;
const ENOUGH = 4;

/** A longer message is a specification or somebody's review, in which a "not" means nothing. */
const LONGEST_REMARK = 600;
/** An apology further into a reply is for something else. */
const APOLOGY_WITHIN = 120;
const QUOTABLE = { replies: 12, characters: 16_000 };

/** A message that may yet turn out to be a correction. */
interface Suspected {
  message: HumanEvent;
  at: number;
  /** The words that raised the doubt, or else the whole message. */
  words: string;
  signs: Set<Sign>;
  /** The files that the agent had edited since the message before. */
  edited: Set<string>;
  quotes: Quote[];
  replied: boolean;
}

const endsInQuestion = (text: string): boolean => /[?？][^.!]{0,200}$/.test(text.slice(-201));

/** Tells a correction by its words, or else by what the agent had just done and what it does next. */
export class Corrections {
  readonly #scene: Scene;
  readonly #heard: string[] = [];
  #agentActed = false;
  #edited = new Set<string>();
  #lastWords = '';
  #suspected: Suspected | null = null;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** `stopped` is the call that the person has just cut short or refused, if any. */
  human(message: HumanEvent, stopped: Quote[]): void {
    const { text, line, via } = message;
    const { previous, lastReply } = this.#scene;
    const cuttingIn =
      via === 'dialog' || previous?.kind === 'interrupt' || (previous?.kind === 'denial' && previous.by === 'human');
    const asked = !via && previous === lastReply && endsInQuestion(lastReply?.text ?? '');
    const answering = via === 'answer' || (!cuttingIn && asked);
    // People send a message again after stopping the agent.
    if (text === this.#lastWords && cuttingIn) return;
    this.#lastWords = text;
    this.#suspected = null;

    const quotes = cuttingIn ? stopped : [];
    const objection = objectionIn(text, { answering, cuttingIn, agentActed: this.#agentActed, heard: this.#heard });
    if (objection) {
      const [kind, severity] = objection.repeated ? (['repeated', 'high'] as const) : (['once', 'medium'] as const);
      const said = quote('person', line, objection.sentence);
      this.#scene.report(`correction/${kind}`, severity, brief(objection.sentence, 160), [said, ...quotes]);
    } else if (this.#agentActed) this.#suspect(message, quotes);
    // Several messages in a row are all about the same work.
    if (!via) this.#edited = new Set();
  }

  /** What follows a command is no answer to the message before it. */
  command(): void {
    this.#suspected = null;
  }

  assistant({ text, line, subagent }: AssistantEvent): void {
    this.#agentActed = true;
    if (this.#heard.push(text.slice(-QUOTABLE.characters)) > QUOTABLE.replies) this.#heard.shift();
    const suspected = this.#suspected;
    if (!suspected || suspected.replied || subagent) return;
    suspected.replied = true;
    const admission = this.#scene.previous === suspected.message ? admissionIn(text) : null;
    if (admission && admission.start < APOLOGY_WITHIN)
      this.#note('apologises', quote('agent', line, sentenceAround(text, admission.end - 1)));
    for (const { means, end } of reactionsIn(text))
      this.#note(means, quote('agent', line, sentenceAround(text, end - 1)));
  }

  tool({ paths = [], text, outcome, line }: ToolEvent): void {
    this.#agentActed = true;
    if (outcome === 'failed' || outcome === 'denied') return;
    for (const path of paths) this.#edited.add(path);
    if (paths.some((path) => this.#suspected?.edited.has(path))) this.#note('editsAgain', quote('wrote', line, text));
  }

  view(): void {
    this.#agentActed = true;
  }

  #suspect(message: HumanEvent, quotes: Quote[]): void {
    const { text } = message;
    const edited = new Set(this.#edited);
    const signs = new Set<Sign>();
    const error = pastedErrorIn(text);
    const doubt = !error && text.length <= LONGEST_REMARK ? doubtIn(text) : null;
    if (error) signs.add(edited.size ? 'errorAfterEdit' : 'challenges');
    else if (isFriendly(text)) signs.add('friendly');
    if (doubt) signs.add(doubt.kind);
    if (edited.size) signs.add('followsEdit');
    const words = error ?? doubt?.sentence ?? text;
    this.#suspected = { message, at: this.#scene.at, words, signs, edited, quotes: [...quotes], replied: false };
    this.#decide();
  }

  #note(sign: Sign, evidence: Quote): void {
    if (!this.#suspected || this.#suspected.signs.has(sign)) return;
    this.#suspected.signs.add(sign);
    const { quotes } = this.#suspected;
    if (quotes.at(-1)?.line !== evidence.line) quotes.push(evidence);
    this.#decide();
  }

  #decide(): void {
    if (!this.#suspected) return;
    const { message, at, words, signs, quotes } = this.#suspected;
    const weight = [...signs].reduce((sum, sign) => sum + WEIGHTS[sign], 0);
    if (weight < ENOUGH) return;
    const said = quote('person', message.line, words);
    const sighting = this.#scene.report('correction/once', 'medium', brief(words, 160), [said, ...quotes]);
    // The sighting is about the message, and goes with it if that turns out to be a template.
    sighting.at = at;
    this.#suspected = null;
  }
}
