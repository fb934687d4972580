import type { Context } from '../../base/context.ts';
import type { Repository } from '../../base/repository.ts';

export async function requireSoundMap(_context: Context, _worktree: Repository): Promise<void> {}
