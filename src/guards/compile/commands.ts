// Which words name a command. A word that may be anything else gives nothing.

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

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
const SUBCOMMANDS = setOf(`
  install i ci add remove uninstall update upgrade audit fix link publish run exec build dev start test deploy release
  push pull commit reset restore revert stash clean checkout switch rebase merge tag apply destroy delete migrate db
  compose system volume prune up down pr get sync
`);
/** An option, the current folder, or a task such as `db:drop`. */
const ARGUMENT = /^(?:--?[A-Za-z\d][\w-]*|\.|[a-z]+:[a-z:]+)$/;
const PLAIN_COMMAND = /^(?:\.\/)?[a-z][\w./-]*(?: [\w.:/=@+-]+){0,6}$/;

const BRANCH = '(?:directly |straight )?(?:to|on|onto) (?:the )?`?(main|master|develop|trunk)`?(?: branch)?';
/** What people call some uses of Git. `$1` is the branch. */
const NAMED: [RegExp, string][] = [
  [/^(?:git )?force[- ]?push(?:es|ing)?$|^push (?:with )?(?:--force|-f)$/i, 'git push --force'],
  [new RegExp(`^force[- ]?push(?:es|ing)? ${BRANCH}$`, 'i'), 'git push --force origin $1'],
  [new RegExp(`^push(?:es|ing)? ${BRANCH}$`, 'i'), 'git push origin $1'],
  [
    /^(?:commit with )?`?--no-verify`?$|^(?:skip|bypass)(?:ping|ing)? (?:the )?(?:pre-commit|commit|git) hooks?$/i,
    'git commit --no-verify',
  ],
  [/^hard[- ]resets?$|^reset --hard$/i, 'git reset --hard'],
  [/^amend(?:ing)?(?: (?:a )?commits?)?$|^`?--amend`?$/i, 'git commit --amend'],
];

const unquoted = (words: string): string => words.replace(/^(["'`])(.*)\1$/, '$2');
const programOf = (command: string): string => command.replace(/ .*/, '').replace('./', '');

const isKnown = (program: string): boolean =>
  UNMISTAKABLE.has(program) || WITH_SUBCOMMANDS.has(program) || RIVALS.some((rivals) => rivals.has(program));

/** The command of an action such as "force-push". */
export function namedCommand(words: string): string | null {
  const named = NAMED.find(([name]) => name.test(words));
  return named ? words.replace(...named) : null;
}

/** A well-known program, alone or with what are clearly its arguments. */
export function spelledCommand(words: string): string | null {
  const text = unquoted(words);
  const [first = '', ...rest] = text.split(' ');
  const command = [first.toLowerCase(), ...rest].join(' ');
  if (!PLAIN_COMMAND.test(command) || !isKnown(programOf(command))) return null;
  return text !== words || rest.every((word) => SUBCOMMANDS.has(word) || ARGUMENT.test(word)) ? command : null;
}

/** The command in "never use …", or with `run` in "never run …", after which a script or any code with arguments is one. */
export function forbiddenCommand(words: string, run: boolean): string | null {
  const command = spelledCommand(words);
  if (command?.includes(' ') || UNMISTAKABLE.has(command ?? '') || (command && run)) return command;
  const code = /^`(.*)`$/.exec(words)?.[1] ?? '';
  return run && PLAIN_COMMAND.test(code) && /[ ./]/.test(code) ? code : namedCommand(words.replace(/^an? /, ''));
}

export const areRivals = (a: string, b: string): boolean =>
  programOf(a) !== programOf(b) && RIVALS.some((rivals) => rivals.has(programOf(a)) && rivals.has(programOf(b)));

/** How a package manager is told to install; null for any other program. */
export const installing = (program: string): string | null =>
  /^(?:npm|pnpm|yarn|bun|pip3?|poetry|pipenv|conda)$/.test(program) ? `${program} install` : null;
