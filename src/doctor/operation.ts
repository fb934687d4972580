import * as v from 'valibot';
import { defineOperation, type Operation } from '../base/operation.ts';

/** It tries the other features' stores through their own commands, so it is handed those. */
export const doctorOperation = (operations: () => Operation[]): Operation =>
  defineOperation({
    name: 'doctor',
    summary: 'Check the setup, the hooks, the history and the records, and name each fix.',
    details: 'It changes none of your files. Errors make it exit with 1; warnings do not.',
    input: v.object({}),
    examples: ['reins doctor'],
    load: async () => (await import('./doctor.ts')).implementation(operations()),
  });
