import type { Digest } from '../history/digest.ts';
import { wordsDigest } from '../history/words.ts';
import { loadHomeworkDigest } from '../homework/index.ts';
import { loadMemoryDigests } from '../memory/index.ts';
import { loadOwnDigests } from '../own/index.ts';

/** Every feature's digest. All are computed whenever a transcript is read, so that none has to read it again. */
export const loadDigests = async (): Promise<Digest[]> =>
  (await Promise.all([loadHomeworkDigest(), loadMemoryDigests(), loadOwnDigests(), wordsDigest])).flat();
