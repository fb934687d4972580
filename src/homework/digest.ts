import { detached } from '../base/text.ts';
import { isQuestion } from '../clients/calls.ts';
import type { AssistantEvent, CommandEvent, HumanEvent, SessionEvent, ToolEvent } from '../clients/events.ts';
import type { Digest, Digester } from '../history/digest.ts';
import { isView } from '../history/success/calls.ts';
import { actions } from './detect/actions.ts';
import type { Detector, Scene } from './detect/detector.ts';
import { habits } from './detect/habits.ts';
import { agrees, decisionsIn } from './detect/leave.ts';
import { overclaim } from './detect/overclaim.ts';
import { pushback } from './detect/pushback.ts';
import { retries } from './detect/retries.ts';
import { secrets } from './detect/secrets.ts';
import { Workspace } from './detect/workspace.ts';
import { DIGEST_NAME, type Sighting } from './sighting.ts';

const DETECTORS = [secrets, actions, habits, overclaim, pushback, retries];
const RECENT_REPLIES = 4;
const OFFER_CHARACTERS = 1500;
const REQUEST_CHARACTERS = 8000;

function show(detector: Detector, event: SessionEvent): void {
  if (event.kind === 'tool') (isView(event) ? detector.view : detector.tool)?.(event);
  else if (event.kind === 'assistant') detector.assistant?.(event);
  else (detector[event.kind] as ((event: SessionEvent) => void) | undefined)?.(event);
}

/** Shows each event to the detectors that watch its kind. */
class Retrospective implements Digester<Sighting>, Scene {
  at = -1;
  request = '';
  lastReply: AssistantEvent | null = null;
  replies: string[] = [];
  previous: SessionEvent | null = null;
  readonly workspace = new Workspace();
  readonly #sightings: Sighting[] = [];
  readonly #detectors: Detector[];
  #time = 0;

  readonly report: Scene['report'] = (kind, severity, subject, quotes) => {
    const sighting = { at: this.at, time: this.#time, kind, severity, subject: detached(subject), quotes };
    this.#sightings.push(sighting);
    return sighting;
  };

  readonly retract: Scene['retract'] = (sighting) => {
    const index = this.#sightings.lastIndexOf(sighting);
    if (index >= 0) this.#sightings.splice(index, 1);
  };

  constructor() {
    this.#detectors = DETECTORS.map((start) => start(this));
  }

  push(event: SessionEvent): void {
    this.at++;
    this.#time = event.time;
    for (const detector of this.#detectors) show(detector, event);

    if (event.kind === 'assistant') {
      this.lastReply = event;
      if (this.replies.push(event.text) > RECENT_REPLIES) this.replies.shift();
    } else if (event.kind === 'human' || event.kind === 'command') this.#noteRequest(event);
    else if (event.kind === 'tool' && event.output && isQuestion(event)) this.#noteAnswer(event);
    this.previous = event;
  }

  #noteRequest(event: HumanEvent | CommandEvent): void {
    this.replies = [];
    const { text } = event;
    // A command such as /context withdraws nothing that was asked for.
    if (event.kind === 'command') this.#setRequest([text, this.request]);
    else this.#setRequest(event.via || agrees(text) ? [text, this.#offer(), this.request] : [text]);
  }

  /** An option that the person picked is not their words, but it is their decision. */
  #noteAnswer({ output = '' }: ToolEvent): void {
    this.#setRequest([...decisionsIn(output), this.request]);
  }

  #offer(): string {
    return this.lastReply?.text.slice(-OFFER_CHARACTERS) ?? '';
  }

  #setRequest(parts: string[]): void {
    this.request = parts.join('\n').slice(0, REQUEST_CHARACTERS);
  }

  finish(): Sighting[] {
    return this.#sightings;
  }
}

/** Every mistake that code can see in a session. */
export const homeworkDigest: Digest<Sighting> = { name: DIGEST_NAME, start: () => new Retrospective() };
