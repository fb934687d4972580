import * as v from 'valibot';
import { wholeNumber } from '../base/inputs.ts';
import { RECENT_DAYS } from './wording.ts';

export const inboxDeclaration = {
  name: 'inbox',
  summary: 'Show what needs you in this project. "reins" alone does the same.',
  details:
    'It only reports. When there are tasks and you are at a terminal, it then offers keys to inspect, accept, grant, revoke and drop them.',
  input: v.object({
    days: v.optional(
      wholeNumber('N', `Look for serious mistakes in the last N days. Default: ${RECENT_DAYS}.`, 1, 100_000),
      RECENT_DAYS,
    ),
  }),
  examples: ['reins', 'reins inbox --days 30'],
};
