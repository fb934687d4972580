import { remembering } from '../base/remembering.ts';
import { anyOf } from '../base/text.ts';
import { type Invocation, invocationsOf, writesOf } from '../shell/invocations.ts';
import { launchesOf } from '../shell/launchers.ts';
import { gitCall, hasOption, operands } from '../shell/words.ts';
import type { Check } from './events.ts';

/** What a command line is for, as far as its words tell. */
export interface Purpose {
  checks: Check[];
  /** Its exit code is that of a check, not of a filter or of something else that it runs. */
  checkDecides: boolean;
  /** The invocations, by index, that run the checks. */
  checkers: number[];
  /** It only looks, so whatever its output says is about something else. */
  viewing: boolean;
  /** It prints the environment or a credentials file. */
  readsSecrets: boolean;
}

const set = (words: string): Set<string> => new Set(words.split(' '));

const PRINTERS = set(
  'cat head tail less more bat nl sed awk grep egrep rg jq yq cut sort strings xxd od tac type Get-Content',
);
const VIEWERS = set(
  'ls tree find fd wc pwd cd echo printf which whoami file stat du df diff uniq tr date true basename dirname realpath readlink column test [ sleep ps uname',
);
/** Programs around a check that are never the ones to fail. */
const PREPARERS = set('cd export source . set tail head tee cat');
const GIT_VIEWS = set(
  'diff log show blame grep ls-files ls-tree cat-file rev-parse rev-list merge-base shortlog describe reflog',
);

const CHECK_PROGRAMS: [Check, Set<string>][] = [
  [
    'test',
    set(
      'pytest py.test unittest tox nox jest vitest mocha ava tap jasmine karma rspec phpunit pest ctest gotestsum bats prove behave cucumber busted',
    ),
  ],
  [
    'lint',
    set(
      'lint eslint biome oxlint stylelint prettier ruff flake8 pylint black golangci-lint staticcheck gofmt rubocop shellcheck ktlint swiftlint pre-commit',
    ),
  ],
  ['types', set('tsc vue-tsc tsgo mypy pyright basedpyright ty flow')],
  ['build', set('tsc webpack rollup esbuild tsup gcc g++ clang javac rustc ninja msbuild')],
];

/** Programs whose operands name a task. */
const TASK_RUNNERS = set(
  'npm pnpm yarn bun deno make just task mise turbo nx cargo go dotnet swift mix rake rails composer mvn mvnw gradle gradlew sbt bazel flutter dart zig stack cabal hatch pdm poe xcodebuild cmake vite next ng playwright cypress',
);
const INSTALLING = set('install i add remove uninstall update view info get doc list why create init');
const TASKS: [Check[], RegExp][] = [
  [['test'], /(?:^|[:_/-])(?:tests?|specs?|e2e|coverage|nextest)(?:$|[:_.-])|^t$|[a-z]Tests?$/],
  [['lint'], /(?:^|[:_/-])(?:lint|clippy|vet|fmt|format|analyze)(?:$|[:_.-])/],
  [['types'], /type[-:_]?check|check[-:_]types|^(?:tsc|types)$/],
  [['build'], /(?:^|[:_/-])(?:build|compile|assemble|package)(?:$|[:_.-])/],
  [['test', 'lint', 'types', 'build'], /^(?:ci|check|checks|verify|validate|all|pre-?commit|pre-?push)(?:$|[:_.-])/],
];

/** Programs that run another: how many words to skip to reach it. */
const LAUNCHERS =
  /^(?:npx|bunx|uvx|(?:npm|pnpm|yarn|bun|bundle|mise) (?:exec|dlx|x)|(?:uv|poetry|pipenv|pdm|pipx|conda|coverage) run|python[\d.]* -m)(?= )/;
const INTERPRETERS = /^(?:(?:ba|z)?sh|node|tsx|python[\d.]*|ruby|php|perl)$/;

function checksOfTasks(tasks: string[]): Check[] {
  return TASKS.flatMap(([checks, pattern]) => (tasks.some((task) => pattern.test(task)) ? checks : []));
}

