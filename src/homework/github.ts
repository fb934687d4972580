import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { fields, string, tryParse } from '../base/json.ts';
import { type RunResult, run } from '../base/process.ts';
import { remoteName } from '../base/project.ts';

export type Visibility = 'public' | 'private' | 'internal' | 'unknown';

/** `owner/name`, or `host/owner/name` off github.com, from that or from a URL. */
export function repositoryName(given: string | undefined): string {
  if (!given)
    throw failed(
      'no_repository',
      'Name the repository to file in with --repo OWNER/NAME, or as "repo" under [homework] in reins.toml.',
    );
  const name = remoteName(given).replace(/^github\.com\//, '');
  if (/^(?:\w[\w.-]*\.\w+\/)?\w[\w-]*\/[\w.-]+$/.test(name)) return name;
  throw failed('bad_repository', `"${name}" is not a repository. Write it as OWNER/NAME.`);
}

export const newIssuePage = (repo: string): string =>
  `https://${repo.split('/').length > 2 ? '' : 'github.com/'}${repo}/issues/new`;

const gh = ({ cwd, env }: Context, args: string[], timeoutMs: number, input?: string): Promise<RunResult> =>
  run('gh', args, { cwd, env: { ...env, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' }, timeoutMs, input });

export async function visibilityOf(context: Context, repo: string): Promise<Visibility> {
  const { stdout } = await gh(context, ['repo', 'view', repo, '--json', 'visibility'], 15_000);
  const visibility = string(fields(tryParse(stdout)).visibility).toLowerCase();
  return visibility === 'public' || visibility === 'private' || visibility === 'internal' ? visibility : 'unknown';
}

export const createIssue = (context: Context, repo: string, title: string, body: string): Promise<RunResult> =>
  gh(context, ['issue', 'create', '--repo', repo, '--title', title, '--body-file', '-'], 60_000, body);
