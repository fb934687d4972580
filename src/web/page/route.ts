import { Signal } from './signal.ts';

// An address ends in #/VIEW/ID?OPTIONS, so that a reload or a link comes back to the same place.

export interface Route {
  view: string;
  id: string | null;
  options: Record<string, string | undefined>;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function current(): Route {
  const [path = '', query] = location.hash.slice(2).split('?');
  const [view, id] = path.split('/');
  return {
    view: view || 'inbox',
    id: id ? decoded(id) : null,
    options: Object.fromEntries(new URLSearchParams(query)),
  };
}

export const route = new Signal(current());

addEventListener('hashchange', () => {
  route.value = current();
});

export function href(view: string, id?: string | null, options: Route['options'] = {}): string {
  const given = Object.entries(options).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `#/${view}${id ? `/${encodeURIComponent(id)}` : ''}${given.length ? `?${new URLSearchParams(given)}` : ''}`;
}

/** With `replace`, Back skips the place that is left, as it should for each step through a list. */
export function go(target: string, replace = false): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', target);
  route.value = current();
}

/** An option that is a whole number. */
export const wholeOr = (text: string | undefined, fallback: number): number =>
  /^[1-9]\d{0,4}$/.test(text ?? '') ? Number(text) : fallback;
