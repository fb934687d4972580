import { fields, string } from '../../base/json.ts';
import { commandsReached, RECIPE_FILES, type ReachedCommand } from './commands-reached.ts';
import { managerOf } from './packages.ts';
import type { ProjectFolder } from './project-folder.ts';
import { pythonChecks } from './python.ts';

const JOBS = ['format', 'build', 'lint', 'typecheck', 'test'] as const;
type Job = (typeof JOBS)[number];
export type Checks = Partial<Record<Job, string>>;

const OTHER_NAMES: Record<string, string[]> = { format: ['fmt'], typecheck: ['type-check', 'check-types', 'types'] };

/** For each job, the command for the first of its names that the project has. */
const named = (has: (name: string) => boolean, command: (name: string) => string): Checks =>
  Object.fromEntries(
    JOBS.flatMap((job) => {
      const name = [job, ...(OTHER_NAMES[job] ?? [])].find(has);
      return name ? [[job, command(name)]] : [];
    }),
  );

function packageScripts(folder: ProjectFolder): Checks {
  const scripts = fields(folder.manifest.scripts);
  const { name: runner } = managerOf(folder);
  return named(
    // `npm init` writes a test script that only fails.
    (name) => Boolean(scripts[name]) && !string(scripts[name]).includes('no test specified'),
    (name) => (name === 'test' && runner !== 'bun' ? `${runner} test` : `${runner} run ${name}`),
  );
}

/** Bun has a test runner of its own, which needs no script. */
const bunChecks = (folder: ProjectFolder): Checks =>
  managerOf(folder).name === 'bun' && folder.find('*.test.*', '*.spec.*').length ? { test: 'bun test' } : {};

function recipes(folder: ProjectFolder, program: keyof typeof RECIPE_FILES): Checks {
  const text = RECIPE_FILES[program].map((file) => folder.read(file)).find(Boolean) ?? '';
  return named(
    (name) => new RegExp(`^${name} *:(?!=)`, 'm').test(text),
    (name) => `${program} ${name}`,
  );
}

function cargoChecks(folder: ProjectFolder): Checks {
  if (!folder.has('Cargo.toml')) return {};
  const scope = /^\[workspace\]/m.test(folder.read('Cargo.toml')) ? ' --workspace' : '';
  // In a project that does not use it, the formatter would rewrite every file.
  const isFormatted =
    folder.find('rustfmt.toml', '.rustfmt.toml').length > 0 ||
    folder.find('.github/workflows', ':(glob)*.md').some((file) => /cargo (?:\+\S+ )?fmt/.test(folder.read(file)));
  // Some distributions package Cargo without these two.
  const isAvailable = (part: string): boolean => folder.canRun(`cargo-${part}`) || !folder.canRun('cargo');
  return {
    ...(isFormatted && isAvailable('fmt') && { format: 'cargo fmt' }),
    build: `cargo build${scope}`,
    ...(isAvailable('clippy') && { lint: `cargo clippy${scope}` }),
    test: `cargo test${scope}`,
  };
}

const BY_MANIFEST: Record<string, Checks> = {
  // Without -o, Go leaves the program of a module with one package in the working tree.
  'go.mod': { build: 'go build -o /dev/null ./...', lint: 'go vet ./...', test: 'go test ./...' },
  'pom.xml': { test: 'mvn test' },
  gradlew: { test: './gradlew test' },
  'mix.exs': { format: 'mix format', test: 'mix test' },
  'deno.json': { format: 'deno fmt', lint: 'deno lint', test: 'deno test' },
};

/** A tool that mends what it can still fails on the rest, so it does the work of the same tool checking. */
const MODE_OPTION = /^--(?:fix|write|check)$/;

const identityOf = ({ folder, words }: ReachedCommand): string =>
  [folder, ...words.filter((word) => !MODE_OPTION.test(word))].join(' ');

/** Leaves out each check whose every command another job runs, as when the test script begins with the linter. */
function withoutRepeats(folder: ProjectFolder, checks: Checks): Checks {
  const commandsOf = (job: Job): ReachedCommand[] => commandsReached(folder, checks[job] ?? '');
  const kept = { ...checks };
  for (const job of ['lint', 'typecheck', 'build'] as const) {
    // The checks that remain may need what the build makes.
    if (job === 'build' && (kept.lint || kept.typecheck)) break;
    const others = JOBS.filter((other) => other !== job && kept[other]).flatMap(commandsOf);
    const elsewhere = others.filter(({ decides }) => decides).map(identityOf);
    const own = commandsOf(job).map(identityOf);
    if (own.length && own.every((command) => elsewhere.includes(command))) delete kept[job];
  }
  return kept;
}

/** The project's check commands. What it names itself wins over a toolchain's default. */
export function detectChecks(folder: ProjectFolder): Checks {
  const found: Checks = Object.assign(
    cargoChecks(folder),
    ...Object.entries(BY_MANIFEST).map(([file, checks]) => folder.has(file) && checks),
    pythonChecks(folder),
    bunChecks(folder),
    recipes(folder, 'just'),
    recipes(folder, 'make'),
    packageScripts(folder),
  );
  return withoutRepeats(folder, Object.fromEntries(JOBS.flatMap((job) => (found[job] ? [[job, found[job]]] : []))));
}
