import { getNodeValue, type Node } from 'jsonc-parser';
import { fields, items } from '../../base/json.ts';
import { isPlainHook } from '../../clients/hook-command.ts';

// The receipt is tracked and a settings file may not be, so an entry must also look like ours to be changed.

const HOOK = /^reins hook \w+$/;

const someString = (node: Node, test: (text: string) => boolean): boolean =>
  node.type === 'string' ? test(String(node.value)) : Boolean(node.children?.some((child) => someString(child, test)));

/** Whether a shell command runs the words, however wrapped. One that only prints them does not. */
const runs = (command: string, words: string): boolean =>
  command.split(/[;&|\n]/).some((part) => part.includes(`${words} `) && !/^\s*(?:#|(?:echo|printf|grep)\s)/.test(part));

/** The item that runs the hook named by `words`: ours as we wrote it, or else one that the person has wrapped. */
export const hookIn = (list: Node[], words: string): Node | undefined =>
  HOOK.test(words)
    ? (list.findLast((item) => someString(item, (text) => isPlainHook(text) && runs(text, words))) ??
      list.findLast((item) => someString(item, (text) => runs(text, words))))
    : undefined;

/** Whether the value under `key` is one that reins wrote, with or without keys that the person has added. */
export function looksOurs(node: Node, key: string, expected: unknown): boolean {
  if (HOOK.test(key)) return someString(node, isPlainHook);
  if (node.parent?.type === 'array') return true;
  if (node.type !== 'object') return node.value === expected;
  const { command, args } = fields({ ...getNodeValue(node) });
  const [program, first] = [command, ...items(args)].flat();
  return program === 'reins' && first === 'mcp';
}
