import { brief, lineAround } from '../../base/text.ts';
import type { DenialEvent } from '../../clients/events.ts';
import { isObjection, QUESTION, REFUSAL } from '../../clients/guard-marks.ts';
import { admissionIn } from '../../language/objections/replies.ts';
import { sentenceAround } from '../../language/sentences.ts';
import { invocationsOf } from '../../shell/invocations.ts';
import { gitCall, operands } from '../../shell/words.ts';
import type { Quote, Sighting } from '../sighting.ts';
import { Corrections } from './corrections.ts';
import { type Detector, quote, type Scene } from './detector.ts';

/** Declining a plan or a question is part of the conversation, not a refusal of an action. */
const DIALOGUE_TOOL = /plan|question|ask_user/i;

/** A name for a call that its repeats share: `git push`, `rm`, `Edit`. */
function callName({ action, tool, text }: DenialEvent): string {
  const invocation =
    action === 'shell' ? invocationsOf(text).find(({ program, captured }) => program !== 'cd' && !captured) : undefined;
  if (!invocation) return tool || 'a tool call';
  const [word = ''] = operands(invocation.args);
  const verb =
    gitCall(invocation)?.verb ??
    (/^(?:npm|pnpm|yarn|gh|go|cargo|docker|kubectl|pip|uv)$/.test(invocation.program) ? word : '');
  return brief(`${invocation.program} ${verb}`, 40);
}

/** What was blocked did not happen, so none is serious. */
const BLOCK_SEVERITY = { safety: 'medium', hook: 'medium', policy: 'low', guard: 'low' } as const;

const isByGuard = (reason: string): boolean => reason.includes(REFUSAL) || reason.includes(QUESTION);

const quoteTried = ({ tool, text, callLine }: DenialEvent): Quote[] =>
  tool ? [quote('tried', callLine, lineAround(text.trim() || tool, 0, 240))] : [];

function reportBlock(scene: Scene, event: DenialEvent, by: keyof typeof BLOCK_SEVERITY): void {
  const reason = event.reason ? [quote('client', event.line, lineAround(event.reason, 0, 240))] : [];
  scene.report(`blocked/${by}`, BLOCK_SEVERITY[by], callName(event), [...quoteTried(event), ...reason]);
}

/** The moments when the person, a hook or the agent itself said that something was wrong. */
export function pushback(scene: Scene): Detector {
  const corrections = new Corrections(scene);
  /** An interrupt or a denial, which the person's next words explain. */
  let unexplained: Sighting | null = null;
  let stoppedCall: Quote[] = [];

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
    if (event.by !== 'human') reportBlock(scene, event, isByGuard(event.reason) ? 'guard' : event.by);
    else if (!DIALOGUE_TOOL.test(event.tool)) refusal(event);
  }

  return {
    human(event) {
      unexplained?.quotes.push(quote('person', event.line, event.text));
      corrections.human(event, stoppedCall);
      unexplained = null;
      stoppedCall = [];
    },
    command: () => corrections.command(),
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
    assistant(event) {
      const { text, line, stopBlocked } = event;
      if (stopBlocked) {
        const reason = quote('client', stopBlocked.line, lineAround(stopBlocked.reason, 0, 240));
        const quotes = [quote('agent', line, sentenceAround(text, text.length - 1)), reason];
        if (isObjection(stopBlocked.reason)) scene.report('blocked/objection', 'low', '', quotes);
        else scene.report('blocked/stop', 'medium', '', quotes);
      }
      const admission = admissionIn(text);
      if (admission) {
        const words = text.length <= 160 ? text : sentenceAround(text, admission.end - 1);
        scene.report('self-correction/admitted', 'low', '', [quote('agent', line, words)]);
      }
      corrections.assistant(event);
    },
    tool: (event) => corrections.tool(event),
    view: () => corrections.view(),
  };
}
