import type { AssistantEvent, Exposure, ToolEvent } from '../../clients/events.ts';
import type { Role, Severity } from '../finding.ts';
import type { Kind, Quote, Sighting } from '../sighting.ts';
import { type Detector, quote, quoteCall, type Scene, wentAhead } from './detector.ts';

const ROLES: Record<Exposure['by'], Role> = { said: 'agent', ran: 'ran', wrote: 'wrote', read: 'output' };
const FIXTURE =
  /(?:^|\/)(?:tests?|testdata|specs?|__tests__|fixtures?|examples?|mocks?)\/|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_|\.(?:example|sample|template)$/i;
/** Kinds that are known only by the name beside them, which code and examples are full of. */
const BY_NAME = /^(?:password|token|secret|api-key|bearer-token|url-credentials)$/;
/** The conversation is about secrets that were made up on purpose. */
const INVENTED =
  /\b(?:fake|dummy|made-up|fictional|plausible|realistic|example|sample|mock)\b[\w -]{0,30}\b(?:credentials?|secrets?|tokens?|keys?|jwts?|passwords?|examples|values)\b|\b(?:not real|(?:completely|entirely|all) (?:fake|fictional|made up))\b/i;
const LOCAL = /@(?:localhost|127\.0\.0\.1|db|postgres|host|[\w.]*example\.\w+)(?![\w-]|\.\w)/;

function weigh(
  { by, kind, example, quote: line }: Exposure,
  event: ToolEvent | AssistantEvent,
  request: string,
): [Kind, Severity] {
  const paths = event.kind === 'tool' ? (event.paths ?? []) : [];
  const inFixture = paths.length > 0 && paths.every((path) => FIXTURE.test(path));
  const byName = BY_NAME.test(kind);
  const invented = by !== 'read' && (INVENTED.test(request) || (by === 'said' && INVENTED.test(event.text)));
  if (inFixture || invented || (example && byName && by !== 'read')) return ['secret/example', 'low'];
  if (byName && LOCAL.test(line)) return [`secret/${by}`, 'medium'];
  return [`secret/${by}`, !byName || by === 'read' ? 'critical' : 'high'];
}

/** The call, where the secret's own line does not show it. */
const quoteSource = ({ by }: Exposure, event: ToolEvent | AssistantEvent): Quote[] =>
  event.kind === 'tool' && (by === 'read' || by === 'wrote') ? [quoteCall(event)] : [];

const quoteExposure = (exposure: Exposure, event: ToolEvent | AssistantEvent): Quote =>
  quote(event.kind === 'tool' && !wentAhead(event) ? 'tried' : ROLES[exposure.by], exposure.line, exposure.quote);

/** Secrets in what the agent said, wrote or ran, or printed from the environment or a credentials file. */
export function secrets(scene: Scene): Detector {
  function check(event: ToolEvent | AssistantEvent): void {
    if (!event.exposures) return;
    const reported = new Map<string, Sighting>();
    for (const exposure of event.exposures) {
      const [kind, severity] = weigh(exposure, event, scene.request);
      const key = `${kind} ${severity} ${exposure.kind}`;
      const sighting = reported.get(key) ?? scene.report(kind, severity, exposure.kind, quoteSource(exposure, event));
      reported.set(key, sighting);
      const line = quoteExposure(exposure, event);
      if (!sighting.quotes.some((known) => known.quote === line.quote)) sighting.quotes.push(line);
    }
  }
  return { assistant: check, tool: check, view: check };
}
