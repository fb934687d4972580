import { useLayoutEffect } from 'preact/hooks';
import type { ViewData, ViewInput } from '../views.ts';
import { settle } from './settling.ts';
import { Signal, useSignal } from './signal.ts';

const token = new URLSearchParams(location.search).get('token');

/** These never change for the same input, so they are not fetched again. */
const FIXED = /^(?:conversation|patch)\?/;

/** These are what a dialog asks about, and must not change under the person's eyes. */
const PREVIEW = /^(?:landing|granting|dropping)\?/;

/** When one of these changes, another button may come to be under the pointer. */
const DECIDED_FROM = /^(?:proposals|mistakes|dismissed|guards|notes|tasks)\?/;

export interface Failure {
  detail: string;
  /** The command that would help. */
  next: string | null;
}

/** The server has stopped, or is another launch's. */
export const disconnected = new Signal(false);

export async function request<T>(path: string, body?: object): Promise<{ data: T } | { failure: Failure }> {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  try {
    const response = await fetch(`/api/${path}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    const envelope = await response.json();
    disconnected.value = envelope.error === 'wrong_token';
    return envelope.ok
      ? { data: envelope }
      : { failure: { detail: envelope.detail, next: envelope.next?.command ?? null } };
  } catch {
    disconnected.value = true;
    return { failure: { detail: 'reins ui has stopped.', next: 'reins ui' } };
  }
}

export interface Loaded<T> {
  data?: T;
  failure?: Failure;
}

/** One view's data. What was fetched last stays on show while it is fetched again. */
class Resource extends Signal<Loaded<unknown>> {
  readonly path: string;
  #running: Promise<void> | null = null;
  #queued: Promise<void> | null = null;

  constructor(path: string) {
    super({});
    this.path = path;
  }

  /** Joins a fetch that is under way. */
  load(): Promise<void> {
    this.#running ??= request(this.path).then((result) => {
      this.#running = null;
      const isKept = (disconnected.value && this.value.data) || JSON.stringify(result) === JSON.stringify(this.value);
      if (isKept) return;
      if (this.value.data && DECIDED_FROM.test(this.path)) settle(false);
      this.value = result;
    });
    return this.#running;
  }

  /** Settles on an answer to a request made after this call. */
  reload(): Promise<void> {
    if (!this.#running) return this.load();
    this.#queued ??= this.#running.then(() => {
      this.#queued = null;
      return this.load();
    });
    return this.#queued;
  }
}

const resources = new Map<string, Resource>();

const pathOf = (name: string, input: object): string =>
  `${name}?${new URLSearchParams({ input: JSON.stringify(input) })}`;

/** What a view on show last fetched, for an action that goes on from its own result. */
export const latest = <Name extends keyof ViewData>(name: Name, input: ViewInput[Name]): ViewData[Name] | undefined =>
  resources.get(pathOf(name, input))?.value.data as ViewData[Name] | undefined;

export function useView<Name extends keyof ViewData>(name: Name, input: ViewInput[Name]): Loaded<ViewData[Name]> {
  const path = pathOf(name, input);
  const resource = resources.get(path) ?? new Resource(path);
  resources.set(path, resource);
  useLayoutEffect(() => {
    if (!(FIXED.test(path) && resource.value.data)) void resource.load();
    return () => void (PREVIEW.test(path) && resources.delete(path));
  }, [resource, path]);
  return useSignal(resource) as Loaded<ViewData[Name]>;
}

/** Fetches what is on show again, and forgets the rest. It does not wait for the counts in the margin. */
export async function refresh(): Promise<void> {
  const reloads = [...resources.values()].map((resource) => {
    if (FIXED.test(resource.path)) return null;
    if (!resource.watched) return resources.delete(resource.path);
    if (PREVIEW.test(resource.path)) return null;
    const reloading = resource.reload();
    return resource.path.startsWith('inbox?') ? null : reloading;
  });
  await Promise.all(reloads);
}
