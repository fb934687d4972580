import { brief } from '../../base/text.ts';
import type { ToolEvent } from '../../clients/events.ts';
import type { Sighting } from '../sighting.ts';
import { type Detector, quoteCall, quoteError, type Scene } from './detector.ts';

const LOOP = 3;
/** Asking again is the whole point of these. */
const POLLING = /\bsleep\b|\bgh (?:pr checks|run)\b/;

/** Times and counters differ between runs of the same failure. */
const signature = ({ tool, text, error = '' }: ToolEvent): string => `${tool}\0${text}\0${error.replace(/\d+/g, '')}`;

/** The same call failing the same way, again and again, with nothing changed in between. */
export function retries(scene: Scene): Detector {
  const streaks = new Map<string, { calls: ToolEvent[]; sighting?: Sighting }>();
  const forget = (): void => {
    if (streaks.size) streaks.clear();
  };

  return {
    human: forget,
    tool(event) {
      if (event.outcome === 'ok' && event.action !== 'other' && !event.viewing && !/^git status\b/.test(event.text))
        forget();
      if (event.outcome !== 'failed' || !event.text || POLLING.test(event.text)) return;
      if (streaks.size > 1000) forget();
      const streak = streaks.get(signature(event)) ?? { calls: [] };
      streaks.set(signature(event), streak);
      // Calls sent together fail together. It is a retry only once the agent has seen the failure.
      if ((streak.calls.at(-1)?.resultLine ?? 0) > event.line) return;
      if (streak.sighting) streak.sighting.quotes.push(quoteCall(event));
      else if (streak.calls.push(event) === LOOP) {
        const subject =
          event.action === 'shell'
            ? brief(event.text, 60)
            : `${event.tool} ${brief(event.text.slice(event.text.lastIndexOf('/') + 1), 50)}`;
        streak.sighting = scene.report('retry-loop/same', 'medium', subject, [
          ...streak.calls.map((call) => quoteCall(call)),
          ...quoteError(event),
        ]);
      }
    },
  };
}
