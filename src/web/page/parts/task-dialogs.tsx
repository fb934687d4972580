import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DetailedTask } from '../../../inbox/task-detail.ts';
import { useView } from '../api.ts';
import { shortCommit } from '../format.ts';
import { perform } from '../perform.ts';
import { go, href, route } from '../route.ts';
import { Await } from './basics.tsx';
import { Dialog } from './dialog.tsx';

interface Props {
  task: DetailedTask;
  onClose(): void;
}

const Preview = ({ preview }: { preview: string }): VNode => <pre>{preview}</pre>;

function backToList(): void {
  if (route.value.view === 'tasks') go(href('tasks'), true);
}

export function AcceptDialog({ task: { id, branch, proof }, onClose }: Props): VNode {
  const target = { id: branch ?? id, commit: proof?.commit ?? '' };
  const view = useView('landing', target);
  const unmet = proof?.checkpoints?.filter(({ met }) => !met) ?? [];
  const limits = proof?.limitProposals ?? [];
  const approvals = [
    ...unmet.map(({ name, why }) => `Land it with the checkpoint ${name} unmet: ${why}`),
    ...limits.map(({ name, from, to, reason }) => `Loosen the standard ${name} from ${from} to ${to}: ${reason}`),
  ];
  const [ticked, setTicked] = useState<string[]>([]);
  const approved = { variances: unmet.map(({ name }) => name), limits: limits.map(({ token }) => token) };
  const run = (): Promise<void> =>
    perform('accept', { ...target, ...approved }, ({ trunk, commit }) => {
      backToList();
      return { text: `${id} has landed on ${trunk} as ${shortCommit(`${commit}`)}.` };
    });
  const ready = view.data !== undefined && approvals.every((approval) => ticked.includes(approval));
  return (
    <Dialog
      title={`Land ${id}?`}
      onClose={onClose}
      confirm={{ label: `Land ${shortCommit(target.commit)}`, busy: 'Landing…', ready, run }}
    >
      <Await view={view}>{Preview}</Await>
      {approvals.map((approval) => (
        <label key={approval} class="tick">
          <input
            type="checkbox"
            checked={ticked.includes(approval)}
            onChange={({ currentTarget: { checked } }) =>
              setTicked(checked ? [...ticked, approval] : ticked.filter((one) => one !== approval))
            }
          />
          {approval}
        </label>
      ))}
    </Dialog>
  );
}

export function GrantDialog({ task: { id, seen }, onClose }: Props): VNode {
  const view = useView('granting', { id });
  const run = (): Promise<void> =>
    perform('grant', { id, seen }, () => ({
      text: `${id} may now land without asking you.`,
      undone: { text: `The grant of ${id} is revoked.` },
    }));
  return (
    <Dialog
      title={`Grant ${id}?`}
      onClose={onClose}
      confirm={{ label: 'Grant', busy: 'Granting…', ready: view.data !== undefined, run }}
    >
      <Await view={view}>{({ preview }) => <p class="note">{preview}</p>}</Await>
    </Dialog>
  );
}

export function DropDialog({ task: { id, seen, branch }, onClose }: Props): VNode {
  const view = useView('dropping', { id });
  const [typed, setTyped] = useState('');
  const unlanded = view.data?.unlanded;
  const run = (): Promise<void> =>
    perform('drop', { id, seen, typed: unlanded ? typed.trim() : undefined }, ({ recovery }) => {
      backToList();
      const way = unlanded && recovery ? `reins start --name ${id} --from ${recovery}` : null;
      return { text: `Dropped ${id}.${way ? ' To get it back:' : ''}`, next: way };
    });
  const ready = unlanded === false || (unlanded === true && typed.trim() === branch);
  return (
    <Dialog
      title={`Drop ${id}?`}
      onClose={onClose}
      confirm={{ label: 'Drop', busy: 'Dropping…', ready, danger: true, run }}
    >
      <Await view={view}>{Preview}</Await>
      {unlanded && (
        <label class="field">
          <span>
            This work has not landed. To drop it, type its branch, <code>{branch}</code>
          </span>
          <input
            ref={(input) => void (typed || input?.focus())}
            type="text"
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
      )}
    </Dialog>
  );
}
