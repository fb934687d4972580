import { getNodeValue, type Node } from 'jsonc-parser';
import { failed, type ReinsError } from '../../base/errors.ts';
import { lineAt, lineEndOf } from '../../base/exact-text.ts';
import { fields, items } from '../../base/json.ts';
import { isPlainHook } from '../../clients/hook-command.ts';
import type { JsonEntry } from '../../clients/wiring.ts';
import { append, cut, endOf, insideOf, replace, splice, treeOf } from './json-tree.ts';
import { hookIn, looksOurs } from './recognition.ts';

/** What the edited text no longer shows, and removal needs. */
export interface JsonHistory {
  /** The file was there before. */
  existed?: true;
  /** The whole file, if it held no value. */
  blank?: string;
  /** What was between the brackets of each container that was there and empty, by its pointer. */
  empty?: Record<string, string>;
  /** The pointer of each entry that reins added. */
  added: string[];
}

interface Dialect {
  scaffold?: Record<string, unknown>;
  trailingCommas?: boolean;
}

/** As RFC 6901 has it, but a list's item is named by its text. */
export const pointerOf = (keys: string[]): string =>
  keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

const keysOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

const sorted = (value: unknown): string =>
  JSON.stringify(value, (_, part) =>
    fields(part) === part ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );

function childOf(container: Node, key: string): Node | undefined {
  // Of two equal keys, clients read the last.
  if (container.type === 'object')
    return container.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  if (container.type !== 'array') return undefined;
  const list = container.children ?? [];
  return list.findLast((item) => item.value === key) ?? hookIn(list, key);
}

/** If the person has added a hook to our group, only our own hook in it is ours. */
function narrowed(node: Node, key: string): Node {
  const hooks = node.parent?.type === 'array' ? childOf(node, 'hooks') : undefined;
  return (hooks && (hooks.children?.length ?? 0) > 1 && childOf(hooks, key)) || node;
}

/** The text with one step made towards `wanted`: a missing key, or an older hook command. Null if none is left. */
function mended(text: string, node: Node, wanted: unknown, hook: string): string | null {
  if (isPlainHook(node.value))
    return node.value === wanted || !isPlainHook(wanted) ? null : replace(text, node, wanted);
  if (node.type === 'array') {
    const own = hookIn(node.children ?? [], hook);
    return own ? mended(text, own, items(wanted)[0], hook) : null;
  }
  for (const [key, value] of node.type === 'object' ? Object.entries(fields(wanted)) : []) {
    const child = childOf(node, key);
    const edited = child ? mended(text, child, value, hook) : append(text, node, key, value);
    if (edited !== null) return edited;
  }
  return null;
}

/** Null unless the hook has this matcher. From a group that also holds the person's hooks, ours goes instead. */
function withoutMatcher(text: string, node: Node, hook: string, matcher?: string): string | null {
  const given = node.type === 'object' ? childOf(node, 'matcher') : undefined;
  if (!given?.parent || given.value !== matcher) return null;
  const own = narrowed(node, hook);
  return cut(text, own === node ? given.parent : own);
}

const nested = (keys: string[], { value, inList }: JsonEntry): unknown =>
  keys.reduceRight((inner, key, at) => (inList && at === keys.length - 1 ? [inner] : { [key]: inner }), value);

/** A settings file in which reins keeps some entries. */
export class JsonFile {
  /** Null while there is no file. */
  text: string | null;
  readonly history: JsonHistory;
  readonly #path: string;
  readonly #dialect: Dialect;
  #parsed: { text: string; tree: Node | null } | undefined;

  constructor(path: string, text: string | null, history: JsonHistory | undefined, dialect: Dialect = {}) {
    this.text = text;
    this.#path = path;
    this.#dialect = dialect;
    this.history = text === null ? { added: [] } : structuredClone(history ?? { existed: true, added: [] });
    const root = this.#tree();
    if (root && root.type !== 'object') throw this.#misfit(root, 'the file', 'an object');
  }

  /** Whether the entry is there as reins would write it. */
  holds({ at, value }: JsonEntry): boolean {
    const node = this.#walk(at)[at.length];
    return node !== undefined && sorted(getNodeValue(node)) === sorted(value);
  }

  /**
   * Says `theirs` if the person has their own in its place, which stays. Throws if their settings have no room for
   * it. Keys that they have added to ours stay, and so do values that they have tuned.
   */
  put(entry: JsonEntry): 'ours' | 'theirs' {
    this.#ensureRoot();
    const nodes = this.#walk(entry.at);
    const node = nodes.at(-1) as Node;
    const depth = nodes.length - 1;
    if (depth === entry.at.length) return this.#update(node, entry);
    this.#insert(node, depth, entry);
    return 'ours';
  }

