import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Reviewed } from '../../../inbox/proposals.ts';
import { counted, support } from '../../../inbox/wording.ts';
import type { Actions } from '../../actions.ts';
import { type Envelope, perform, useView, working } from '../api.ts';
import { inWords, moment } from '../format.ts';
import { useKeys } from '../keys.ts';
import { AcceptGuards } from '../parts/accept-guards.tsx';
import { Await, Badge, Button, Empty, Facts, Section, Tabs, Warnings } from '../parts/basics.tsx';
import { Backtest, Quotes } from '../parts/evidence.tsx';
import { Prose } from '../parts/prose.tsx';
import { OriginLink, originText, RuleTitle } from '../parts/rule.tsx';
import { focusDetail, Row, Split } from '../parts/split.tsx';
import { go, href, route as place, type Route } from '../route.ts';
import { useSignal } from '../signal.ts';

const SHELVES = { pending: 'Waiting', accepted: 'Accepted', rejected: 'Rejected' };
type Shelf = keyof typeof SHELVES;

/** The decisions made on this page, for `u` to take back in turn. */
const decided: string[] = [];

function undo(id: string): Promise<void> {
  // One that cannot be undone must not stand in the way of those before it.
  if (!working.value && decided.includes(id)) decided.splice(decided.lastIndexOf(id), 1);
  return perform('review-undo', { id }, () => {
    go(href('review', id), true);
    return { text: 'Undone. The proposal waits again.' };
  });
}

/** The rest of the queue is on show, but what puts a note into force is not. */
const stepOutside = ({ next }: Envelope): string | null =>
  next && /^reins (?:refresh|setup)/.test(next.command) ? next.command : null;

const acceptGuards = (ids: string[]): Promise<void> =>
  perform('review-accept-list', { ids }, (result) => {
    decided.push(...ids);
    if (place.value.view === 'review') go(href('review'), true);
    return { text: `Accepted ${counted(ids.length, 'guard')}.`, next: stepOutside(result) };
  });

export const KindBadge = ({ kind }: Pick<Reviewed, 'kind'>): VNode => (
  <Badge tone={kind === 'guard' ? 'accent' : 'plain'}>{inWords(kind)}</Badge>
);

export function FindProposals(): VNode {
  const find = (): Promise<void> =>
    perform('dream', {}, ({ proposals, guards }) => {
      const found = [proposals, guards].flat().length;
      go(href('review'));
      return { text: found ? `Found ${counted(found, 'new proposal')}.` : 'History has nothing new to propose.' };
    });
  return (
    <Button kind="primary" onClick={find}>
      {useSignal(working) === 'dream' ? 'Reading history…' : 'Look for proposals'}
    </Button>
  );
}

function scopeOf({ project, shared, decision }: Reviewed): string {
  if (shared) return 'For the team';
  const owner = decision?.note ? decision.note.project : project;
  return owner === null ? 'For all your projects' : 'For this project';
}

function nounOf({ rule, action }: Reviewed): string {
  if (rule) return 'guard';
  return action === 'expire' ? 'expiry' : 'note';
}

interface WordingProps {
  label: string;
  initial: string;
  submit: string;
  onSubmit(text: string): void;
  onCancel(): void;
}

function Wording({ label, initial, submit, onSubmit, onCancel }: WordingProps): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(initial.length, initial.length);
  }, [initial]);
  const send = (): void => onSubmit(field.current?.value.trim() ?? '');
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === 'Escape') onCancel();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    send();
  }
  return (
    <div class="wording">
      <label>
        {label}
        <textarea ref={field} rows={initial ? 3 : 1} maxLength={8000} defaultValue={initial} onKeyDown={onKeyDown} />
      </label>
      <Button kind="primary" onClick={send}>
        {submit}
      </Button>
      <Button onClick={onCancel}>Cancel</Button>
      <span class="muted">Enter confirms, Shift+Enter starts a line, Esc cancels</span>
    </div>
  );
}

interface Place {
  proposal: Reviewed;
  /** The ids of the others in its list, from the next one round to the one before. */
  following: string[];
}

