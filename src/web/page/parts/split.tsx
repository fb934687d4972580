import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKeys } from '../keys.ts';
import { go, href, type Route } from '../route.ts';
import { Icon } from './icon.tsx';

/** Rows are drawn this many at a time, so that thousands cost no more than these. */
const BATCH = 100;

interface Props<Item> {
  title: string;
  route: Route;
  /** Tabs and filters, above the list. */
  controls?: ComponentChildren;
  items: Item[];
  idOf(item: Item): string;
  row(item: Item): ComponentChildren;
  detail(item: Item): ComponentChildren;
  /** In place of the detail, when there are no items. */
  empty: ComponentChildren;
}

export const focusDetail = (): void => document.querySelector<HTMLElement>('.detail')?.focus();

/** A list beside its chosen item. A narrow screen shows one of the two. */
export function Split<Item>({ title, route, controls, items, idOf, row, detail, empty }: Props<Item>): VNode {
  const [batches, setBatches] = useState(1);
  const list = useRef<HTMLUListElement>(null);
  // With none named, the choice stays where it was: a new item does not take its place, and a list keeps its scroll.
  const lastChosen = useRef<string | undefined>(undefined);
  const found = items.findIndex((item) => idOf(item) === (route.id ?? lastChosen.current));
  const at = route.id === null ? Math.max(0, found) : found;
  const chosen = items[at];
  const chosenId = chosen && idOf(chosen);
  lastChosen.current = chosenId;
  const { at: _, ...options } = route.options;
  const target = (item?: Item): string => href(route.view, item && idOf(item), options);
  const step = (by: number) => (): void => {
    const item = items[Math.max(0, at + by)];
    if (item) go(target(item), true);
  };
  useKeys({ j: step(1), k: step(-1) });
  useLayoutEffect(() => {
    const link = list.current?.querySelector<HTMLElement>('[aria-current]');
    link?.scrollIntoView({ block: 'nearest' });
    // The focus follows the choice in the list. If what held it has gone, the item takes it.
    const { activeElement: focused, body } = document;
    const isLost = focused === body || !focused?.checkVisibility();
    if (isLost && document.querySelector('.detail')?.checkVisibility()) focusDetail();
    else if (isLost || list.current?.contains(focused)) link?.focus();
  }, [chosenId, route.id]);
  const shown = items.slice(0, Math.max(batches, Math.ceil((at + 2) / BATCH)) * BATCH);
  const pane = route.id === null ? 'listing' : 'reading';
  const nothingChosen = items.length ? <p class="loading">That is not in this list any more.</p> : empty;

  return (
    <div class={`split ${items.length ? pane : 'bare'}`}>
      <div class="list">
        <header>
          <h1>{title}</h1>
          {controls}
        </header>
        <ul ref={list} aria-label={title}>
          {shown.map((item) => (
            <li key={idOf(item)}>
              {/* The list is one stop for Tab. Arrows move within it. */}
              <a
                href={target(item)}
                aria-current={item === chosen || undefined}
                tabIndex={item === (chosen ?? items[0]) ? 0 : -1}
                onKeyDown={(event) => {
                  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
                  event.preventDefault();
                  step(event.key === 'ArrowDown' ? 1 : -1)();
                }}
              >
                {row(item)}
              </a>
            </li>
          ))}
          {shown.length < items.length && (
            <li>
              <button type="button" class="more" onClick={() => setBatches(shown.length / BATCH + 1)}>
                Show more ({(items.length - shown.length).toLocaleString('en')} left)
              </button>
            </li>
          )}
        </ul>
      </div>
      <div class="detail" key={chosenId} tabIndex={-1}>
        {items.length > 0 && (
          <a class="back" href={target()}>
            <Icon name="back" />
            {title}
          </a>
        )}
        {chosen ? detail(chosen) : nothingChosen}
      </div>
    </div>
  );
}

/** A row of a list: a line of badges, a title and some facts. */
export const Row = ({ top, title, facts }: Record<'top' | 'title' | 'facts', ComponentChildren>): VNode => (
  <>
    <span class="top">{top}</span>
    <span class="title">{title}</span>
    {facts}
  </>
);
