import { withoutSecrets } from '../../base/without-secrets.ts';
import { LONGEST_TEXT } from '../schemas.ts';

const KEYS = new Set(
  'id ids unit target slug session follows dimension dimensions path folders others project cwd'.split(' '),
);

/** An audit may be committed, so all that it stores goes through here. */
export const storable = <T>(data: T): T => withoutSecrets(data, { keys: KEYS, longest: LONGEST_TEXT });