function Decide({ proposal, following }: Place): VNode {
  const { id, body, rule, action, scopes } = proposal;
  const [mode, setMode] = useState<'edit' | 'reject' | null>(null);
  const moveOn = (text: string, gone: unknown[] = []) => {
    decided.push(id);
    if (place.value.view === 'review')
      go(
        href(
          'review',
          following.find((other) => !gone.includes(other)),
        ),
        true,
      );
    return { text, undo: () => undo(id) };
  };
  const accept = (how: Omit<Actions['review-accept'], 'id'> = {}): Promise<void> =>
    perform('review-accept', { id, ...how }, (result) => ({
      ...moveOn(`Accepted the ${nounOf(proposal)}.`),
      next: stepOutside(result),
    }));
  const reject = (reason: string): Promise<void> =>
    perform('review-reject', { id, reason: reason || undefined }, ({ withdrawn }) =>
      Array.isArray(withdrawn) && withdrawn.length
        ? moveOn('Rejected, along with its guard. Neither will be proposed again.', withdrawn)
        : moveOn('Rejected. It will not be proposed again.'),
    );

  const cancel = (): void => {
    setMode(null);
    focusDetail();
  };
  if (mode === 'reject')
    return (
      <Wording label="Why? You may leave this empty." initial="" submit="Reject" onSubmit={reject} onCancel={cancel} />
    );
  if (mode === 'edit')
    return (
      <Wording
        label={rule ? 'The reason that the agent is given' : 'The note, in your own words'}
        initial={body}
        submit="Accept"
        onSubmit={(text) => text && accept(text === body ? {} : { body: text })}
        onCancel={cancel}
      />
    );
  return (
    <>
      <Button kind="primary" shortcut="a" onClick={() => accept()}>
        Accept
      </Button>
      {action !== 'expire' && (
        <Button shortcut="e" onClick={() => setMode('edit')}>
          Edit
        </Button>
      )}
      <Button shortcut="r" onClick={() => setMode('reject')}>
        Reject
      </Button>
      {following[0] && (
        <Button shortcut="s" onClick={() => go(href('review', following[0]), true)}>
          Skip
        </Button>
      )}
      <span class="spacer" />
      {scopes.length > 0 && (
        <fieldset class="scopes" aria-label="Accept as">
          <span aria-hidden="true">Accept as</span>
          {scopes.map((scope) => (
            <Button key={scope} kind="quiet" shortcut={scope[0]} onClick={() => accept({ scope })}>
              {inWords(scope)}
            </Button>
          ))}
        </fieldset>
      )}
    </>
  );
}

function Heading({ proposal }: Pick<Place, 'proposal'>): VNode {
  const { id, kind, rule, body, why, action, source, description, origin } = proposal;
  const from = source === 'manual' ? 'proposed by hand' : `from ${source}`;
  return (
    <header>
      <div class="top">
        <KindBadge kind={kind} />
        <Facts items={[scopeOf(proposal), origin ? <OriginLink key="origin" origin={origin} /> : from, id]} />
      </div>
      <h2 dir="auto" class={(description ?? body).length < 140 ? '' : 'long'}>
        {rule ? (
          <RuleTitle rule={rule} description={description} />
        ) : (
          <Prose text={action === 'expire' ? `Retire: ${body}` : body} />
        )}
      </h2>
      {rule && (
        <p class="lead">
          The agent is told:{' '}
          <q dir="auto">
            <Prose text={body} />
          </q>
        </p>
      )}
      {why && <p class="lead">{why}</p>}
    </header>
  );
}

