import { takesValue } from './grammars.ts';
import { inputOf } from './printed.ts';
import type { ShellDialect, Step } from './step.ts';
import { inlineScriptAt, isShell, setOf, wrappedAt } from './words.ts';

// Which programs run another. The well-known ones are listed; any other is recognised by the shape of its arguments.

/** What a program runs: words, or a script for a shell. */
export type Launch = ({ words: string[] } | { script: string; dialect?: ShellDialect }) &
  Partial<Pick<Step, 'folder' | 'launched' | 'guessed' | 'remote'>>;

/** How far into an unknown program's arguments another command may start. */
const GUESSED_WORDS = 10;

/** Their arguments are never a command. */
const TAKE_DATA = setOf(`
  echo printf cat head tail less grep egrep rg ag sed awk jq yq cut sort uniq wc tr diff tee ls tree fd stat file du
  rm cp mv ln mkdir rmdir touch chmod chown tar zip unzip curl wget open code sleep test [ [[ true false read unset
  which whereis type command hash alias man tldr help info history whatis apropos say notify-send logger log ps pgrep pkill kill killall lsof
  git jj gh glab go cargo make pip pip3 docker podman nerdctl kubectl uv reins tsc eslint prettier psql sqlite3
`);
/** After one of these, another program's name is that of a package. */
const ABOUT_PACKAGES = setOf('install i add remove uninstall upgrade update search info show why which help use');
/** As another program's argument, each of these is far more often its subcommand: `aws s3 rm`. */
const ALSO_SUBCOMMANDS = setOf(
  'rm cp mv ln ls cat install patch kill touch find sort trash unlink truncate env exec eval source open wait set read',
);

/** PowerShell's cmdlets that only look or print. */
const CMDLET = /^(?:get|select|write|test|find|where|out|format|measure)-/;

const PACKAGE_MANAGERS = setOf('npm pnpm yarn bun');
/** What a package manager does itself. Any other word names a script, or a package's program. */
const PACKAGE_VERBS = setOf(`
  install i add a remove rm uninstall un update up upgrade link unlink list ls why view info audit outdated publish
  pack init create rebuild dedupe prune approve-builds config help patch store cache pm global test t
`);
const RUNS_A_PACKAGE =
  /^(?:npx|bunx|pnpx|uvx|(?:uv|poetry|pipenv|pdm|pipx|hatch|rye|pixi) run|uv tool run|bundle exec)(?= )/;
const LAUNCHER_VALUES = setOf(
  '-p --package --with --from --python --project -C --directory --group --extra --env-file',
);
const INTERPRETERS = /^(?:node|tsx|ts-node|python[\d.]*|py|ruby|php|perl)$/;
const ENTERS_CONTAINER = /^(?:docker|podman|nerdctl|docker-compose|kubectl|oc)$/;
const CONTAINER_VALUES = setOf(`
  -e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --entrypoint --platform
  -m --memory --cpus -c --container -n --namespace --index
`);
const SSH_VALUES = setOf('-i -p -l -o -F -J -L -R');

/** The words from the first that is neither an option nor the value of one. */
function afterOptions(args: string[], isValued: (option: string) => boolean): string[] {
  let at = 0;
  while (args[at]?.startsWith('-')) at += isValued(args[at] ?? '') ? 2 : 1;
  return args.slice(at);
}

function after(args: string[], word: RegExp): string[] {
  const index = args.findIndex((arg) => word.test(arg));
  return index === -1 ? [] : args.slice(index + 1);
}

const scripted = (words: string[], dialect?: ShellDialect): Launch[] => [{ script: words.join(' '), dialect }];

