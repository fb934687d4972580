import { version } from '../../base/package.ts';
import { PROTOCOL } from '../vocabulary.ts';

export const run = () => ({ session: null, version: PROTOCOL, reins: version(), warnings: [], next: null });

export const render = (): string => `ponder ${PROTOCOL}`;