function checksOfProgram(program: string, args: string[]): Check[] {
  if (args.some((arg) => /^--(?:version|help|collect-only|list(?:Tests)?|no-run)$|^-list$/.test(arg))) return [];
  const launcher = LAUNCHERS.exec(`${program} ${args[0]} `)?.[0];
  if (launcher) {
    const rest = args.slice(launcher.includes(' ') ? 1 : 0);
    const at = rest.findIndex((arg) => !arg.startsWith('-'));
    return at < 0 ? [] : checksOfProgram(rest[at]?.replace(/(?<=.)@.*/, '') ?? '', rest.slice(at + 1));
  }
  const named = CHECK_PROGRAMS.flatMap(([check, programs]) => (programs.has(program) ? check : []));
  if (named.length) return named;

  const words = operands(args.includes('--') ? args.slice(0, args.indexOf('--')) : args);
  if (TASK_RUNNERS.has(program)) return checksOfRunner(program, words);
  if (program === 'node' && args.includes('--test')) return ['test'];
  // A script says what it is for in its name: ./run-tests.sh, node test.js, python manage.py test.
  const script = INTERPRETERS.test(program) ? words.slice(0, 2) : [program].filter((name) => /[._-]/.test(name));
  return checksOfTasks(
    script
      .filter((word) => !/\s/.test(word))
      .map((word) => word.replace(/.*\/|\.(?=test|spec)/g, '-').replace(/^-/, '')),
  );
}

/** Also what it passes on, as in `dotenv -- vitest` and `docker compose exec app pytest`. */
function checksOfInvocation(invocation: Invocation): Check[] {
  const { program, args } = invocation;
  const own = checksOfProgram(program, args);
  if (own.length || !(args.includes('--') || /^(?:docker|podman|uv$)/.test(program))) return own;
  return launchesOf(invocation).flatMap((launch) => {
    const [name = '', ...rest] = 'words' in launch && !launch.guessed ? launch.words : [];
    return checksOfProgram(name, rest);
  });
}

function checksOfRunner(program: string, words: string[]): Check[] {
  // Cargo takes a toolchain first, as in `cargo +nightly test`.
  const first = words.find((word) => !word.startsWith('+')) ?? '';
  if (/^(?:mvnw?|gradlew?)$/.test(program) && words.some((word) => /^(?:install|package|build)$/.test(word)))
    return ['build', 'test'];
  if (INSTALLING.has(first) || (program === 'npm' && first === 'ci')) return [];
  if (program === 'make' && !first) return ['build'];
  if (program === 'cargo' && first === 'check') return ['build', 'types'];
  // After a compiler's subcommand come packages and files, whose names mean nothing here.
  if (program === 'go' || program === 'cargo') return checksOfTasks([first]);
  const tasks = words.slice(0, 4);
  return [
    ...checksOfTasks(tasks),
    ...CHECK_PROGRAMS.flatMap(([check, programs]) => (tasks.some((task) => programs.has(task)) ? check : [])),
  ];
}

const CREDENTIALS_FILE = anyOf(
  [
    /^\.env(?:rc|\.[\w.*-]+|\*)?$|^(?:\.dev\.vars|environ)$|\.(?:env|tfvars|tfstate)$/, // Variables
    /^\.(?:bashrc|zshrc|zshenv|z?profile|bash_profile)$/, // Shells
    /^\.(?:npmrc|pypirc|netrc|pgpass|my\.cnf|git-credentials|s3cfg|(?:mcp|claude)\.json)$/, // Tools
    /^(?:credentials|kubeconfig|rclone\.conf|wp-config\.php|local\.settings\.json)$/,
    /^id_(?:rsa|dsa|ecdsa|ed25519)$|\.(?:pem|key)$/, // Keys
    /(?:credentials?|secrets?|\bauth|creds|service[_-]?account[\w-]*)\.(?:json|ya?ml|toml|ini|txt|properties)$/,
  ],
  'i',
);
const CREDENTIALS_PATHS = [
  '.kube/config',
  '.docker/config.json',
  'gh/hosts.yml',
  '.git/config',
  '.m2/settings.xml',
  '.gradle/gradle.properties',
];

