import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { MistakeDetail, MistakeSummary } from '../../../../inbox/mistakes.ts';
import { counted } from '../../../../inbox/wording.ts';
import { useView } from '../../api.ts';
import { clientName, inWords, moment, quoted } from '../../format.ts';
import { Await, Badge, Button, Callout, Facts, Section } from '../../parts/basics.tsx';
import { Conversation } from '../../parts/conversation.tsx';
import { Prose } from '../../parts/prose.tsx';
import { perform } from '../../perform.ts';
import { go, href, route as place, type Route, wholeOr } from '../../route.ts';

const TONES = { critical: 'bad', high: 'warn', medium: 'plain', low: 'plain' } as const;
const SOURCES = { transcript: null, agent: 'found by an agent', recall: 'recalled by an agent, with no quote' };

export const SeverityBadge = ({ severity }: Pick<MistakeSummary, 'severity'>): VNode => (
  <Badge tone={TONES[severity]}>{inWords(severity)}</Badge>
);

interface Props {
  summary: MistakeSummary & { seen: string };
  days: number;
  route: Route;
  /** The id of the one to show once this has gone. */
  next: string | undefined;
}

function Decide({
  summary: { id, seen, title },
  days,
  route,
  next,
  mistake,
}: Props & { mistake: MistakeDetail }): VNode {
  const { remedy, occurrence, occurrences } = mistake;
  const here = href('mistakes', id, route.options);
  const propose = (): Promise<void> =>
    perform('mistake-propose', { id, seen, days }, ({ waiting }) => {
      const [first] = waiting as string[];
      if (!first)
        return {
          text: `Nothing new was proposed for ${quoted(title)}: its lesson is decided already, or it has none. To write one:`,
          next: 'reins memory propose "…"',
        };
      go(href('review', first));
      return { text: `Proposed the lesson of ${quoted(title)}. Nothing changes until you accept it.` };
    });
  const dismiss = (): Promise<void> =>
    perform('mistake-dismiss', { id, seen, days }, () => {
      if (place.value.view === 'mistakes') go(href('mistakes', next, { ...route.options, at: undefined }), true);
      return { text: `Dismissed ${quoted(title)}.`, undone: { text: `${quoted(title)} is back.`, place: here } };
    });
  const line = occurrence?.evidence[0]?.line;
  const which = `${quoted(title)} of ${occurrence && moment(occurrence.time)}`;
  const dismissOne = (): Promise<void> =>
    perform('mistake-dismiss', { id, seen, days, at: `${occurrence?.session}:${line}` }, () => ({
      text: `Dismissed the occurrence of ${which}.`,
      undone: { text: `The occurrence of ${which} is back.`, place: here },
    }));
  return (
    <footer class="actions">
      {remedy && (
        <Button kind="primary" shortcut="o" onClick={propose}>
          Propose a {remedy}
        </Button>
      )}
      <span class="spacer" />
      {occurrences > 1 && line !== undefined && (
        <Button decides shortcut="x" onClick={dismissOne}>
          Dismiss this occurrence
        </Button>
      )}
      <Button decides shortcut="d" onClick={dismiss}>
        {occurrences > 1 ? 'Dismiss all' : 'Dismiss'}
      </Button>
    </footer>
  );
}

function Occurrence({
  mistake: { id, at, occurrences, occurrence },
  route,
}: {
  mistake: MistakeDetail;
  route: Route;
}): VNode | null {
  if (!occurrence) return null;
  const { session, time, evidence } = occurrence;
  const step = (by: number) => (): void =>
    go(href('mistakes', id, { ...route.options, at: `${((at + by + occurrences) % occurrences) + 1}` }), true);
  const outputs = evidence.filter(({ role }) => role === 'output');
  return (
    <Section
      title="In its conversation"
      aside={
        <span class="stepper">
          <Facts items={[moment(time), occurrences > 1 && `${at + 1} of ${occurrences}`]} />
          {occurrences > 1 && (
            <>
              <Button shortcut="p" onClick={step(-1)}>
                Newer
              </Button>
              <Button shortcut="n" onClick={step(1)}>
                Older
              </Button>
            </>
          )}
        </span>
      }
    >
      {outputs.length > 0 && (
        <figure class="output">
          <figcaption class="muted">What the agent got back</figcaption>
          <pre>{outputs.map(({ quote }) => quote).join('\n')}</pre>
        </figure>
      )}
      <Conversation key={`${session} ${evidence[0]?.line}`} session={session} evidence={evidence} />
    </Section>
  );
}

const Explanation = ({ mistake: { symptom, cause, proposal, rules, source } }: { mistake: MistakeDetail }): VNode => (
  <>
    <p class="lead">
      <Prose text={`${symptom} ${cause}`} /> {SOURCES[source] && <Badge>{SOURCES[source]}</Badge>}
    </p>
    <Callout tone="accent">
      <p>
        <b>What to do.</b> <Prose text={proposal} />
      </p>
    </Callout>
    {rules.length > 0 && (
      <Section title={rules.length === 1 ? 'The rule that it concerns' : 'The rules that it concerns'}>
        {rules.map((rule) => (
          <blockquote key={rule.id} dir="auto">
            <Prose text={rule.text} />{' '}
            <span class="muted">
              {rule.file}:{rule.line}
            </span>
          </blockquote>
        ))}
      </Section>
    )}
  </>
);

export function Detail(props: Props): VNode {
  const { summary, days, route } = props;
  const { id, seen, severity, category, title, count, clients } = summary;
  const view = useView('mistake', { id, seen, days, at: wholeOr(route.options.at, 1) - 1 });
  // The buttons that step through the occurrences stay, and keep the focus, while the next is fetched.
  const latest = useRef(view);
  if (view.data || view.failure) latest.current = view;
  return (
    <>
      <article>
        <header>
          <div class="top">
            <SeverityBadge severity={severity} />
            <Facts items={[inWords(category), counted(count, 'time'), clients.map(clientName).join(', ')]} />
          </div>
          <h2 dir="auto">
            <Prose text={title} />
          </h2>
        </header>
        <Await view={latest.current}>
          {(mistake) => (
            <>
              <Explanation mistake={mistake} />
              <Occurrence mistake={mistake} route={route} />
            </>
          )}
        </Await>
      </article>
      {latest.current.data && <Decide {...props} mistake={latest.current.data} />}
    </>
  );
}
