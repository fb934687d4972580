import { readOptional } from './files.ts';
import { shortHash } from './hash.ts';

export const checksumOf = (path: string): bigint | null => BigInt(`0x${shortHash(readOptional(path) ?? '', 16)}`);