/** A command line that the program is handed as text. */
function scriptsOf(step: Step): Launch[] | null {
  const { program, args } = step;
  const inline = args[inlineScriptAt(program, args)];
  if (inline !== undefined) return scripted([inline]);
  if (isShell(program) && args.every((arg) => arg.startsWith('-'))) return scripted([inputOf(step)]);
  switch (program) {
    case 'eval':
      return scripted(args);
    case 'watch':
      return scripted(afterOptions(args, (option) => option === '-n' || option === '--interval'));
    case 'env':
      return args[0] === '-S' ? scripted(args.slice(1)) : null;
    case 'npx':
      return /^(?:-c|--call)$/.test(args[0] ?? '') ? [{ script: args[1] ?? '', launched: true }] : null;
    case 'su':
    case 'flock':
    case 'script': {
      const [script] = after(args, /^(?:-[a-z]*c|--command)$/);
      return script ? scripted([script]) : null;
    }
    case 'pwsh':
    case 'powershell':
      return scripted(after(args, /^-c(?:ommand)?$/i), 'powershell');
    case 'cmd':
      return scripted(after(args, /^\/+[ck]$/i), 'powershell');
    case 'concurrently':
      return args.filter((arg) => arg.includes(' ')).map((script) => ({ script }));
    case 'ssh':
      return [
        {
          script: afterOptions(args, (option) => SSH_VALUES.has(option))
            .slice(1)
            .join(' '),
          remote: true,
        },
      ];
    default:
      return null;
  }
}

/** `sudo`, `env`, `time` and the like. */
function wrappedBy({ program, args }: Step): Launch[] | null {
  const at = wrappedAt([program, ...args], 0) - 1;
  if (at < 0) return null;
  const options = [program, ...args.slice(0, at)].join(' ');
  const folder = /(?:^| )(?:env.* -C |sudo.* -D |--chdir[= ])(\S+)/.exec(options)?.[1];
  return [{ words: args.slice(at), folder }];
}

function foundBy({ program, args }: Step): Launch[] | null {
  if (program !== 'find') return null;
  return args.flatMap((arg, at) => {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(arg)) return [];
    const end = args.findIndex((word, index) => index > at && (word === ';' || word === '+'));
    return { words: args.slice(at + 1, end < 0 ? undefined : end) };
  });
}

/** `prisma@6` and `node_modules/vitest/vitest.mjs` are `prisma` and `vitest`. */
function launching([name = '', ...rest]: string[], folder?: string): Launch[] {
  const program = name.includes('node_modules/') ? name.replace(/\.[cm]?js$/, '') : name.replace(/(?<=.)@.*/, '');
  return [{ words: [program, ...rest], launched: true, folder }];
}

/** Where a package manager's own options send it. The folder of a workspace that is chosen by name is not known. */
export function workspaceOf({ program, args }: Step): { folder?: string; byName: boolean } {
  if (!PACKAGE_MANAGERS.has(program) && program !== 'make') return { byName: false };
  const words = args.flatMap((arg) => (arg.startsWith('--') ? arg.split('=') : arg));
  const byName = words.some(
    (word) => /^(?:--filter|-F|--workspace)$/.test(word) || (word === '-w' && program === 'npm'),
  );
  return {
    folder: after(words, /^(?:-C|--dir|--directory|--prefix|--cwd)$/)[0],
    byName: byName || args[0] === 'workspace',
  };
}

/** A package manager's subcommand and what follows it, past its options and its choice of workspace. */
function packageCall({ program, args }: Step): string[] {
  const skipOptions = (words: string[]): string[] => afterOptions(words, (option) => takesValue(program, option));
  const words = skipOptions(args);
  const [verb = '', ...rest] = /^workspaces?$/.test(words[0] ?? '') ? skipOptions(words.slice(2)) : words;
  return [verb, ...skipOptions(rest)];
}

/** The script of package.json that the step names, if it names one. */
export function packageScriptOf(step: Step): string | undefined {
  if (!PACKAGE_MANAGERS.has(step.program)) return undefined;
  const [verb = '', name] = packageCall(step);
  if (verb === 'run' || verb === 'run-script') return name;
  // Bun has a test runner of its own.
  if (verb === 'test' || verb === 't') return step.program === 'bun' ? undefined : 'test';
  if (step.program === 'npm') return /^(?:start|stop|restart)$/.test(verb) ? verb : undefined;
  if (step.program === 'bun' && verb === 'build') return undefined;
  return PACKAGE_VERBS.has(verb) || /^(?:exec|dlx|x|)$/.test(verb) ? undefined : verb;
}

