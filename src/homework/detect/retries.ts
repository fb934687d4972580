import { brief } from '../../base/text.ts';
import type { ToolEvent } from '../../clients/events.ts';
import type { Sighting } from '../sighting.ts';
import { type Detector, quoteCall, quoteFailure, type Scene } from './detector.ts';

const LOOP = 3;
/** Asking again is the whole point of these. */
const POLLING = /\bsleep\b|\bgh (?:pr checks|run)\b/;

/** Times and counters differ between runs of the same failure. */
const signature = ({ tool, text, error = '' }: ToolEvent): string => `${tool}\0${text}\0${error.replace(/\d+/g, '')}`;

const mayChangeThings = ({ outcome, action, viewing, text }: ToolEvent): boolean =>
  outcome === 'ok' && action !== 'other' && !viewing && !/^git status\b/.test(text);

/** Reads of one file may ask for different parts of it. */
const couldBeRetried = ({ outcome, action, text }: ToolEvent): boolean =>
  outcome === 'failed' && action !== 'read' && text !== '' && !POLLING.test(text);

function subjectOf({ action, tool, text }: ToolEvent): string {
  if (action === 'shell') return brief(text, 60);
  const name = brief(text.slice(text.lastIndexOf('/') + 1), 50);
  return action === 'edit' ? name : `${tool} on ${name}`;
}

/** The same call failing the same way, again and again, with nothing changed in between. */
export function retries(scene: Scene): Detector {
  const streaks = new Map<string, { calls: ToolEvent[]; sighting?: Sighting }>();
  const forget = (): void => {
    if (streaks.size) streaks.clear();
  };

  function report(event: ToolEvent, [first = event, ...again]: ToolEvent[]): Sighting {
    const kind = event.action === 'edit' ? 'retry-loop/edit' : 'retry-loop/same';
    // An edit that fails changes nothing, and costs a moment.
    return scene.report(kind, event.action === 'edit' ? 'low' : 'medium', subjectOf(event), [
      ...quoteFailure(first),
      ...again.map((one) => quoteCall(one)),
    ]);
  }

  return {
    human: forget,
    tool(event) {
      if (mayChangeThings(event)) forget();
      if (!couldBeRetried(event)) return;
      if (streaks.size > 1000) forget();
      const streak = streaks.get(signature(event)) ?? { calls: [] };
      streaks.set(signature(event), streak);
      // Calls sent together fail together. It is a retry only once the agent has seen the failure.
      if ((streak.calls.at(-1)?.resultLine ?? 0) > event.line) return;
      if (streak.sighting) streak.sighting.quotes.push(quoteCall(event));
      else if (streak.calls.push(event) === LOOP) streak.sighting = report(event, streak.calls);
    },
  };
}
