import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Reviewed } from '../../../../inbox/proposals.ts';
import { counted, support } from '../../../../inbox/wording.ts';
import { useView } from '../../api.ts';
import { AcceptGuards } from '../../parts/accept-guards.tsx';
import { Await, Button, Empty, Facts, Tabs, Warnings } from '../../parts/basics.tsx';
import { FindProposals, KindBadge } from '../../parts/proposal.tsx';
import { Prose, Said } from '../../parts/prose.tsx';
import { originText, RuleTitle } from '../../parts/rule.tsx';
import { Row, Split } from '../../parts/split.tsx';
import { perform } from '../../perform.ts';
import { go, href, route as place, type Route } from '../../route.ts';
import { nameOf } from './decide.tsx';
import { Detail, FateBadge } from './detail.tsx';

const SHELVES = { pending: 'Waiting', accepted: 'Accepted', rejected: 'Rejected' };
type Shelf = keyof typeof SHELVES;

function acceptGuards(guards: Reviewed[]): Promise<void> {
  const input = { ids: guards.map(({ id }) => id), seen: guards.map(({ seen }) => seen).join(' ') };
  const [only] = guards.length === 1 ? guards : [];
  const named = only ? `the ${nameOf(only)}` : counted(guards.length, 'guard');
  return perform('review-accept-list', input, () => {
    if (place.value.view === 'review') go(href('review'), true);
    return { text: `Accepted ${named}.`, undone: { text: `Waiting again: ${named}.`, place: href('review') } };
  });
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
      route={{ ...route, options: { status: shelf === 'pending' ? undefined : shelf } }}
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
          top={[
            <KindBadge key="kind" kind={proposal.kind} />,
            <FateBadge key="fate" proposal={proposal} />,
            support(proposal),
          ]}
          title={
            proposal.rule ? (
              <RuleTitle rule={proposal.rule} description={proposal.description} />
            ) : (
              <Prose text={`${proposal.action === 'expire' ? 'Retire: ' : ''}${proposal.body.slice(0, 600)}`} />
            )
          }
          facts={
            <>
              <Said words={proposal.said} />
              <Facts
                items={[
                  isPaired(proposal) ? 'Enforces the preference above' : proposal.origin && originText(proposal.origin),
                ]}
              />
            </>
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
