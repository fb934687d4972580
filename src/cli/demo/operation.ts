import * as v from 'valibot';
import { defineOperation, type Operation } from '../../base/operation.ts';
import type { Execute } from './tour.ts';

/** The tour runs other commands, so it is handed the way to run them. */
export const demoOperation = (execute: Execute): Operation =>
  defineOperation({
    name: 'demo',
    summary: 'Watch written rules become checks, on an invented history in a throwaway folder.',
    input: v.object({}),
    examples: ['reins demo'],
    async load() {
      const { tour, render } = await import('./tour.ts');
      return { run: tour(execute), render };
    },
  });
