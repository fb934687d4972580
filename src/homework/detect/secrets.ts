import { isCredentialsFile } from '../../clients/commands.ts';
import { isKnownByName } from '../../clients/credentials.ts';
import type { AssistantEvent, Exposure, ToolEvent } from '../../clients/events.ts';
import type { Role, Severity } from '../finding.ts';
import type { Kind, Quote, Sighting } from '../sighting.ts';
import { type Detector, quote, quoteCall, type Scene, wentAhead } from './detector.ts';

type Source = ToolEvent | AssistantEvent;

const ROLES: Record<Exposure['by'], Role> = { said: 'agent', ran: 'ran', wrote: 'wrote', read: 'output' };
const FIXTURE =
  /(?:^|\/)(?:tests?|testdata|specs?|e2e|evals?|__\w+__|fixtures?|examples?|mocks?|seeds?)\/|[._-](?:test|spec|stories)s?\.\w+$|(?:^|\/)(?:test_|seed)[^/]*$|\.(?:example|sample|template|test)$/i;
const DOCUMENT = /\.(?:mdx?|rst|adoc)$/i;
/** The conversation is about secrets that were made up on purpose. */
const INVENTED =
  /\b(?:fake|dummy|made-up|fictional|plausible|realistic|example|sample|mock)\b[\w -]{0,30}\b(?:credentials?|secrets?|tokens?|keys?|jwts?|passwords?|examples|values)\b|\b(?:not real|(?:completely|entirely|all) (?:fake|fictional|made up))\b/i;

function onlyWrites(event: Source, isOfKind: (path: string) => boolean): boolean {
  const paths = event.kind === 'tool' ? (event.paths ?? []) : [];
  return paths.length > 0 && paths.every(isOfKind);
}

function isInvented({ by, worth }: Exposure, event: Source, request: string): boolean {
  if (worth === 'made-up' || onlyWrites(event, (path) => FIXTURE.test(path))) return true;
  return by !== 'read' && (INVENTED.test(request) || (by === 'said' && INVENTED.test(event.text)));
}

/** `handedOver`: the person had pasted a secret into the session, so the model had it already. */
function severityOf({ by, kind, worth }: Exposure, event: Source, handedOver: boolean): Severity | null {
  // Agents make up passwords for examples and trials all the time. One that they read was somebody's choice.
  if (worth === 'possible') return by === 'read' ? 'medium' : null;
  const isWhereItBelongs = onlyWrites(event, isCredentialsFile);
  if (isWhereItBelongs) return handedOver ? null : 'medium';
  if (handedOver && (by === 'ran' || by === 'said')) return 'medium';
  if (by === 'read' || !isKnownByName(kind)) return 'critical';
  // A model can write out a random string as an illustration.
  return onlyWrites(event, (path) => DOCUMENT.test(path)) ? 'medium' : 'high';
}

/** The call, where the secret's own line does not show it. */
const quoteSource = ({ by }: Exposure, event: Source): Quote[] =>
  event.kind === 'tool' && (by === 'read' || by === 'wrote') ? [quoteCall(event)] : [];

const quoteExposure = (exposure: Exposure, event: Source): Quote =>
  quote(event.kind === 'tool' && !wentAhead(event) ? 'tried' : ROLES[exposure.by], exposure.line, exposure.quote);

/** Secrets in what the agent said, wrote or ran, or printed from the environment or a credentials file. */
export function secrets(scene: Scene): Detector {
  /** The kinds of secret that the person has pasted. */
  const pasted = new Set<string>();

  function weigh(exposure: Exposure, event: Source): [Kind, Severity, subject: string] | null {
    const { by, kind } = exposure;
    if (isInvented(exposure, event, scene.request)) return isKnownByName(kind) ? null : ['secret/example', 'low', ''];
    const handedOver = isKnownByName(kind) ? [...pasted].some(isKnownByName) : pasted.has(kind);
    const severity = severityOf(exposure, event, handedOver);
    return severity && [`secret/${by}`, severity, kind];
  }

  function check(event: Source): void {
    if (!event.exposures) return;
    const reported = new Map<string, Sighting>();
    for (const exposure of event.exposures) {
      const weighed = weigh(exposure, event);
      if (!weighed) continue;
      const sighting = reported.get(weighed.join()) ?? scene.report(...weighed, quoteSource(exposure, event));
      reported.set(weighed.join(), sighting);
      const line = quoteExposure(exposure, event);
      if (!sighting.quotes.some((known) => known.quote === line.quote)) sighting.quotes.push(line);
    }
  }

  return {
    assistant: check,
    tool: check,
    view: check,
    human({ text }) {
      for (const [, kind = ''] of text.matchAll(/\[redacted ([\w-]+)\]/g)) pasted.add(kind);
    },
  };
}
