import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Loaded } from '../api.ts';
import { moment, since } from '../format.ts';
import { useKeys } from '../keys.ts';
import { working } from '../perform.ts';
import { isDeliberate, settling } from '../settling.ts';
import { useSignal } from '../signal.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'bad' | 'warn' | 'good' | 'accent' | 'plain';

interface Parent {
  children: ComponentChildren;
}

export const Badge = ({ tone = 'plain', children }: Parent & { tone?: Tone }): VNode => (
  <span class={`badge ${tone}`}>{children}</span>
);

export const Callout = ({ tone, children }: Parent & { tone: Tone }): VNode => (
  <div class={`callout ${tone}`}>{children}</div>
);

export const When = ({ time }: { time: number | string }): VNode => <time title={moment(time)}>{since(time)}</time>;

/** Short facts, with a dot between each two. */
export const Facts = ({ items }: { items: ComponentChildren[] }): VNode => (
  <span class="facts">{items.map((item, at) => (item ? <span key={at}>{item}</span> : null))}</span>
);

export const Section = ({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }): VNode => (
  <section class="section">
    <header>
      <h3>{title}</h3>
      {aside}
    </header>
    {children}
  </section>
);

export interface Figure {
  value: number | string;
  label: string;
  tone?: Tone;
}

export const Figures = ({ items }: { items: Figure[] }): VNode => (
  <dl class="figures">
    {items.map(({ value, label, tone = 'plain' }) => (
      <div key={label} class={tone}>
        <dt>{label}</dt>
        <dd>{value.toLocaleString('en')}</dd>
      </div>
    ))}
  </dl>
);

interface ButtonProps extends Parent {
  onClick(): void;
  shortcut?: string;
  kind?: 'primary' | 'danger' | 'quiet';
  /** It changes something with no further question, so the second half of a double press must not reach it. */
  decides?: boolean;
}

/** While an action is under way it does nothing, and keeps the focus. */
export function Button({ onClick, shortcut, kind, decides, children }: ButtonProps): VNode {
  const [action, isSettling] = [useSignal(working), useSignal(settling)];
  const busy = action !== null || (isSettling && decides === true);
  function press(key?: string): void {
    if (!working.value && (isDeliberate(key) || !decides)) onClick();
  }
  const element = useRef<HTMLButtonElement>(null);
  // On a narrow screen the list hides its first item, about which a key must not decide.
  useKeys(shortcut ? { [shortcut]: () => element.current?.checkVisibility() && press(shortcut) } : {});
  return (
    <button
      ref={element}
      type="button"
      class={`button ${kind ?? ''}`}
      aria-disabled={busy}
      aria-keyshortcuts={shortcut}
      onClick={() => press()}
    >
      {children}
      {shortcut && <Key name={shortcut} />}
    </button>
  );
}

/** A hint for the eye. A screen reader gets `aria-keyshortcuts`. */
const Key = ({ name }: { name: string }): VNode => (
  <span class="hint" aria-hidden="true">
    <kbd>{name}</kbd>
  </span>
);

export function Command({ text }: { text: string }): VNode {
  const [copied, setCopied] = useState<string | null>(null);
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(text),
      () => setCopied(null),
    );
  return (
    <span class="command">
      <code>{text}</code>
      <button type="button" aria-label={copied === text ? 'Copied' : 'Copy the command'} onClick={copy}>
        <Icon name={copied === text ? 'check' : 'copy'} />
      </button>
    </span>
  );
}

export const Empty = ({ icon, title, children }: Parent & { icon: IconName; title: string }): VNode => (
  <div class="empty">
    <Icon name={icon} />
    <h2>{title}</h2>
    {children}
  </div>
);

export const Warnings = ({ list }: { list: string[] }): VNode | null =>
  list.length ? (
    <details class="callout warn">
      <summary>{list.length === 1 ? 'One thing was skipped' : `${list.length} things were skipped`}</summary>
      {list.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </details>
  ) : null;

/** The data once it is there; until then, that it is coming or why it is not. */
export function Await<T>({ view, children }: { view: Loaded<T>; children(data: T): ComponentChildren }): VNode {
  if (view.data) return <>{children(view.data)}</>;
  if (!view.failure)
    return (
      <p class="loading" role="status">
        Reading…
      </p>
    );
  return (
    <div class="callout bad unread" role="alert">
      <p>{view.failure.detail}</p>
      {view.failure.next && <Command text={view.failure.next} />}
    </div>
  );
}

interface Choice {
  label: string;
  target: string;
  current: boolean;
  count?: number;
}

/** Choices that are places, so that each has an address. */
export const Tabs = ({ label, choices }: { label: string; choices: Choice[] }): VNode => (
  <nav class="tabs" aria-label={label}>
    {choices.map(({ label: name, target, current, count }) => (
      <a key={name} href={target} aria-current={current || undefined}>
        {name}
        {count ? <span class="count">{count}</span> : null}
      </a>
    ))}
  </nav>
);

interface SelectProps {
  label: string;
  value: string | undefined;
  options: [value: string, label: string][];
  onChange(value: string): void;
}

export const Select = ({ label, value = '', options, onChange }: SelectProps): VNode => (
  <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
    {options.map(([option, name]) => (
      <option key={option} value={option}>
        {name}
      </option>
    ))}
  </select>
);

/** A view of one column. */
export const Sheet = ({ title, lead, children }: Parent & { title: string; lead?: ComponentChildren }): VNode => (
  <div class="sheet">
    <header>
      <h1>{title}</h1>
      {lead && <p class="lead">{lead}</p>}
    </header>
    {children}
  </div>
);

interface TableProps {
  caption: string;
  headings: string[];
  rows: ComponentChildren[][];
  /** The columns of words. The others, but for the first, are of numbers. */
  words?: number[];
}

export function Table({ caption, headings, rows, words = [] }: TableProps): VNode {
  const kind = (column: number): string => (column && !words.includes(column) ? 'number' : '');
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard has to be able to scroll it
    <section class="table" aria-label={caption} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th key={heading} scope="col" class={kind(column)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([first, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{first}</th>
              {cells.map((cell, at) => (
                <td key={at} class={kind(at + 1)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
