import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DetailedTask as Task } from '../../../inbox/task-detail.ts';
import type { DeskTask } from '../../../inbox/tasks.ts';
import { counted, type Offer, offersOn, taskStanding } from '../../../inbox/wording.ts';
import { refresh, useView } from '../api.ts';
import { capitalised, inWords, shortCommit } from '../format.ts';
import {
  Await,
  Badge,
  Button,
  Callout,
  Command,
  Empty,
  Facts,
  Section,
  type Tone,
  Warnings,
} from '../parts/basics.tsx';
import { ChangeView } from '../parts/change.tsx';
import { ProofView } from '../parts/proof.tsx';
import { Row, Split } from '../parts/split.tsx';
import { AcceptDialog, DropDialog, GrantDialog } from '../parts/task-dialogs.tsx';
import { perform } from '../perform.ts';
import type { Route } from '../route.ts';

const TONES: Partial<Record<DeskTask['state'], Tone>> = {
  proved: 'good',
  landing: 'warn',
  failed: 'bad',
  missing: 'bad',
  unfinished: 'warn',
};

const BUSY = { landing: 'being landed', other: 'another reins command is at work on it' };

const standingOf = (task: Task): string => (task.busy ? BUSY[task.busy] : taskStanding(task));

export function StateBadge({
  task: { state, blocked, busy },
}: {
  task: DeskTask & Partial<Pick<Task, 'busy'>>;
}): VNode {
  if (busy) return <Badge tone="accent">{busy === 'landing' ? 'Landing…' : 'Busy'}</Badge>;
  return blocked ? <Badge tone="bad">Blocked</Badge> : <Badge tone={TONES[state]}>{inWords(state)}</Badge>;
}

const Trouble = ({ title, names, detail }: NonNullable<Task['trouble']>): VNode => (
  <Section title={title}>
    <ul class="remarks">
      {names.map((name) => (
        <li key={name}>
          <code>{name}</code>
        </li>
      ))}
    </ul>
    {detail && <pre>{detail}</pre>}
  </Section>
);

function Actions({ task }: { task: Task }): VNode {
  const { id, seen, state, grant } = task;
  // A dialog keeps the task as it was when the person asked, whatever the agent commits meanwhile.
  const [asked, setAsked] = useState<{ offer: Offer; task: Task } | null>(null);
  const offers = task.busy ? offersOn(task).filter((offer) => offer === 'revoke') : offersOn(task);
  const ask = (offer: Offer) => (): void => setAsked({ offer, task });
  function close(): void {
    setAsked(null);
    // The dialog may have been refused because the task has moved on.
    void refresh();
  }
  const finish = (): Promise<void> =>
    perform('accept-finish', { id, seen }, () => ({ text: `The landing of ${id} is finished.` }));
  const revoke = (): Promise<void> =>
    perform('revoke', { id, seen: grant?.time ?? '' }, () => ({ text: `The grant of ${id} is revoked.` }));
  const Asking = asked && { accept: AcceptDialog, grant: GrantDialog, drop: DropDialog, revoke: null }[asked.offer];
  return (
    <footer class="actions">
      {offers.includes('accept') && (
        <Button
          decides={state === 'landing'}
          kind="primary"
          shortcut="a"
          onClick={state === 'landing' ? finish : ask('accept')}
        >
          {state === 'landing' ? 'Finish the landing' : 'Accept'}
        </Button>
      )}
      {offers.includes('grant') && (
        <Button shortcut="g" onClick={ask('grant')}>
          Grant
        </Button>
      )}
      {offers.includes('revoke') && (
        <Button decides shortcut="r" onClick={revoke}>
          Revoke the grant
        </Button>
      )}
      <span class="spacer" />
      {offers.includes('drop') && (
        <Button kind="danger" shortcut="d" onClick={ask('drop')}>
          Drop
        </Button>
      )}
      {Asking && <Asking task={asked.task} onClose={close} />}
    </footer>
  );
}

function Detail({ task }: { task: Task }): VNode {
  const { title, brief, branch, commit, ahead, behind, proof, remarks, needsPerson, waiting, next } = task;
  return (
    <>
      <article>
        <header>
          <div class="top">
            <StateBadge task={task} />
            <Facts items={[branch, commit && shortCommit(commit), `${ahead} ahead, ${behind} behind`]} />
          </div>
          <h2 dir="auto">{title}</h2>
          <p class="lead">
            {capitalised(standingOf(task))}. {brief}
          </p>
          {!waiting && next && <Command text={next} />}
        </header>
        {needsPerson.length > 0 && (
          <Callout tone="warn">
            <p>
              <b>Only you can land this.</b>
            </p>
            {needsPerson.map((need) => (
              <p key={need}>{need}</p>
            ))}
          </Callout>
        )}
        {task.trouble && <Trouble {...task.trouble} />}
        {proof && <ProofView proof={proof} remarks={remarks} />}
        {commit && ahead > 0 && <ChangeView commit={commit} ahead={ahead} />}
      </article>
      <Actions task={task} />
    </>
  );
}

export const Tasks = ({ route }: { route: Route }): VNode => (
  <Await view={useView('tasks', {})}>
    {({ tasks, warnings }) => (
      <Split
        title="Tasks"
        route={route}
        controls={<Warnings list={warnings} />}
        items={tasks}
        idOf={({ id }) => id}
        row={(task) => (
          <Row
            top={[<StateBadge key="state" task={task} />, task.id]}
            title={task.title}
            facts={<Facts items={[standingOf(task), task.ahead > 0 && counted(task.ahead, 'commit')]} />}
          />
        )}
        detail={(task) => <Detail task={task} />}
        empty={
          <Empty icon="tasks" title="No tasks">
            <p>
              A task gives an agent a worktree of its own. Once its checks pass, it waits here with its Proof and
              receipt for you to land it.
            </p>
            <Command text="reins start --name fix-login" />
          </Empty>
        }
      />
    )}
  </Await>
);
