import * as v from 'valibot';
import { flag, wholeNumber } from '../base/inputs.ts';
import { RECENT_DAYS } from './wording.ts';

export const inboxDeclaration = {
  name: 'inbox',
  summary: 'Show what needs you in this project. "reins" alone does the same.',
  details:
    'It only reports. At a terminal it then offers to guide you to your first guards, or keys to inspect, accept, grant, revoke and drop tasks.',
  input: v.object({
    days: v.optional(
      wholeNumber(
        'N',
        `Look for serious mistakes in the last N days. Default: ${RECENT_DAYS}, or every age if those had no session.`,
        1,
        100_000,
      ),
    ),
    guide: flag('Guide me through proposals, review and setup, even if I said no before.'),
  }),
  examples: ['reins', 'reins inbox --days 30', 'reins inbox --guide'],
};
