import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, type sandbox } from '../../support/sandbox.ts';

const here = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: ROOT, encoding: 'utf8' }).trim();

/** Besides Node and Git, and with no compiler. The last three are for Git's own scripts. */
const PROGRAMS = ['npm', 'npx', 'sh', 'basename', 'sed', 'uname'];
const HUNG_MS = 540_000;
const DOWNLOADS = join(here('npm', 'config', 'get', 'cache'), '_cacache');

/** What npm needs of the machine to reach its registry. */
const REGISTRY_ACCESS = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^(?:(?:https?|no)_proxy|NODE_EXTRA_CA_CERTS|npm_config_registry)$/i.test(name),
    ),
  ),
  npm_config_userconfig: here('npm', 'config', 'get', 'userconfig'),
  npm_config_globalconfig: here('npm', 'config', 'get', 'globalconfig'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

/** Gives a sandbox npm, a global prefix of its own, and a repository that holds the project as it stands, unbuilt. */
export function withNpm(box: ReturnType<typeof sandbox>) {
  for (const name of PROGRAMS) symlinkSync(here('sh', '-c', `command -v ${name}`), join(box.bin, name));
  const [origin, prefix, cache] = ['origin', 'prefix', 'npm-cache'].map((name) => join(box.root, name));
  // Downloads are shared with the machine; what npx installs is not.
  for (const folder of [cache, DOWNLOADS, join(prefix, 'lib')]) mkdirSync(folder, { recursive: true });
  symlinkSync(DOWNLOADS, join(cache, '_cacache'));
  const env = {
    ...box.env,
    ...REGISTRY_ACCESS,
    PATH: `${prefix}/bin:${box.bin}`,
    npm_config_prefix: prefix,
    npm_config_cache: cache,
    // What would be a warning about Node's version fails the test.
    npm_config_engine_strict: 'true',
    NO_COLOR: '1',
  };

  for (const path of here('git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(origin, path));
  }
  box.git(['init', '-q'], origin);
  box.git(['add', '.'], origin);
  box.git(['-c', 'maintenance.auto=false', 'commit', '-q', '-m', 'Snapshot'], origin);

  return {
    globalPackage: join(prefix, 'lib/node_modules/reins'),
    npxPackage: () => join(cache, '_npx', readdirSync(join(cache, '_npx'))[0], 'node_modules/reins'),
    gitUrl: `git+file://${origin}`,
    /** Returns the folder of a new clone. */
    clone(): string {
      box.git(['clone', '-q', origin, 'clone'], box.root);
      return join(box.root, 'clone');
    },
    /** Runs a command that must succeed, and returns its output. */
    succeed([program, ...args]: string[], cwd = box.repo): string {
      const { status, stdout, stderr, error } = spawnSync(program, args, {
        cwd,
        env,
        encoding: 'utf8',
        timeout: HUNG_MS,
      });
      if (status !== 0)
        throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? ''}\n${stdout}\n${stderr}`);
      return stdout;
    },
  };
}
