import type { VNode } from 'preact';
import type { ListedRule } from '../../../inbox/rules.ts';
import { latest } from '../api.ts';
import { quoted } from '../format.ts';
import { perform, working } from '../perform.ts';
import { go, href, route } from '../route.ts';
import { useSignal } from '../signal.ts';
import { Badge, Button, type Tone } from './basics.tsx';
import { RuleTitle } from './rule.tsx';

type Check = ListedRule['checks'][number];

/** Those that leave the person most to do come first. */
const STATES: Record<Check['state'], { tone: Tone; label: string; action: string }> = {
  proposed: { tone: 'accent', label: 'Waiting in review', action: 'Review the guard' },
  new: { tone: 'plain', label: 'Not proposed', action: 'Propose the guard' },
  disabled: { tone: 'warn', label: 'Disabled', action: 'See the guard' },
  rejected: { tone: 'plain', label: 'Rejected', action: 'See the decision' },
  enforced: { tone: 'good', label: 'Enforced', action: 'See the guard' },
};

/** The check that speaks for its rule, which is enforced only when all of them are. */
const foremost = ({ checks }: ListedRule): Check | undefined =>
  Object.keys(STATES).flatMap((state) => checks.filter((check) => check.state === state))[0];

export function StandingBadge({ rule }: { rule: ListedRule }): VNode {
  const check = foremost(rule);
  return check ? <Badge tone={STATES[check.state].tone}>{STATES[check.state].label}</Badge> : <Badge>No check</Badge>;
}

/** Only a dream stages the guards of written rules. This then opens the one that was asked for. */
function propose({ places }: ListedRule, { description }: Check): Promise<void> {
  return perform('dream', {}, () => {
    const checks = latest('rules', {})?.rules.find((rule) => rule.places[0] === places[0])?.checks ?? [];
    const waiting = checks.filter(({ state }) => state === 'proposed');
    // A guard that the person often wanted broken is proposed as one that asks, and so in other words.
    const staged = waiting.find((check) => check.description === description) ?? waiting[0];
    if (!staged) return { text: 'No guard was proposed for this rule.', next: 'reins guard propose --help' };
    if (route.value.view === 'rules') go(href('review', staged.id));
    return {
      text: `Proposed ${quoted(staged.description)}, with all else that history suggests. Nothing is enforced until you accept it.`,
    };
  });
}

/** A written rule's checks, each with the next step towards enforcing it. */
export function Checks({ rule }: { rule: ListedRule }): VNode {
  const dreaming = useSignal(working) === 'dream';
  return (
    <ul class="checks">
      {rule.checks.map((check, at) => {
        const { state, id } = check;
        const isOpen = state === 'new' || state === 'proposed';
        const isNext = isOpen && check === foremost(rule);
        const view = state === 'enforced' || state === 'disabled' ? 'guards' : 'review';
        return (
          <li key={at}>
            <span class="text">
              <RuleTitle {...check} />
            </span>
            {rule.checks.length > 1 && <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>}
            <Button
              kind={isNext ? 'primary' : undefined}
              shortcut={isNext ? 'o' : undefined}
              onClick={() => (state === 'new' ? propose(rule, check) : go(href(view, id)))}
            >
              {dreaming && state === 'new' ? 'Reading history…' : STATES[state].action}
            </Button>
          </li>
        );
      })}
    </ul>
  );
}