export function isCredentialsFile(path: string): boolean {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  if (name.length > 100 || /\.(?:example|sample|template|dist)$/.test(name)) return false;
  return CREDENTIALS_FILE.test(name) || CREDENTIALS_PATHS.some((ending) => path.endsWith(ending));
}

/** Commands that print a secret, each from its start. */
const PRINTS_A_SECRET = anyOf([
  /gh auth (?:token|status .*(?:-t|--show-token))/,
  /git (?:remote (?:-v|get-url)|config .*(?:-l|url)|credential)/,
  /gcloud .*(?:print-\w+-token|secrets versions access)/,
  /aws .*(?:configure (?:get|export)|get-secret-value|get-parameter|get-login-password|create-access-key)/,
  /az .*(?:create-for-rbac|credential (?:reset|show)|secret show|appsettings list|connection-string)/,
  /kubectl .*(?:get secrets?|config view)/,
  /docker(?:-compose)? .*(?:inspect|config)/,
  /(?:vault|op) .*\b(?:read|get)|doppler secrets|sops (?:-d|--decrypt|decrypt)|ansible-vault view|security find-/,
  /heroku config|railway variables|(?:terraform|tofu) output|rails credentials:show|npm config (?:get|list)/,
]);
const SECRET_PRINTERS = new RegExp(`^(?:${PRINTS_A_SECRET.source})`);
const RUNS_ELSEWHERE = /^(?:ssh|docker|docker-compose|podman|kubectl)$/;

/** In a container or on a server, as with `ssh web cat .env`. */
function printsSecretsElsewhere(invocation: Invocation): boolean {
  return launchesOf(invocation).some((launch) => {
    if ('script' in launch) return invocationsOf(launch.script).some(printsSecrets);
    const [program = '', ...args] = launch.words;
    return printsSecrets({ ...invocation, program, args });
  });
}

function printsSecrets(invocation: Invocation): boolean {
  const { program, args, captured } = invocation;
  if (captured || writesOf(invocation).length) return false;
  if (program === 'env' || program === 'printenv') return true;
  if (program === 'set' || program === 'export' || program === 'declare')
    return args.every((arg) => /^-[px]$/.test(arg));
  if (program === 'echo' || program === 'printf') return args.some((arg) => /\$[{(]?[A-Za-z_]/.test(arg));
  if (PRINTERS.has(program)) return args.some(isCredentialsFile);
  if (INTERPRETERS.test(program)) return args.some((arg) => /process\.env|os\.environ|getenv|\bENV\b/.test(arg));
  if (program === 'git' && args.some((arg) => isCredentialsFile(arg.replace(/^\w*:/, '')))) return true;
  if (RUNS_ELSEWHERE.test(program) && printsSecretsElsewhere(invocation)) return true;
  return SECRET_PRINTERS.test(`${program} ${args.join(' ')}`);
}

function onlyViews(invocation: Invocation): boolean {
  const { program, args } = invocation;
  if (writesOf(invocation).some((file) => file !== '/dev/null')) return false;
  if (program === 'sed') return !args.some((arg) => /^(?:-[a-zA-Z]*i|--in-place)/.test(arg));
  if (program === 'find') return !hasOption(args, '-delete') && !hasOption(args, '-exec');
  return PRINTERS.has(program) || VIEWERS.has(program) || GIT_VIEWS.has(gitCall(invocation)?.verb ?? '');
}

export const purposeOf = remembering((command): Purpose => {
  const invocations = invocationsOf(command);
  const viewing = invocations.every(onlyViews);
  const checksOfEach = viewing ? [] : invocations.map(checksOfInvocation);
  const checks = [...new Set(checksOfEach.flat())];
  const checkDecides =
    checks.length > 0 &&
    invocations.every(({ program }, index) => checksOfEach[index]?.length || PREPARERS.has(program));
  const checkers = checksOfEach.flatMap(({ length }, index) => (length ? index : []));
  return { checks, checkDecides, checkers, viewing, readsSecrets: invocations.some(printsSecrets) };
});
