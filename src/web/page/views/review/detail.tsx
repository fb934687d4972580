import type { VNode } from 'preact';
import type { Reviewed } from '../../../../inbox/proposals.ts';
import { counted } from '../../../../inbox/wording.ts';
import { inWords, moment, quoted } from '../../format.ts';
import { Badge, Button, Facts, Section } from '../../parts/basics.tsx';
import { Backtest, Quotes } from '../../parts/evidence.tsx';
import { KindBadge } from '../../parts/proposal.tsx';
import { Prose } from '../../parts/prose.tsx';
import { OriginLink, RuleTitle } from '../../parts/rule.tsx';
import { perform } from '../../perform.ts';
import { go, href } from '../../route.ts';
import { Decide, nameOf, type Place } from './decide.tsx';

export const FateBadge = ({ proposal: { fate } }: Pick<Place, 'proposal'>): VNode | null =>
  fate ? <Badge tone="warn">{inWords(fate)}</Badge> : null;

function scopeOf({ project, shared, decision }: Reviewed): string {
  if (shared) return 'For the team';
  const owner = decision?.note ? decision.note.project : project;
  return owner === null ? 'For all your projects' : 'For this project';
}

function Heading({ proposal }: Pick<Place, 'proposal'>): VNode {
  const { id, kind, rule, body, why, action, source, description, origin } = proposal;
  const from = source === 'manual' ? 'proposed by hand' : `from ${source}`;
  return (
    <header>
      <div class="top">
        <KindBadge kind={kind} />
        <FateBadge proposal={proposal} />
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
          When it acts, the agent is told:{' '}
          <q dir="auto">
            <Prose text={body} />
          </q>
        </p>
      )}
      {why && <p class="lead">{why}</p>}
    </header>
  );
}

function Decided({ proposal }: Pick<Place, 'proposal'>): VNode {
  const { id, seen, status, decision, action, source, body, fate, expiry } = proposal;
  const restored = `The note ${quoted(body)} is back.`;
  const undo = (): Promise<void> =>
    perform('review-undo', { id, seen }, () => {
      const waits = !(action === 'expire' && source === 'manual' && status === 'accepted');
      go(waits ? href('review', id) : href('review', null, { status }), true);
      return { text: `Undone. ${waits ? `The ${nameOf(proposal)} waits again.` : restored}` };
    });
  return (
    <>
      <Button
        decides
        onClick={expiry ? () => perform('review-undo', expiry, () => ({ text: `Undone. ${restored}` })) : undo}
      >
        {expiry ? 'Undo the expiry' : 'Undo'}
      </Button>
      <Facts
        items={[
          decision && `${inWords(status)} ${moment(decision.at)}`,
          fate && `${fate} since`,
          decision?.relayedBy && `relayed by ${decision.relayedBy}`,
          decision?.reason,
        ]}
      />
    </>
  );
}

export function Detail({ proposal, following }: Place): VNode {
  const { rule, replaces, backtest, decision, prevalence } = proposal;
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
        {decision ? <Decided proposal={proposal} /> : <Decide proposal={proposal} following={following} />}
      </footer>
    </>
  );
}
