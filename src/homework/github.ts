import type { Context } from '../base/context.ts';
import { fields, string, tryParse } from '../base/json.ts';
import { type RunResult, run } from '../base/process.ts';

export type Visibility = 'public' | 'private' | 'internal' | 'unknown';

export const newIssuePage = (repo: string): string =>
  `https://${repo.split('/').length > 2 ? '' : 'github.com/'}${repo}/issues/new`;

const gh = ({ cwd, env }: Context, args: string[], timeoutMs: number, input?: string): Promise<RunResult> =>
  run('gh', args, { cwd, env: { ...env, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' }, timeoutMs, input });

/** Null if gh is not installed. */
export async function visibilityOf(context: Context, repo: string): Promise<Visibility | null> {
  const { ended, stdout } = await gh(context, ['repo', 'view', repo, '--json', 'visibility'], 15_000);
  if (ended === 'missing') return null;
  const visibility = string(fields(tryParse(stdout)).visibility).toLowerCase();
  return visibility === 'public' || visibility === 'private' || visibility === 'internal' ? visibility : 'unknown';
}

export const createIssue = (context: Context, repo: string, title: string, body: string): Promise<RunResult> =>
  gh(context, ['issue', 'create', '--repo', repo, '--title', title, '--body-file', '-'], 60_000, body);