  /** Brings the entry that is there up to date, a step at a time. */
  #update(node: Node, entry: JsonEntry): 'ours' | 'theirs' {
    const { at, value, inList, formerMatcher } = entry;
    if (!this.history.added.includes(pointerOf(at))) return 'theirs';
    const key = at.at(-1) as string;
    // A hook that the person has wrapped still runs ours.
    if (!looksOurs(node, key, value)) return inList ? 'ours' : 'theirs';
    const text = this.text as string;
    const edited = withoutMatcher(text, node, key, formerMatcher) ?? mended(text, node, value, key);
    if (edited === null) return 'ours';
    this.text = edited;
    return this.put(entry);
  }

  /** `container` is the deepest node on the way to the entry, `depth` keys down. */
  #insert(container: Node, depth: number, entry: JsonEntry): void {
    const { at, inList } = entry;
    const text = this.text as string;
    const keys = at.slice(0, depth);
    const isList = inList && depth === at.length - 1;
    if (container.type !== (isList ? 'array' : 'object'))
      throw this.#misfit(container, `"${keys.join('.')}"`, isList ? 'a list' : 'an object');
    if (!container.children?.length && (depth > 0 || this.history.existed))
      this.history.empty = { ...this.history.empty, [pointerOf(keys)]: insideOf(text, container) };
    this.text = append(text, container, isList ? null : (at[depth] as string), nested(at.slice(depth + 1), entry));
    if (!this.history.added.includes(pointerOf(at))) this.history.added.push(pointerOf(at));
  }

  /**
   * Removes an entry, and the containers and the file that were made for it if they are left empty. One that the
   * person has made their own stays: `expected` is our value, where that is a single word.
   */
  remove(pointer: string, expected?: unknown): 'removed' | 'theirs' {
    this.history.added = this.history.added.filter((added) => added !== pointer);
    const keys = keysOf(pointer);
    const node = this.#walk(keys)[keys.length];
    if (node && !looksOurs(node, keys.at(-1) as string, expected ?? node.value)) return 'theirs';
    if (node) this.#cut(narrowed(node, keys.at(-1) as string));
    for (let depth = keys.length - 1; depth >= 0; depth--) {
      const container = this.#walk(keys)[depth];
      if (container && !this.#tidy(container, pointerOf(keys.slice(0, depth)))) break;
    }
    return 'removed';
  }

  /** Returns whether the container has gone. */
  #tidy(container: Node, pointer: string): boolean {
    if (container.type !== 'object' && container.type !== 'array') return false;
    const { existed, blank, empty = {} } = this.history;
    const text = this.text as string;
    const inside = insideOf(text, container);
    if (!pointer && (!existed || blank !== undefined)) {
      if (this.#isScaffold(container, blank ?? '')) this.text = blank ?? null;
      return false;
    }
    if (container.children?.length) return false;
    const earlier = empty[pointer];
    delete empty[pointer];
    if (inside.trim()) return false;
    if (earlier === undefined && pointer) this.#cut(container);
    else if (earlier !== undefined && !/\S|\n/.test(earlier))
      this.text = splice(text, container.offset + 1, endOf(container) - 1, earlier);
    return earlier === undefined;
  }

  /** Nothing is left but what a new file starts with: no other key, and no comment. */
  #isScaffold(root: Node, blank: string): boolean {
    const [text, scaffold] = [this.text as string, this.#dialect.scaffold ?? {}];
    const squeezed = (part: string): string => part.replace(/\s/g, '');
    const onlyScaffold = Object.keys(getNodeValue(root)).every((key) => key in scaffold);
    return onlyScaffold && squeezed(text) === squeezed(blank + JSON.stringify(getNodeValue(root)));
  }

  #cut(node: Node): void {
    this.text = cut(this.text as string, node.parent?.type === 'property' ? node.parent : node);
  }

  #ensureRoot(): void {
    if (this.#tree()) return;
    const before = this.text ?? '';
    if (this.text !== null) this.history.blank = before;
    const fresh = `${before.trim() && !before.endsWith('\n') ? '\n' : ''}${JSON.stringify(this.#dialect.scaffold ?? {}, null, 2)}\n`;
    this.text = before + fresh.replaceAll('\n', lineEndOf(before));
  }

  /** The root, and then the node at each key for as far as they go. */
  #walk(keys: string[]): Node[] {
    const root = this.#tree();
    const nodes = root ? [root] : [];
    for (const key of keys) {
      const child = root && childOf(nodes.at(-1) as Node, key);
      if (!child) break;
      nodes.push(child);
    }
    return nodes;
  }

  #tree(): Node | null {
    const text = this.text ?? '';
    if (this.#parsed?.text !== text)
      this.#parsed = { text, tree: treeOf(text, this.#path, this.#dialect.trailingCommas ?? false) };
    return this.#parsed.tree;
  }

  #misfit(node: Node, name: string, shape: string): ReinsError {
    return failed(
      'unexpected_settings',
      `${this.#path}:${lineAt(this.text ?? '', node.offset)}: ${name} is not ${shape}.`,
    );
  }
}
