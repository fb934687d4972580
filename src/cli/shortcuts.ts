import type { Group, Operation } from '../base/operation.ts';

/** Commands that run often, by their first words. Each loads its own feature's declarations in place of the whole table. */
const SHORTCUTS: [words: string, load: () => Promise<Operation[]>][] = [
  ['homework', async () => (await import('../homework/index.ts')).homeworkOperations],
  ['dream review memory', async () => (await import('../memory/index.ts')).memoryOperations],
  ['ponder', async () => (await import('../ponder/index.ts')).ponderOperations],
  ['start status prepare test done accept queue', async () => (await import('../tasks/index.ts')).taskOperations],
  ['refresh', async () => (await import('../footprint/index.ts')).footprintOperations],
];

/** At least the operations that start with this word. */
export async function groupsFor(word = ''): Promise<Group[]> {
  const load = SHORTCUTS.find(([words]) => words.split(' ').includes(word))?.[1];
  return load ? [{ title: '', operations: await load() }] : (await import('./table.ts')).GROUPS;
}
