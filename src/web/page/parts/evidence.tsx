import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted, effectOf } from '../../../inbox/wording.ts';
import type { Evidence, Proposal } from '../../../notes/proposals.ts';
import type { Rule } from '../../../rules/rule.ts';
import { day, moment } from '../format.ts';
import { Badge, Callout, Figures, Section, type Tone } from './basics.tsx';
import { Conversation } from './conversation.tsx';

type Quoted = Omit<Evidence, 'project'>;
type Tried = NonNullable<Proposal['backtest']>;
type Stance = Tried['examples'][number]['stance'];

const FIRST = 4;

const STANCES: Record<Stance, [Tone, string]> = {
  asked: ['warn', 'You asked for it'],
  approved: ['warn', 'You approved it'],
  refused: ['good', 'Refused'],
  unasked: ['plain', 'Unasked'],
};

/** A quote, which opens into its conversation. */
function Quote({ item, children }: { item: Quoted; children: ComponentChildren }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {children}
        {item.time > 0 && <time title={moment(item.time)}>{day(item.time)}</time>}
      </summary>
      {open && item.line > 0 && <Conversation session={item.session} evidence={[item]} />}
      {open && !item.line && (
        <p class="finding muted">It was caught as you said it. The next dream finds its conversation.</p>
      )}
    </details>
  );
}

interface QuotesProps<Item> {
  items: Item[];
  /** How many there are, of which `items` may be only the first. */
  total: number;
  /** How many are shown until the person asks for more. */
  first?: number;
  show?(item: Item): ComponentChildren;
}

export function Quotes<Item extends Quoted>({ items, total, first = FIRST, show }: QuotesProps<Item>): VNode {
  const [all, setAll] = useState(false);
  const shown = all ? items : items.slice(0, first);
  return (
    <div class="quotes">
      {shown.map((item, at) => (
        <Quote key={`${at} ${item.session} ${item.line}`} item={item}>
          {show?.(item) ?? (
            <span class="what">
              <q dir="auto">{item.quote}</q>
            </span>
          )}
        </Quote>
      ))}
      {items.length > first && (
        <button type="button" class="more" aria-expanded={all} onClick={() => setAll(!all)}>
          {all
            ? `Show fewer${total > items.length ? ` (these are ${items.length} of ${total})` : ''}`
            : `Show ${items.length - first} more`}
        </button>
      )}
    </div>
  );
}

/** Why a guard's rate before is lower than its backtest's count of sessions. */
export const Refusals = ({ backtest: { sessions, wentAhead } }: { backtest: Tried }): VNode | null =>
  sessions > wentAhead ? (
    <p class="muted">
      In {wentAhead ? `${sessions - wentAhead} of the ` : ''}
      {counted(sessions, 'session')} that the backtest found, every attempt was refused at the time. A guard's “Before”
      counts only the sessions in which one went ahead.
    </p>
  ) : null;

/** What a guard would have done in the person's own history. */
export function Backtest({ backtest, rule }: { backtest: Tried; rule?: Rule }): VNode {
  const { matches, sessions, searched, wanted, examples } = backtest;
  return (
    <Section title="Backtest" aside={`over ${counted(searched, 'past session')}`}>
      <Figures
        items={[
          { value: matches, label: `it would have ${effectOf(rule)}`, tone: 'accent' },
          { value: sessions, label: sessions === 1 ? 'session affected' : 'sessions affected' },
          { value: wanted, label: 'you asked for or approved', tone: wanted ? 'warn' : 'plain' },
        ]}
      />
      {matches ? (
        <Quotes
          items={examples}
          total={matches}
          show={({ quote, stance, words }) => (
            <>
              <span class="what">
                <code>{quote}</code>
                {words && (
                  <span class="muted">
                    You: <q dir="auto">{words}</q>
                  </span>
                )}
              </span>
              <Badge tone={STANCES[stance][0]}>{STANCES[stance][1]}</Badge>
            </>
          )}
        />
      ) : (
        <Callout tone="plain">
          It would have {effectOf(rule)} nothing so far. If you expected it to, check how the rule is written.
        </Callout>
      )}
    </Section>
  );
}