function launchedBy(step: Step): Launch[] | null {
  const { program, args } = step;
  const skipOptions = (words: string[]): string[] => afterOptions(words, (option) => LAUNCHER_VALUES.has(option));
  const words = skipOptions(args);
  const launcher = RUNS_A_PACKAGE.exec(`${program} ${words[0]} ${words[1]} `)?.[0];
  if (launcher) return launching(skipOptions(words.slice(launcher.split(' ').length - 1)));
  if (isShell(program) || program === 'source' || program === '.') return args.includes('-n') ? [] : launching(words);
  if (INTERPRETERS.test(program))
    return args.some((arg) => /^-[a-z]*[cep]$|^--eval$/.test(arg) && arg === args[0]) ? [] : launching(words);
  if (!PACKAGE_MANAGERS.has(program)) return null;
  const [verb = '', ...rest] = packageCall(step);
  const { folder } = workspaceOf(step);
  if (/^(?:exec|dlx|x)$/.test(verb)) return launching(skipOptions(rest), folder);
  const script = packageScriptOf(step);
  if (!script || ALSO_SUBCOMMANDS.has(script) || PACKAGE_VERBS.has(script)) return [];
  return launching(args.slice(args.indexOf(script)), folder);
}

/** `docker compose exec web COMMAND`. */
function containedBy({ program, args }: Step): Launch[] | null {
  if (!ENTERS_CONTAINER.test(program)) return null;
  const [, ...rest] = afterOptions(after(args, /^(?:exec|run)$/), (option) => CONTAINER_VALUES.has(option));
  const words = program === 'kubectl' || program === 'oc' ? after(args, /^--$/) : rest;
  return [{ words, launched: true, remote: true }];
}

/** Each place where a command could start. What follows a program that reins knows is that program's to explain. */
function candidatesIn(args: string[]): Launch[] {
  const follows = /^(?:exec|run)$/.test(args[0] ?? '');
  const launches: Launch[] = [];
  for (const [at, word] of args.slice(0, Math.min(GUESSED_WORDS, args.length - 1)).entries()) {
    const mayBeValue = /^--[^=]+$/.test(args[at - 1] ?? '');
    if (ABOUT_PACKAGES.has(word)) break;
    if (mayBeValue || !/^[\w./][\w./-]*$/.test(word)) continue;
    if (follows || !ALSO_SUBCOMMANDS.has(word)) launches.push({ words: args.slice(at), launched: true, guessed: true });
    // As a wrapper's argument, `test` names an environment.
    if (PACKAGE_MANAGERS.has(word) || (TAKE_DATA.has(word) && word !== 'test')) break;
  }
  return launches;
}

/** Anything may be a wrapper: of secrets, of a toolchain, or a project's own script. */
function guessedOf({ program, args, guessed, runner }: Step): Launch[] {
  const runsAnother = /^(?:reins queue|git bisect run|git submodule foreach)\b/.test(
    [program, ...args.slice(0, 2)].join(' '),
  );
  const takesData = TAKE_DATA.has(program) || CMDLET.test(program) || ABOUT_PACKAGES.has(args[0] ?? '');
  if (guessed || (takesData && !runsAnother)) return [];
  const [script] = after(args, /^--(?:command|run)$/);
  if (script?.includes(' ')) return [{ script, launched: true }];
  const passedOn = after(args, /^--$/);
  if (!/^[\w./]/.test(passedOn[0] ?? '')) return candidatesIn(args);
  // `dotenv -- CMD`, `op run -- CMD`. What a package's script is handed there may as well be a test's name.
  return [{ words: passedOn, launched: true, guessed: runner !== null && packageScriptOf(runner) !== undefined }];
}

/** What a step runs in its turn. */
export function launchesOf(step: Step): Launch[] {
  const launches =
    scriptsOf(step) ?? wrappedBy(step) ?? foundBy(step) ?? launchedBy(step) ?? containedBy(step) ?? guessedOf(step);
  return launches.filter((launch) => ('words' in launch ? launch.words[0] : launch.script));
}
