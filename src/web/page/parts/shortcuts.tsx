import type { VNode } from 'preact';
import { shortcuts } from '../settings.ts';
import { useSignal } from '../signal.ts';
import { Dialog } from './dialog.tsx';

const GROUPS: Record<string, [keys: string, meaning: string][]> = {
  Everywhere: [
    ['1 … 0', 'Go to a view'],
    ['j k', 'Next and previous in a list'],
    ['u', 'Undo the last thing done here'],
    ['.', 'Refresh'],
    ['?', 'Show these shortcuts'],
  ],
  Rules: [['o', 'Open its guard in Review']],
  Review: [
    ['a', 'Accept'],
    ['A', 'Accept all guards'],
    ['e', 'Edit, then accept'],
    ['r', 'Reject'],
    ['s', 'Skip'],
    ['g', 'Accept as global: for all projects'],
    ['p', 'Accept for this project only'],
    ['t', 'Accept as team: in the repository'],
  ],
  Mistakes: [
    ['/', 'Search'],
    ['n p', 'Older and newer occurrence'],
    ['o', 'Propose a guard or a note'],
    ['d', 'Dismiss it as no mistake'],
    ['x', 'Dismiss this occurrence'],
  ],
  Sessions: [['/', 'Search']],
  Tasks: [
    ['a', 'Accept'],
    ['g r', 'Grant and revoke'],
    ['d', 'Drop'],
  ],
};

export function Shortcuts({ onClose }: { onClose(): void }): VNode {
  const on = useSignal(shortcuts) === 'on';
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div class="shortcuts">
        {Object.entries(GROUPS).map(([title, entries]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {entries.map(([keys, meaning]) => (
                <div key={keys}>
                  <dt>{meaning}</dt>
                  <dd>{keys.split(' ').map((key) => (key === '…' ? key : <kbd key={key}>{key}</kbd>))}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <label class="tick">
        <input type="checkbox" checked={on} onChange={() => (shortcuts.value = on ? 'off' : 'on')} />
        Use single-key shortcuts
      </label>
    </Dialog>
  );
}
