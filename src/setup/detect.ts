import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fields, string, tryParse } from '../base/json.ts';
import { foldersWith } from '../base/programs.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { callingAgents } from '../clients/registry.ts';
import type { Site } from '../clients/wiring.ts';
import type { Installation } from './installation.ts';

/**
 * The agents that have files in the project, settings on this machine or a program on the PATH, or that are
 * calling.
 */
export function detectAgents({ site, scope, wirings }: Installation): ClientName[] {
  const calling = callingAgents(site.env).map(({ client }) => client);
  return CLIENT_NAMES.filter((name) => {
    const signs = [site, { ...site, root: null }].flatMap((where) => wirings[name].signs(where));
    return (
      calling.includes(name) ||
      signs.some((path) => existsSync(resolve(scope.base, path))) ||
      foldersWith(name, site.env).length
    );
  });
}

const JOBS = ['format', 'build', 'lint', 'typecheck', 'test'] as const;
type Checks = Partial<Record<(typeof JOBS)[number], string>>;

const OTHER_NAMES: Record<string, string[]> = { format: ['fmt'], typecheck: ['type-check', 'check-types', 'types'] };

/** For each job, the command for the first of its names that the project has. */
const named = (has: (name: string) => boolean, command: (name: string) => string): Checks =>
  Object.fromEntries(
    JOBS.flatMap((job) => {
      const name = [job, ...(OTHER_NAMES[job] ?? [])].find(has);
      return name ? [[job, command(name)]] : [];
    }),
  );

const LOCK_FILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' };

function packageScripts({ read, root }: Site): Checks {
  const manifest = fields(tryParse(read('package.json')));
  const scripts = fields(manifest.scripts);
  const byLock = Object.entries(LOCK_FILES).find(([, file]) =>
    ['', 'b'].some((end) => existsSync(join(root ?? '', file + end))),
  );
  const runner = /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(string(manifest.packageManager))?.[0] ?? byLock?.[0] ?? 'npm';
  return named(
    // `npm init` writes a test script that only fails.
    (name) => Boolean(scripts[name]) && !string(scripts[name]).includes('no test specified'),
    (name) => (name === 'test' && runner !== 'bun' ? `${runner} test` : `${runner} run ${name}`),
  );
}

function recipes({ read }: Site, program: string, files: string[]): Checks {
  const text = files.map(read).find(Boolean) ?? '';
  return named(
    (name) => new RegExp(`^${name} *:(?!=)`, 'm').test(text),
    (name) => `${program} ${name}`,
  );
}

function python({ read }: Site): Checks {
  const settings = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements-dev.txt'].map(read).join('\n');
  const runner = ['uv', 'poetry'].find((name) => read(`${name}.lock`) !== null);
  const prefix = runner ? `${runner} run ` : '';
  return {
    ...(/\bruff\b/.test(settings) && { lint: `${prefix}ruff check` }),
    ...(/\bmypy\b/.test(settings) && { typecheck: `${prefix}mypy .` }),
    ...((/\bpytest\b/.test(settings) || read('pytest.ini') !== null) && { test: `${prefix}pytest` }),
  };
}

const BY_MANIFEST: Record<string, Checks> = {
  'Cargo.toml': { format: 'cargo fmt', build: 'cargo build', lint: 'cargo clippy', test: 'cargo test' },
  'go.mod': { build: 'go build ./...', lint: 'go vet ./...', test: 'go test ./...' },
  'pom.xml': { test: 'mvn test' },
  gradlew: { test: './gradlew test' },
  'mix.exs': { format: 'mix format', test: 'mix test' },
  'deno.json': { format: 'deno fmt', lint: 'deno lint', test: 'deno test' },
};

/** The project's check commands, from its files alone. What it names itself wins over a toolchain's default. */
export function detectChecks(site: Site): Checks {
  const found: Checks = Object.assign(
    {},
    ...Object.entries(BY_MANIFEST).map(([file, checks]) => site.read(file) !== null && checks),
    python(site),
    recipes(site, 'just', ['justfile', 'Justfile']),
    recipes(site, 'make', ['Makefile', 'makefile', 'GNUmakefile']),
    packageScripts(site),
  );
  return Object.fromEntries(JOBS.flatMap((job) => (found[job] ? [[job, found[job]]] : [])));
}
