import type { Digest } from '../history/digest.ts';
import { loadHomeworkDigest } from '../homework/index.ts';

/** Every feature's digest. All are computed whenever a transcript is read, so that none has to read it again. */
export const DIGESTS: Digest[] = [await loadHomeworkDigest()];