function Detail({ proposal, following }: Place): VNode {
  const { id, status, rule, replaces, backtest, decision, prevalence } = proposal;
  return (
    <>
      <article>
        <Heading proposal={proposal} />
        {replaces && (
          <Section title="Replaces">
            <blockquote dir="auto">
              <Prose text={replaces.body} />
            </blockquote>
          </Section>
        )}
        {backtest && <Backtest backtest={backtest} rule={rule} />}
        {proposal.quotes > 0 && (
          <Section
            title={rule ? 'Why it was proposed' : 'Evidence'}
            aside={prevalence.k > 0 && `in ${prevalence.k} of ${counted(prevalence.n, 'session')}`}
          >
            <Quotes items={proposal.evidence} total={proposal.quotes} />
          </Section>
        )}
      </article>
      <footer class="actions">
        {decision ? (
          <>
            <Button onClick={() => undo(id)}>Undo</Button>
            <Facts
              items={[
                `${inWords(status)} ${moment(decision.at)}`,
                decision.relayedBy && `relayed by ${decision.relayedBy}`,
                decision.reason,
              ]}
            />
          </>
        ) : (
          <Decide proposal={proposal} following={following} />
        )}
      </footer>
    </>
  );
}

function Queue({ route, proposals, warnings }: { route: Route; proposals: Reviewed[]; warnings: string[] }): VNode {
  const asked = route.options.status ?? proposals.find(({ id }) => id === route.id)?.status ?? '';
  const shelf: Shelf = Object.hasOwn(SHELVES, asked) ? (asked as Shelf) : 'pending';
  const on = (status: string): Reviewed[] => proposals.filter((proposal) => proposal.status === status);
  const decidedAt = ({ decision }: Reviewed): number => Date.parse(decision?.at ?? '');
  const items = shelf === 'pending' ? on(shelf) : on(shelf).sort((a, b) => decidedAt(b) - decidedAt(a));
  const ids = items.map(({ id }) => id);
  const following = ({ id }: Reviewed): string[] => [
    ...ids.slice(ids.indexOf(id) + 1),
    ...ids.slice(0, ids.indexOf(id)),
  ];
  const isPaired = ({ id, pairedWith }: Reviewed): boolean =>
    pairedWith !== undefined && ids[ids.indexOf(id) - 1] === pairedWith;
  const shown = items.find(({ id }) => id === route.id) ?? items[0];
  const undoable = shelf === 'pending' ? decided.at(-1) : shown?.id;
  useKeys({ u: undoable !== undefined && (() => undo(undoable)) });
  const [listing, setListing] = useState(false);
  const guards = on('pending').filter(({ kind }) => kind === 'guard');
  const tabs = Object.entries(SHELVES).map(([status, label]) => ({
    label,
    target: href('review', null, { status: status === 'pending' ? undefined : status }),
    current: status === shelf,
    count: on(status).length,
  }));
  return (
    <Split
      title="Review"
      route={route}
      controls={
        <>
          <Tabs label="Proposals" choices={tabs} />
          {shelf === 'pending' && guards.length > 1 && (
            <Button shortcut="A" onClick={() => setListing(true)}>
              Accept all {guards.length} guards…
            </Button>
          )}
          {listing && <AcceptGuards guards={guards} onAccept={acceptGuards} onClose={() => setListing(false)} />}
          <Warnings list={warnings} />
        </>
      }
      items={items}
      idOf={({ id }) => id}
      row={(proposal) => (
        <Row
          top={[<KindBadge key="kind" kind={proposal.kind} />, support(proposal)]}
          title={
            proposal.rule ? (
              <RuleTitle rule={proposal.rule} description={proposal.description} />
            ) : (
              <Prose text={proposal.body.slice(0, 300)} />
            )
          }
          facts={
            <Facts
              items={[
                isPaired(proposal) ? 'Enforces the preference above' : proposal.origin && originText(proposal.origin),
              ]}
            />
          }
        />
      )}
      detail={(proposal) => <Detail proposal={proposal} following={following(proposal)} />}
      empty={
        shelf === 'pending' ? (
          <Empty icon="review" title="No proposals waiting">
            <p>
              reins proposes notes and guards from your written rules, from what you told your agents, and from what
              keeps failing. Nothing changes until you accept.
            </p>
            <FindProposals />
          </Empty>
        ) : (
          <Empty icon="review" title={`Nothing ${shelf} yet`}>
            <p>Your decisions are listed here, and each can be undone.</p>
          </Empty>
        )
      }
    />
  );
}

export const Review = ({ route }: { route: Route }): VNode => (
  <Await view={useView('proposals', {})}>{(data) => <Queue route={route} {...data} />}</Await>
);
