import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Reviewed } from '../../../inbox/proposals.ts';
import { counted, support } from '../../../inbox/wording.ts';
import { Facts } from './basics.tsx';
import { Dialog } from './dialog.tsx';
import { Said } from './prose.tsx';
import { originText, RuleTitle } from './rule.tsx';

interface Props {
  guards: Reviewed[];
  onAccept(guards: Reviewed[]): Promise<void>;
  onClose(): void;
}

/** Asks about a whole list of guards. Only those that it shows, and that stay ticked, are accepted. */
export function AcceptGuards({ guards, onAccept, onClose }: Props): VNode {
  // A guard that is proposed while the person reads must not slip into the list.
  const [shown] = useState(guards);
  const [ticked, setTicked] = useState(shown.map(({ id }) => id));
  const toggle = (id: string): void =>
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]);
  const label = `Accept ${counted(ticked.length, 'guard')}`;
  return (
    <Dialog
      title="Accept these guards?"
      onClose={onClose}
      confirm={{
        label,
        busy: 'Accepting…',
        ready: ticked.length > 0,
        run: () => onAccept(shown.filter(({ id }) => ticked.includes(id))),
      }}
    >
      <p class="muted">Those that you untick keep waiting. You can undo each one afterwards.</p>
      <ul class="ticks">
        {shown.map((guard) => {
          const { id, rule, description, origin, backtest, project, replaces } = guard;
          const facts = [
            origin && originText(origin),
            support(guard),
            backtest?.wanted && `you asked for or approved ${backtest.wanted}`,
            project === null && 'for all your projects',
            replaces && 'replaces an earlier guard',
          ];
          return (
            <li key={id}>
              <label class="tick">
                <input type="checkbox" checked={ticked.includes(id)} onChange={() => toggle(id)} />
                <span class="what">
                  <span class="text">{rule && <RuleTitle rule={rule} description={description} />}</span>
                  <Said words={guard.said} />
                  <span class="muted">
                    <Facts items={facts} />
                  </span>
                </span>
              </label>
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}
