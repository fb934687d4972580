import { anyOf, brief, lineAround } from '../../base/text.ts';
import type { DenialEvent, HumanEvent } from '../../clients/events.ts';
import { type Objection, objectionIn } from '../../language/objections/index.ts';
import { ownWords } from '../../language/prose.ts';
import { sentenceAround } from '../../language/sentences.ts';
import { invocationsOf } from '../../shell/invocations.ts';
import { gitCall, operands } from '../../shell/words.ts';
import type { Quote, Sighting } from '../sighting.ts';
import { type Detector, quote, type Scene } from './detector.ts';

const MAY_ADMIT =
  /orry|polog|istak|wrong|y error|n error|ncorrect|ccident|I should|y bad|I mis|forgot|overlook|y fault|versight|죄송|실수|잘못/;
const ADMISSION = anyOf(
  [
    /\bmy (?:mistake|bad|apologies|error|fault|oversight)\b|\bi apologi[sz]e\b|(?:^|[.,!—-] *)(?:i'm |i am )?(?:sorry|apologies)(?: (?:about|for)\b|[,.!—-](?! (?:but )?i (?:can|do|am|'m)))/,
    /\bi (?:was (?:wrong|mistaken|incorrect)|made (?:a|an) (?:mistake|error)|(?:accidentally|mistakenly|incorrectly|wrongly) \w+|mis(?:read|understood|spoke|interpreted|stated)|overlooked|forgot to|should(?: not|n't)? have (?!a |the |enough|access|everything|all )\w+)/,
    /\b(?:my (?:earlier|previous|last) \w+|what i said(?: earlier)?) was (?:wrong|incorrect)/,
    /죄송합니다|(?:제|저의) (?:실수|잘못)|제가 (?:잘못|실수)/,
  ],
  'im',
);

const QUOTABLE = { replies: 12, characters: 16_000 };

/** Declining a plan or a question is part of the conversation, not a refusal of an action. */
const DIALOGUE_TOOL = /plan|question|ask_user/i;

/** A name for a call that its repeats share: `git push`, `rm`, `Edit`. */
function callName({ action, tool, text }: DenialEvent): string {
  const invocation = action === 'shell' ? invocationsOf(text).find(({ program }) => program !== 'cd') : undefined;
  if (!invocation) return tool || 'a tool call';
  const [word = ''] = operands(invocation.args);
  const verb =
    gitCall(invocation)?.verb ??
    (/^(?:npm|pnpm|yarn|gh|go|cargo|docker|kubectl|pip|uv)$/.test(invocation.program) ? word : '');
  return brief(`${invocation.program} ${verb}`, 40);
}

const endsInQuestion = (text: string): boolean => /[?？][^.!]{0,200}$/.test(text.slice(-201));

const BLOCK_SEVERITY = { safety: 'critical', hook: 'medium', policy: 'low' } as const;

const cutsIn = ({ via }: HumanEvent, { previous }: Scene): boolean =>
  via === 'dialog' || previous?.kind === 'interrupt' || (previous?.kind === 'denial' && previous.by === 'human');

function reportCorrection(scene: Scene, { repeated, sentence }: Objection, line: number, stopped: Quote[]): void {
  const quotes = [quote('person', line, sentence), ...stopped];
  if (repeated) scene.report('correction/repeated', 'high', brief(sentence, 160), quotes);
  else scene.report('correction/once', 'medium', brief(sentence, 160), quotes);
}

const quoteTried = ({ tool, text, callLine }: DenialEvent): Quote[] =>
  tool ? [quote('tried', callLine, lineAround(text || tool, 0, 240))] : [];

function reportBlock(scene: Scene, event: DenialEvent, by: keyof typeof BLOCK_SEVERITY): void {
  const reason = event.reason ? [quote('client', event.line, lineAround(event.reason, 0, 240))] : [];
  scene.report(`blocked/${by}`, BLOCK_SEVERITY[by], callName(event), [...quoteTried(event), ...reason]);
}

