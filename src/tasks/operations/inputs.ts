import * as v from 'valibot';
import { flag, text } from '../../base/inputs.ts';

export const upTo = (most: number, placeholder: string, description: string) =>
  v.pipe(text(placeholder, description), v.maxLength(most, `must be at most ${most} characters`));

export const dryRun = flag('Say what would happen, and change nothing.');
export const name = v.optional(upTo(1000, 'NAME', 'The task. Default: the one whose worktree this is.'));
export const commit = v.optional(upTo(1000, 'COMMIT', 'A commit or a branch. Default: HEAD.'));
export const trunk = v.optional(
  upTo(1000, 'BRANCH', "The branch whose checks apply. Default: the trunk; in CI, the pull request's base."),
);
export const none = v.object({});
