import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { redact } from '../base/redact.ts';
import { configPath, readSettings } from '../config/config.ts';
import { configTextAt } from '../config/config-text.ts';
import { projectAt, remoteName } from '../git/project.ts';
import type { Language } from './finding.ts';

interface Choices {
  /** `owner/name`, or `host/owner/name` off github.com. */
  repo?: string;
  lang?: Language;
}

/** `origin` says where the text was given. It may be a URL. */
function repositoryName(given: string, origin: string): string {
  const name = remoteName(given).replace(/^(?:www\.)?github\.com\//i, '');
  if (/^(?:\w[\w.-]*\.\w+\/)?\w[\w-]*\/(?!\.\.?$)[\w.-]+$/.test(name)) return name;
  throw failed('bad_repository', `${origin}: "${redact(name)}" is not a repository. Write it as OWNER/NAME.`);
}

/** What the command line says, or else what reins.toml does. */
export async function settingsFor({ cwd, env }: Context, flags: Choices): Promise<Choices & { warnings: string[] }> {
  const root = projectAt(cwd, env).root ?? cwd;
  const { settings, warnings } = await readSettings(root, 'homework', configTextAt(root, env));
  const given = flags.repo ?? settings.repo;
  return {
    repo: given ? repositoryName(given, flags.repo ? '--repo' : configPath(root)) : undefined,
    lang: flags.lang ?? settings.lang,
    warnings,
  };
}

export function requireRepository(repo: string | undefined): string {
  if (repo) return repo;
  throw failed(
    'no_repository',
    'Name the repository to file in with --repo OWNER/NAME, or as "repo" under [homework] in reins.toml.',
  );
}
