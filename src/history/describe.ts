import type { SessionEvent } from '../clients/events.ts';

const VIA = { 'mid-turn': ' (mid-turn)', dialog: ' (in a dialog)', answer: ' (answering)' };
const DENIER = { human: 'the person', hook: 'a hook', policy: 'a permission rule', safety: 'a safety check' };

/** A few words that say who or what an event is. */
export const labelOf = (event: SessionEvent): string => (event.rewound ? `${nameOf(event)}, rewound` : nameOf(event));

function nameOf(event: SessionEvent): string {
  switch (event.kind) {
    case 'human':
      return `person${event.via ? VIA[event.via] : ''}`;
    case 'command':
      return event.rewound ? 'person' : 'person (command)';
    case 'assistant':
      return event.subagent ? 'subagent' : 'agent';
    case 'tool': {
      const exit = event.exitCode ? `, exit ${event.exitCode}` : '';
      return `${event.subagent ? 'subagent ' : ''}${event.tool}${event.outcome === 'ok' ? '' : ` (${event.outcome}${exit})`}`;
    }
    case 'denial':
      return `denied by ${DENIER[event.by]}`;
    case 'interrupt':
      return 'interrupted';
    case 'rewind':
      return `went back to line ${event.from}`;
    case 'compaction':
      return 'context compacted';
  }
}

/** A local date and time, to the minute. */
export function localTime(time: number | string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}
