import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DeskTask } from '../../../inbox/tasks.ts';
import { counted, type Offer, offersOn, taskStanding } from '../../../inbox/wording.ts';
import type { ViewData } from '../../views.ts';
import { perform, useView } from '../api.ts';
import { inWords, shortCommit } from '../format.ts';
import { Await, Badge, Button, Callout, Command, Empty, Facts, type Tone, Warnings } from '../parts/basics.tsx';
import { ChangeView, ProofView } from '../parts/proof.tsx';
import { Row, Split } from '../parts/split.tsx';
import { AcceptDialog, DropDialog, GrantDialog } from '../parts/task-dialogs.tsx';
import type { Route } from '../route.ts';

type Task = ViewData['tasks']['tasks'][number];

const TONES: Partial<Record<DeskTask['state'], Tone>> = {
  proved: 'good',
  landing: 'warn',
  failed: 'bad',
  missing: 'bad',
  unfinished: 'warn',
};

export const StateBadge = ({ task: { state, blocked } }: { task: DeskTask }): VNode =>
  blocked ? <Badge tone="bad">Blocked</Badge> : <Badge tone={TONES[state]}>{inWords(state)}</Badge>;

function Actions({ task }: { task: Task }): VNode {
  const { id, state } = task;
  // A dialog keeps the task as it was when the person asked, whatever the agent commits meanwhile.
  const [asked, setAsked] = useState<{ offer: Offer; task: Task } | null>(null);
  const offers = offersOn(task);
  const ask = (offer: Offer) => (): void => setAsked({ offer, task });
  const finish = (): Promise<void> =>
    perform('accept-finish', { id }, () => ({ text: `The landing of ${id} is finished.` }));
  const revoke = (): Promise<void> => perform('revoke', { id }, () => ({ text: `The grant of ${id} is revoked.` }));
  const Asking = asked && { accept: AcceptDialog, grant: GrantDialog, drop: DropDialog, revoke: null }[asked.offer];
  return (
    <footer class="actions">
      {offers.includes('accept') && (
        <Button kind="primary" shortcut="a" onClick={state === 'landing' ? finish : ask('accept')}>
          {state === 'landing' ? 'Finish the landing' : 'Accept'}
        </Button>
      )}
      {offers.includes('grant') && (
        <Button shortcut="g" onClick={ask('grant')}>
          Grant
        </Button>
      )}
      {offers.includes('revoke') && (
        <Button shortcut="r" onClick={revoke}>
          Revoke the grant
        </Button>
      )}
      <span class="spacer" />
      {offers.includes('drop') && (
        <Button kind="danger" shortcut="d" onClick={ask('drop')}>
          Drop
        </Button>
      )}
      {Asking && <Asking task={asked.task} onClose={() => setAsked(null)} />}
    </footer>
  );
}

function Detail({ task }: { task: Task }): VNode {
  const { title, brief, branch, commit, ahead, behind, proof, remarks, needsPerson, waiting, next } = task;
  const standing = taskStanding(task);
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
            {standing.charAt(0).toUpperCase() + standing.slice(1)}. {brief}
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
            facts={<Facts items={[taskStanding(task), task.ahead > 0 && counted(task.ahead, 'commit')]} />}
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
