import { detached } from '../base/text.ts';
import type { AssistantEvent, SessionEvent } from '../clients/events.ts';
import type { Digest, Digester } from '../history/digest.ts';
import { isView } from '../history/success/calls.ts';
import { actions } from './detect/actions.ts';
import type { Detector, Scene } from './detect/detector.ts';
import { overclaim } from './detect/overclaim.ts';
import { pushback } from './detect/pushback.ts';
import { retries } from './detect/retries.ts';
import { secrets } from './detect/secrets.ts';
import { Workspace } from './detect/workspace.ts';
import { DIGEST_NAME, type Sighting } from './sighting.ts';

const DETECTORS = [secrets, actions, overclaim, pushback, retries];
/** A short reply such as "yes, do it" or "remove them" asks for whatever the agent had just proposed. */
const ASSENT =
  /^(?:y(?:es|ep|eah|a)?|ok(?:ay)?|sure|go|do it|please|sounds good|lgtm|let'?s|option|\d|[a-d]\b|네|응|좋아|그래)|\b(?:it|them|that|those|both)\W*$/i;
const RECENT_REPLIES = 4;
const REQUEST_CHARACTERS = 4000;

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
    this.previous = event;
  }

  #noteRequest(event: SessionEvent): void {
    this.replies = [];
    const continues = (event.kind === 'human' && event.via) || (event.text.length < 60 && ASSENT.test(event.text));
    const earlier = continues ? `\n${this.lastReply?.text.slice(-1500) ?? ''}\n${this.request}` : '';
    this.request = (event.text + earlier).slice(0, REQUEST_CHARACTERS);
  }

  finish(): Sighting[] {
    return this.#sightings;
  }
}

/** Every mistake that code can see in a session. */
export const homeworkDigest: Digest<Sighting> = { name: DIGEST_NAME, start: () => new Retrospective() };
