import type { Group, Operation } from '../base/operation.ts';

const explaining = (operation: Operation): Operation => ({
  ...operation,
  async load() {
    const { run, render } = await operation.load();
    return {
      render,
      async run(input, context) {
        try {
          return await run(input, context);
        } catch (error) {
          throw (await import('./blocked-write.ts')).explained(error, context);
        }
      },
    };
  },
});

/** Has every operation say what to allow when a sandbox stops its write. */
export const explainingReadOnly = (groups: Group[]): Group[] =>
  groups.map((group) => ({ ...group, operations: group.operations.map(explaining) }));
