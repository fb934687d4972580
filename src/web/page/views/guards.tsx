import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ListedGuard } from '../../../inbox/guards.ts';
import { counted, effectOf } from '../../../inbox/wording.ts';
import { useView } from '../api.ts';
import { capitalised, clientName, day, inWords, moment, quoted } from '../format.ts';
import {
  Await,
  Badge,
  Button,
  Callout,
  Command,
  Empty,
  Facts,
  Sheet,
  Table,
  Warnings,
  When,
} from '../parts/basics.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Backtest, Refusals } from '../parts/evidence.tsx';
import { FindProposals } from '../parts/proposal.tsx';
import { Prose } from '../parts/prose.tsx';
import { OriginLink, RuleTitle } from '../parts/rule.tsx';
import { Recurrence, SCOPES, VerdictBadge } from '../parts/score.tsx';
import { perform } from '../perform.ts';
import { href, type Route } from '../route.ts';

function Switch({ guard }: { guard: ListedGuard }): VNode {
  const { id, scope, state } = guard;
  // The dialog keeps the guard as it was when the person asked.
  const [asked, setAsked] = useState<string | null>(null);
  const name = `the guard ${quoted(guard.description)}`;
  const enable = (): Promise<void> =>
    perform('guard-enable', { id, seen: guard.seen }, () => ({
      text: `Enabled ${name}.`,
      undone: { text: `${capitalised(name)} is disabled again.` },
    }));
  const disable = (seen: string): Promise<void> =>
    perform('guard-disable', { id, seen }, () => ({
      text: `${capitalised(name)} is disabled.`,
      undone: { text: `${capitalised(name)} is enabled again.` },
    }));
  return (
    <>
      <Button decides={state !== 'active'} onClick={state === 'active' ? () => setAsked(guard.seen) : enable}>
        {state === 'active' ? 'Disable' : 'Enable'}
      </Button>
      {asked && (
        <Dialog
          title="Disable this guard?"
          onClose={() => setAsked(null)}
          confirm={{ label: 'Disable', busy: 'Disabling…', ready: true, danger: true, run: () => disable(asked) }}
        >
          <p>
            <RuleTitle {...guard} />
          </p>
          <p class="muted">
            It will stop nothing. {guard.told && 'Agents are still told its reason when a session starts. '}
            {scope === 'shared' && 'This changes a file of the team.'}
          </p>
        </Dialog>
      )}
    </>
  );
}

function GuardCard({ guard, linked }: { guard: ListedGuard; linked: boolean }): VNode {
  const { id, rule, reason, scope, state, blocks, recent, score, origin, backtest } = guard;
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (linked) card.current?.scrollIntoView({ block: 'nearest' });
  }, [linked]);
  return (
    <section class="card padded entry" ref={card} aria-current={linked || undefined}>
      <div class="top">
        <Badge tone={state === 'active' ? 'accent' : 'warn'}>{inWords(state)}</Badge>
        {score && <VerdictBadge verdict={score.verdict} />}
        <Facts
          items={[
            SCOPES[scope],
            origin && <OriginLink key="origin" origin={origin} />,
            score?.acceptedAt && `accepted ${day(score.acceptedAt)}`,
            id,
          ]}
        />
        {state !== 'overridden' && <Switch guard={guard} />}
      </div>
      <h2>
        <RuleTitle {...guard} />
      </h2>
      <p dir="auto">
        <Prose text={reason} />
      </p>
      {score && <Recurrence score={score} />}
      {score && backtest && <Refusals backtest={backtest} />}
      {recent[0] ? (
        <details class="as-table">
          <summary>
            {capitalised(effectOf(rule))} {counted(blocks, 'attempt')}, most recently <When time={recent[0].time} />
          </summary>
          <Table
            caption={`The latest blocks of ${id}`}
            headings={['When', 'Client', 'Session']}
            words={[1, 2]}
            rows={recent.map(({ time, client, session }) => [
              moment(time),
              clientName(client),
              <code key="id">{session}</code>,
            ])}
          />
        </details>
      ) : (
        score?.verdict !== 'INSUFFICIENT_DATA' && <p class="muted">It has {effectOf(rule)} nothing yet.</p>
      )}
      {backtest && backtest.matches > 0 && (
        <details class="as-table">
          <summary>
            When it was proposed, it would have {effectOf(rule)} {counted(backtest.matches, 'attempt')}
          </summary>
          <Backtest backtest={backtest} rule={rule} />
        </details>
      )}
    </section>
  );
}

export const Guards = ({ route }: { route: Route }): VNode => (
  <Sheet title="Guards" lead="Rules that stop an agent, warn it or ask you, and tell it why.">
    <Await view={useView('guards', {})}>
      {({ guards, troubles, warnings }) => (
        <>
          {troubles.map(({ severity, file, problem, fix, command }) => (
            <Callout key={`${file} ${problem}`} tone={severity === 'error' ? 'bad' : 'warn'}>
              <p>
                <b>{problem}</b> {fix !== `Run "${command}".` && fix}
              </p>
              {file && <p class="muted">{file}</p>}
              <Command text={command} />
            </Callout>
          ))}
          {guards.map((guard) => (
            <GuardCard key={guard.path} guard={guard} linked={guard.id === route.id} />
          ))}
          {!guards.length && (
            <Empty icon="guards" title="No guards yet">
              <p>
                <a href={href('rules')}>A written rule</a>, or a correction such as “use pnpm, not npm”, can become a
                guard. Each is tried on your own history before you accept it.
              </p>
              <FindProposals />
              <p>Or write one:</p>
              <Command text={'reins guard propose --deny-command "npm install" --reason "Use pnpm."'} />
            </Empty>
          )}
          <Warnings list={warnings} />
        </>
      )}
    </Await>
  </Sheet>
);
