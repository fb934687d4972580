import * as v from 'valibot';
import { requireFormat } from '../base/append-log.ts';
import { failed } from '../base/errors.ts';
import { readOptional } from '../base/files.ts';
import { fields, number, tryParse } from '../base/json.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import type { Draft } from './draft.ts';
import type { JsonHistory } from './edit/json.ts';
import { treeOf } from './edit/json-tree.ts';

const FORMAT = 1;

const HISTORY = v.object({
  existed: v.optional(v.literal(true)),
  blank: v.optional(v.string()),
  empty: v.optional(v.record(v.string(), v.string())),
  added: v.array(v.string()),
});

const RECEIPT = v.object({
  agents: v.array(v.picklist(CLIENT_NAMES)),
  generate: v.boolean(),
  homework: v.boolean(),
  /** The agent files that are wholly generated. */
  generated: v.array(v.string()),
  /** Folders that were there and empty, which uninstall therefore leaves. */
  folders: v.array(v.string()),
  json: v.record(v.string(), HISTORY),
});

/** What an installation chose, and what it added to files that cannot hold a marker. */
export type Receipt = v.InferOutput<typeof RECEIPT>;

export function readReceipt(draft: Draft): Receipt | null {
  const path = draft.scope.receipt;
  const text = draft.text(path);
  if (text === null) return null;
  const value = tryParse(text);
  if (value === undefined) treeOf(text, path, false); // Throws with the line.
  requireFormat(path, number(fields(value).v), FORMAT);
  const result = v.safeParse(RECEIPT, value);
  if (result.success) return result.output;
  throw failed(
    'bad_settings',
    `${path}: "${v.getDotPath(result.issues[0]) ?? 'the file'}" is not as reins wrote it. Restore the file, or delete it.`,
  );
}

export function receiptBytes({ agents, generate, homework, generated, folders, json }: Receipt): Buffer {
  const histories = Object.entries(json)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, { existed, blank, empty = {}, added }]) => [
      path,
      { existed, blank, empty: Object.keys(empty).length ? empty : undefined, added: added.toSorted() },
    ]);
  const stored = { v: FORMAT, agents, generate, homework, generated, folders, json: Object.fromEntries(histories) };
  return Buffer.from(`${JSON.stringify(stored, null, 2)}\n`);
}

/** Formatters and Git may rewrite the file, so it is its meaning that counts. */
export const sameReceipt = (a: Receipt | null, b: Receipt | null): boolean =>
  a && b ? receiptBytes(a).equals(receiptBytes(b)) : a === b;

/** What must be on record while the files are between one receipt and the next. */
export function bridging(old: Receipt | null, next: Receipt): Receipt {
  const json = { ...old?.json };
  for (const [path, history] of Object.entries(next.json)) {
    const added = [...new Set([...(json[path]?.added ?? []), ...history.added])];
    json[path] = { ...history, empty: { ...json[path]?.empty, ...history.empty }, added };
  }
  return { ...next, generated: [...new Set([...next.generated, ...(old?.generated ?? [])])], json };
}

/** The record of one file that the receipt does not cover. Without it, entries are known by their look. */
export function readHistory(file: string): JsonHistory | undefined {
  const value = tryParse(readOptional(file));
  requireFormat(file, number(fields(value).v), FORMAT);
  const result = v.safeParse(HISTORY, value);
  return result.success ? result.output : undefined;
}

export const historyBytes = (history: JsonHistory): Buffer =>
  Buffer.from(`${JSON.stringify({ v: FORMAT, ...history })}\n`);
