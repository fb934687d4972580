import { expect } from 'vitest';
import { DAY, workshop } from '../homework/support.ts';

export const MISSING_PYTHON = ['python seed.py', 'bash: line 1: python: command not found', 127];

/** A workshop with short ways to make history, and to decide on what is proposed from it. */
export function memoryShop() {
  const shop = workshop();
  let sessions = 0;
  /** Each starts a minute after the one before, beginning a day ago. */
  const session = (options = {}) => shop.session({ start: Date.now() - DAY + sessions++ * 60_000, ...options });
  async function ok(args, options) {
    const result = await shop.ask(args, options);
    expect(result, result.detail).toMatchObject({ ok: true, status: 0 });
    return result;
  }
  const listed = async (...args) => (await ok(['review', 'list', '--all-projects', ...args])).proposals;
  /** The proposals of notes. Those of guards are `guards()`. */
  const queue = async (...args) => (await listed(...args)).filter(({ kind }) => kind !== 'guard');
  const memory = {
    ...shop,
    session,
    ok,
    listed,
    queue,
    guards: async (...args) => (await listed(...args)).filter(({ kind }) => kind === 'guard'),
    bodies: async () => (await queue()).map(({ body }) => body),
    said(text, options) {
      const made = session(options).user(text).say('Done.');
      made.save(shop);
      return made;
    },
    ran(calls, options) {
      const made = session(options).user('Carry on.');
      for (const call of calls) made.bash(...call);
      return made.save(shop);
    },
    dream: (...args) => ok(['dream', ...args]),
    notes: async (...args) => (await ok(['memory', 'list', ...args])).notes,
    /** Accepts or rejects every note that is waiting. */
    async decide(verb, ...args) {
      const ids = (await queue()).map(({ id }) => id);
      return { ids, ...(await ok(['review', verb, ...ids, '--yes', ...args])) };
    },
    /** Says it, dreams and accepts. Returns the proposal's id and the note's path. */
    async learn(text, ...args) {
      memory.said(text);
      await memory.dream();
      return (await memory.decide('accept', ...args)).accepted[0];
    },
  };
  return memory;
}
