import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Inbox } from '../../inbox/inbox.ts';
import { disconnected, refresh, useView } from './api.ts';
import { inWords } from './format.ts';
import { useKeys } from './keys.ts';
import { Icon, type IconName } from './parts/icon.tsx';
import { Shortcuts } from './parts/shortcuts.tsx';
import { Toast } from './parts/toast.tsx';
import { undoLast } from './perform.ts';
import { go, href, type Route, route } from './route.ts';
import { shortcuts, theme } from './settings.ts';
import { useSignal } from './signal.ts';
import { Audits } from './views/audits/list.tsx';
import { Guards } from './views/guards.tsx';
import { Home } from './views/home.tsx';
import { Mistakes } from './views/mistakes/list.tsx';
import { Notes } from './views/notes.tsx';
import { Review } from './views/review/queue.tsx';
import { Rules } from './views/rules.tsx';
import { Sessions } from './views/sessions.tsx';
import { Tasks } from './views/tasks.tsx';
import { Trend } from './views/trend.tsx';

interface Place {
  name: IconName;
  View(props: { route: Route }): VNode;
  /** How many things there need the person. */
  count?(inbox: Inbox): number;
}

const HOME: Place = { name: 'inbox', View: Home };
const PLACES: Place[] = [
  HOME,
  { name: 'rules', View: Rules },
  { name: 'review', View: Review, count: ({ proposals }) => proposals.length },
  { name: 'mistakes', View: Mistakes, count: ({ mistakes }) => mistakes.length },
  { name: 'trend', View: Trend },
  { name: 'guards', View: Guards, count: ({ guards }) => guards.length },
  { name: 'notes', View: Notes, count: ({ notes }) => notes.length },
  { name: 'audits', View: Audits, count: ({ audits, findings }) => audits.length + findings.length },
  { name: 'tasks', View: Tasks, count: ({ tasks }) => tasks.filter(({ waiting }) => waiting).length },
  { name: 'sessions', View: Sessions },
];
/** The keys of the top row, from 1 to 0. */
const keyOf = (at: number): string => `${(at + 1) % 10}`;
const NEXT_THEME = { system: 'light', light: 'dark', dark: 'system' } as const;

export function App(): VNode {
  const here = useSignal(route);
  const inbox = useView('inbox', {}).data;
  const [colours, keys, stopped] = [useSignal(theme), useSignal(shortcuts), useSignal(disconnected)];
  const [helping, setHelping] = useState(false);
  const main = useRef<HTMLDivElement>(null);
  const place = PLACES.find(({ name }) => name === here.view) ?? HOME;
  const project = inbox?.project.split('/').at(-1);

  useLayoutEffect(() => {
    document.title = [inWords(place.name), project, 'reins'].filter(Boolean).join(' · ');
    Object.assign(document.documentElement.dataset, { theme: colours, shortcuts: keys });
  }, [place, project, colours, keys]);
  // As a new page would, a new view takes the focus, so that it is read out and can be scrolled.
  const opened = useRef(place);
  useLayoutEffect(() => {
    if (opened.current !== place) main.current?.focus();
    opened.current = place;
  }, [place]);
  useKeys({
    ...Object.fromEntries(PLACES.map(({ name }, at) => [keyOf(at), () => go(href(name))])),
    '?': () => setHelping(true),
    u: undoLast,
    '.': () => void refresh(),
  });

  return (
    <div class="app">
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="side">
        <a class="brand" href={href('inbox')} title={inbox?.project}>
          <Icon name="mark" />
          <b>reins</b>
          <span>{project}</span>
        </a>
        <nav aria-label="Views">
          {PLACES.map(({ name, count }, at) => {
            const waiting = inbox && count?.(inbox);
            return (
              <a
                key={name}
                href={href(name)}
                aria-current={name === place.name ? 'page' : undefined}
                aria-keyshortcuts={keyOf(at)}
              >
                <Icon name={name} />
                {inWords(name)}
                {waiting ? <span class="count">{waiting}</span> : null}
              </a>
            );
          })}
        </nav>
        <div class="tools">
          <button type="button" onClick={() => (theme.value = NEXT_THEME[colours])}>
            <Icon name="theme" />
            <span>Theme: {colours}</span>
          </button>
          <button type="button" aria-keyshortcuts="?" onClick={() => setHelping(true)}>
            <Icon name="keys" />
            <span>Shortcuts</span>
          </button>
        </div>
      </header>
      <main>
        {stopped && (
          <p class="stopped" role="alert">
            reins ui has stopped, so this may be out of date. Run it again, and open the new address.
          </p>
        )}
        <div class="view" key={place.name} ref={main} tabIndex={-1}>
          <place.View route={here} />
        </div>
      </main>
      <Toast />
      {helping && <Shortcuts onClose={() => setHelping(false)} />}
    </div>
  );
}
