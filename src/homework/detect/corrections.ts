import { brief } from '../../base/text.ts';
import type { AssistantEvent, HumanEvent, ToolEvent } from '../../clients/events.ts';
import { doubtIn, isEcho, objectionIn } from '../../language/objections/index.ts';
import { pastedErrorIn } from '../../language/objections/pasted-errors.ts';
import { admissionIn, yieldingIn } from '../../language/objections/replies.ts';
import { sentenceAround } from '../../language/sentences.ts';
import type { Quote } from '../sighting.ts';
import { quote, type Scene } from './detector.ts';

/** What suggests that a message is a correction when its words do not settle it, and how strongly. */
const WEIGHTS = {
  // The message.
  challenges: 3,
  differs: 1,
  errorAfterEdit: 4,
  quotesAgent: 1,
  // What came before.
  cutsIn: 1,
  // What the agent does next.
  apologises: 4,
  concedes: 3,
  credits: 1,
  editsAgain: 1,
  reverts: 3,
};
type Sign = keyof typeof WEIGHTS;
const ENOUGH = 4;

/** A longer message is a specification or somebody's review, in which a "not" means nothing. */
const LONGEST_REMARK = 600;
/** An apology further into a reply is for something else. */
const APOLOGY_WITHIN = 120;
const QUOTABLE = { replies: 12, characters: 16_000 };
const QUOTATION = /["“「]([^"”」]{20,600})["”」]|^> ?(.{20,})/gm;
const REVERTS = /\bgit (?:revert|restore(?! --staged)|checkout (?:\S+ )?--) /;

/** A message that may yet turn out to be a correction. */
interface Suspected {
  message: HumanEvent;
  at: number;
  /** The words that raised the doubt. Without any, only an apology makes it a correction. */
  sentence: string | undefined;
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
    } else if (this.#agentActed) this.#suspect(message, cuttingIn, quotes);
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
    else this.#note(yieldingIn(text), quote('agent', line, sentenceAround(text, 0)));
  }

  tool({ paths = [], text, outcome, line }: ToolEvent): void {
    this.#agentActed = true;
    if (outcome === 'failed' || outcome === 'denied') return;
    for (const path of paths) this.#edited.add(path);
    const before = this.#suspected?.edited;
    if (!before?.size) return;
    if (paths.some((path) => before.has(path))) this.#note('editsAgain', quote('wrote', line, text));
    else if (REVERTS.test(text)) this.#note('reverts', quote('ran', line, text));
  }

  view(): void {
    this.#agentActed = true;
  }

  #suspect(message: HumanEvent, cuttingIn: boolean, quotes: Quote[]): void {
    const { text } = message;
    const edited = message.via ? new Set(this.#edited) : this.#edited;
    const signs = new Set<Sign>();
    const error = edited.size ? pastedErrorIn(text) : null;
    const doubt = !error && text.length <= LONGEST_REMARK ? doubtIn(text) : null;
    if (error) signs.add('errorAfterEdit');
    if (doubt) signs.add(doubt.kind);
    if (cuttingIn) signs.add('cutsIn');
    if (doubt && this.#quotesAgent(text)) signs.add('quotesAgent');
    const sentence = error ?? doubt?.sentence;
    this.#suspected = { message, at: this.#scene.at, sentence, signs, edited, quotes: [...quotes], replied: false };
    this.#decide();
  }

  #quotesAgent(text: string): boolean {
    return [...text.matchAll(QUOTATION)].some(([, inline, line]) => isEcho(inline ?? line ?? '', this.#heard));
  }

  #note(sign: Sign | null, evidence: Quote): void {
    if (!sign || !this.#suspected || this.#suspected.signs.has(sign)) return;
    this.#suspected.signs.add(sign);
    this.#suspected.quotes.push(evidence);
    this.#decide();
  }

  #decide(): void {
    if (!this.#suspected) return;
    const { message, at, sentence, signs, quotes } = this.#suspected;
    const weight = [...signs].reduce((sum, sign) => sum + WEIGHTS[sign], 0);
    if (weight < ENOUGH || !(sentence || signs.has('apologises'))) return;
    const words = sentence ?? message.text;
    const said = quote('person', message.line, words);
    const sighting = this.#scene.report('correction/once', 'medium', brief(words, 160), [said, ...quotes]);
    // The sighting is about the message, and goes with it if that turns out to be a template.
    sighting.at = at;
    this.#suspected = null;
  }
}
