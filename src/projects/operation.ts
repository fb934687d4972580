import * as v from 'valibot';
import { text } from '../base/inputs.ts';
import { defineOperation } from '../base/operation.ts';

export const adoptOperation = defineOperation({
  name: 'adopt',
  summary: "Take over the private records of this project's earlier name or folder.",
  details:
    'reins follows a project that is moved or gets another origin by itself. This is for one that it could not ' +
    'recognise, such as a new clone under a new name.',
  input: v.object({
    from: v.optional(
      text('OLD', 'The old remote URL or folder. Without it, the records without a project are listed.'),
    ),
  }),
  positionals: ['from'],
  minor: true,
  examples: ['reins adopt', 'reins adopt git@github.com:acme/shop.git'],
  load: () => import('./adopt.ts'),
});