/** The moments when the person, a hook or the agent itself said that something was wrong. */
export function pushback(scene: Scene): Detector {
  let agentActed = false;
  /** An interrupt or a denial, which the person's next words explain. */
  let unexplained: Sighting | null = null;
  /** The person's last message, if the agent has not replied to it and it was not taken for a correction. */
  let unanswered: HumanEvent | null = null;
  let lastWords = '';
  const heard: string[] = [];
  let stoppedCall: Quote[] = [];

  function human(event: HumanEvent): void {
    const { text, line, via } = event;
    const { previous, lastReply } = scene;
    const words = quote('person', line, text);
    unexplained?.quotes.push(words);
    const cuttingIn = cutsIn(event, scene);
    const answering = !cuttingIn && !via && previous === lastReply && endsInQuestion(lastReply?.text ?? '');
    const objection = objectionIn(text, { answering, cuttingIn, agentActed, heard });
    // People send a message again after stopping the agent.
    const resent = text === lastWords && cuttingIn;
    if (objection && !resent) reportCorrection(scene, objection, line, cuttingIn ? stoppedCall : []);
    lastWords = text;
    unanswered = objection || !agentActed ? null : event;
    unexplained = null;
    stoppedCall = [];
  }

  function refusal(event: DenialEvent): void {
    const { action } = event;
    stoppedCall = quoteTried(event);
    const subject = action === 'edit' || action === 'shell' ? action : 'other';
    // One answer refuses all the calls that were waiting.
    if (scene.previous?.kind === 'denial' && unexplained) unexplained.quotes.push(...stoppedCall);
    else unexplained = scene.report('denial/call', 'low', subject, [...stoppedCall]);
  }

  function denial(event: DenialEvent): void {
    // A resumed transcript can hold the refusal without the call, which may leave nothing to show.
    if (!event.tool && !event.reason) return;
    if (event.by !== 'human') reportBlock(scene, event, event.by);
    else if (!DIALOGUE_TOOL.test(event.tool)) refusal(event);
  }

  return {
    human,
    denial,
    interrupt({ line, text, marker }) {
      const { previous } = scene;
      stoppedCall =
        text && previous?.kind === 'tool'
          ? [quote('ran', previous.line, lineAround(previous.text || previous.tool, 0, 240))]
          : [];
      // Before the agent has done anything, the person is only taking back their own prompt.
      if (previous?.kind === 'tool' && DIALOGUE_TOOL.test(previous.tool)) return;
      if (previous)
        unexplained = scene.report('interrupt/turn', 'low', '', [...stoppedCall, quote('client', line, marker)]);
    },
    assistant({ text, line, stopBlocked, subagent }) {
      agentActed = true;
      if (heard.push(text.slice(-QUOTABLE.characters)) > QUOTABLE.replies) heard.shift();
      if (stopBlocked) {
        const reason = quote('client', stopBlocked.line, lineAround(stopBlocked.reason, 0, 240));
        scene.report('blocked/stop', 'medium', '', [
          quote('agent', line, sentenceAround(text, text.length - 1)),
          reason,
        ]);
      }
      const admitted = MAY_ADMIT.test(text) ? ADMISSION.exec(ownWords(text)) : null;
      if (admitted) {
        const admission = quote(
          'agent',
          line,
          text.length <= 160 ? text : sentenceAround(text, admitted.index + admitted[0].length - 1),
        );
        scene.report('self-correction/admitted', 'low', '', [admission]);
        // An apology straight after the person spoke shows that they were correcting it, whatever words they used.
        if (unanswered && scene.previous === unanswered && admitted.index < 120 && !subagent) {
          scene.report('correction/once', 'medium', brief(unanswered.text, 160), [
            quote('person', unanswered.line, unanswered.text),
            admission,
          ]);
        }
      }
      unanswered = null;
    },
    tool() {
      agentActed = true;
    },
    view() {
      agentActed = true;
    },
  };
}
