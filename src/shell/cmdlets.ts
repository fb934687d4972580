import { posix } from 'node:path';
import { portablePath, programName } from './words.ts';

// PowerShell's cmdlets, put as the POSIX commands that do the same, so that one rule covers both shells.

/** A cmdlet's arguments, by what they mean. */
interface Parameters {
  paths: string[];
  /** What the cmdlet takes after its path: a destination, a new name or a text. */
  second: string;
  has(name: string): boolean;
  value(name: string): string | undefined;
}

interface Command {
  words: string[];
  /** The text that it writes. */
  input?: string;
}

const VALUED = `path literalpath filepath destination newname name value itemtype encoding filter include exclude
  erroraction outfile uri inputobject argumentlist workingdirectory`.split(/\s+/);

const writing = (options: string[], { paths, second }: Parameters): Command => ({
  words: ['tee', ...options, ...paths],
  input: second,
});

const removing = ({ paths, has }: Parameters): Command => ({
  words: ['rm', ...(has('recurse') ? ['-r'] : []), ...(has('force') ? ['-f'] : []), ...paths],
});

const renaming = ({ paths: [path = ''], second }: Parameters): Command => ({
  words: ['mv', path, posix.join(posix.dirname(path), portablePath(second))],
});

function creating(given: Parameters): Command {
  const path = posix.join(given.paths[0] ?? '.', given.value('name') ?? '');
  return /^d/i.test(given.value('itemtype') ?? '')
    ? { words: ['mkdir', path] }
    : writing([], { ...given, paths: [path] });
}

const downloading = ({ value }: Parameters): Command => ({
  words: ['curl', '-o', portablePath(value('outfile') ?? '/dev/null')],
});

const moving =
  (program: string) =>
  ({ paths, second }: Parameters): Command => ({ words: [program, ...paths, portablePath(second || '.')] });

const taking =
  (program: string) =>
  ({ paths }: Parameters): Command => ({ words: [program, ...paths] });

/** `second` names the parameter that follows the path, for a cmdlet that has one. */
const CMDLETS: { names: string; second?: string; as(given: Parameters): Command }[] = [
  { names: 'remove-item ri rm rmdir rd del erase', as: removing },
  { names: 'move-item mi mv move', second: 'destination', as: moving('mv') },
  { names: 'copy-item cpi cp copy', second: 'destination', as: moving('cp') },
  { names: 'rename-item rni ren', second: 'newname', as: renaming },
  { names: 'new-item ni', second: 'value', as: creating },
  { names: 'set-content sc clear-content clc', second: 'value', as: (given) => writing([], given) },
  { names: 'add-content ac', second: 'value', as: (given) => writing(['-a'], given) },
  {
    names: 'out-file tee-object tee',
    second: 'inputobject',
    as: (given) => writing(given.has('append') ? ['-a'] : [], given),
  },
  { names: 'invoke-webrequest iwr invoke-restmethod irm', as: downloading },
  { names: 'set-location sl cd chdir', as: taking('cd') },
  { names: 'push-location pushd', as: taking('pushd') },
  { names: 'pop-location', as: taking('popd') },
  { names: 'get-content gc cat type', as: taking('cat') },
  { names: 'get-childitem gci ls dir get-item gi', as: taking('ls') },
  {
    names: 'start-process saps start',
    second: 'argumentlist',
    as: ({ paths, second }) => ({ words: [...paths, ...second.split(/\s+/)] }),
  },
];

/** A parameter's name may be cut short, and its letter case does not matter. */
function parametersOf(args: string[], secondName?: string): Parameters {
  const switches: string[] = [];
  const values = new Map<string, string>();
  const positional: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const [, given, attached] = /^-([a-z]+)(?::(.*))?$/is.exec(args[at] ?? '') ?? [];
    const name = given?.toLowerCase();
    const valued =
      name && name.length > 1
        ? (VALUED.find((one) => one === name) ?? VALUED.find((one) => one.startsWith(name)))
        : undefined;
    if (!name) positional.push(args[at] ?? '');
    else if (valued) values.set(valued, attached || (args[++at] ?? ''));
    else switches.push(...(/^(?:rf|fr)$/.test(name) ? name : [name]));
  }
  const path = values.get('path') ?? values.get('literalpath') ?? values.get('filepath');
  const all = [...(path === undefined ? [] : [path]), ...positional];
  const named = values.get(secondName ?? '');
  const takesSecond = secondName !== undefined && named === undefined && all.length > 1;
  return {
    paths: (takesSecond ? all.slice(0, -1) : all).map(portablePath),
    second: named ?? (takesSecond ? (all.at(-1) ?? '') : ''),
    has: (name) => switches.some((given) => name.startsWith(given)),
    value: (name) => values.get(name),
  };
}

/** Another program's argument is a path if it looks like one. Otherwise its backslashes may be a pattern's. */
const asPath = (word: string): string => (/^[\w.:~$@*\\/-]+$/.test(word) ? portablePath(word) : word);

export function posixWords(command: string, args: string[]): Command {
  const name = programName(portablePath(command)).toLowerCase();
  const cmdlet = CMDLETS.find(({ names }) => names.split(' ').includes(name));
  if (cmdlet) {
    const given = parametersOf(args, cmdlet.second);
    return given.has('whatif') ? { words: ['echo'] } : cmdlet.as(given);
  }
  if (/^(?:invoke-expression|iex)$/.test(name)) return { words: ['pwsh', '-command', ...args] };
  if (/^(?:write-output|write-host|write|echo)$/.test(name)) return { words: ['echo', ...args] };
  return { words: [name, ...args.map(asPath)] };
}
