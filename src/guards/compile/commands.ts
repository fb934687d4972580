import { unmask } from '../../language/sentences.ts';
import { setOf } from '../../shell/words.ts';
import type { Setting } from './check.ts';

// Which words name a command. A word that may be anything else gives nothing.

/** Programs that do one another's job. */
const RIVALS = [
  'npm pnpm yarn bun npx pnpx bunx',
  'pip pip3 uv poetry pipenv conda mamba pdm pipx uvx',
  'python python3 uv poetry',
  'docker podman nerdctl',
  'docker-compose docker podman',
  'grep rg ripgrep ag',
  'find fd',
  'curl wget',
  'terraform tofu',
  'mvn mvnw gradle gradlew',
  'make just',
  'rm trash',
].map(setOf);

/** Each is a program and nothing else, so it can be forbidden by its name alone. */
const UNMISTAKABLE = setOf('npm pnpm yarn bun npx pip pip3 pipenv conda sudo brew docker-compose pkill killall wget');
const WITH_SUBCOMMANDS = setOf(`
  git gh cargo go kubectl helm prisma rails rake bundle composer apt apt-get pulumi vercel wrangler firebase supabase
  alembic dotnet chmod chown kill sed
`);
/** Between backticks these are programs. In plain words they may be a language or a library. */
const TOOLS = setOf(`
  node deno ts-node tsx tsc jest vitest mocha pytest eslint prettier biome ruff black mypy pyright golangci-lint gofmt
  rustfmt turbo nx mise task drizzle-kit playwright xcodebuild swift flutter dart mix php artisan psql mysql sqlite3
  aws gcloud az fly heroku netlify next vite webpack tox nox pre-commit rspec rubocop phpunit cmake ctest bazel zig nix
`);
const SUBCOMMANDS = setOf(`
  install i ci add remove uninstall update upgrade audit fix link publish run exec build dev start test deploy release
  push pull commit reset restore revert stash clean checkout switch rebase merge tag apply destroy delete migrate db
  compose system volume prune up down pr get sync
`);
/** An option, the current folder, or a task such as `db:drop`. */
const ARGUMENT = /^(?:--?[A-Za-z\d][\w-]*|\.|[a-z]+:[a-z:]+)$/;
const PLAIN_COMMAND = /^(?:[A-Z_]+=\w+ )*(?:\.\/)?[a-z][\w./-]*(?: [\w.:/=@+,-]+){0,10}$/;
/** They open a line of code, and no command. */
const KEYWORDS = setOf('import from export const let var async await new use as return throw type class def for if');
/** `<file>`, `[options]`, `...` and what follows them stand for any arguments. */
const PLACEHOLDERS = / (?:<[^>]*>|\[[^\]]*\]|\{[^}]*\}|\.\.\.|…)(?: (?:<[^>]*>|\[[^\]]*\]|\.\.\.))*$/;

export const programOf = (command: string): string => command.replace(/^(?:\w+=\S* )*(?:\.\/)?| .*/g, '');

const isKnown = (program: string): boolean =>
  UNMISTAKABLE.has(program) || WITH_SUBCOMMANDS.has(program) || RIVALS.some((rivals) => rivals.has(program));

/** What stands between backticks or quotation marks, if the words are just that. */
export const codeOf = (words: string): string | undefined =>
  /^(["'`])((?:(?!\1).)+)\1$/.exec(words)?.slice(2).map(unmask)[0];

/** A well-known program, alone or with what are clearly its arguments. */
export function spelledCommand(words: string): string | null {
  const code = codeOf(words)?.replace(PLACEHOLDERS, '');
  const [first = '', ...rest] = (code ?? words).split(' ');
  const command = code ?? [first.toLowerCase(), ...rest].join(' ');
  if (!PLAIN_COMMAND.test(command)) return null;
  const program = programOf(command);
  if (code) return isKnown(program) || TOOLS.has(program) || /^\.\/|\.sh$/.test(first) ? command : null;
  return isKnown(program) && rest.every((word) => SUBCOMMANDS.has(word) || ARGUMENT.test(word)) ? command : null;
}

/** The command in "run …", after which a script of the project, or any code with arguments, is one. */
export function runCommand(words: string, setting: Setting): string | null {
  const code = codeOf(words)?.replace(PLACEHOLDERS, '') ?? '';
  const isCommand = PLAIN_COMMAND.test(code) && /[ ./]/.test(code) && !KEYWORDS.has(programOf(code));
  return spelledCommand(words) ?? setting.scriptCommand(code) ?? (isCommand ? code : null);
}

/** The command in "never use …", where a lone name is as likely to be a library. */
export function usedCommand(words: string, setting: Setting): string | null {
  const code = codeOf(words) ?? '';
  const command = spelledCommand(words);
  if (command) return command.includes(' ') || UNMISTAKABLE.has(command) || code.includes('/') ? command : null;
  if (code.includes(':')) return setting.scriptCommand(code) ?? null;
  return / --?[a-z]/.test(code) ? runCommand(words, setting) : null;
}

export const areRivals = (a: string, b: string): boolean =>
  programOf(a) !== programOf(b) && RIVALS.some((rivals) => rivals.has(programOf(a)) && rivals.has(programOf(b)));

/** How a package manager is told to install; null for any other program. */
export const installing = (program: string): string | null =>
  /^(?:npm|pnpm|yarn|bun|pip3?|poetry|pipenv|conda)$/.test(program) ? `${program} install` : null;

/** "npm/yarn" is a list of programs. */
export const unslashed = (words: string): string =>
  /^[a-z]+(?:\/[a-z]+)+$/i.test(words) ? words.replaceAll('/', ', ') : words;
