import { posix } from 'node:path';
import type { Step } from './step.ts';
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

/** An argument's items: one, or those of `a, b`. */
export type Argument = string[];

const VALUED = `path literalpath filepath destination newname name value itemtype encoding filter include exclude
  erroraction outfile uri inputobject argumentlist workingdirectory`.split(/\s+/);

const writing = (options: string[], { paths, second }: Parameters): Command => ({
  words: ['tee', ...options, ...paths],
  input: second,
});

function removing({ paths, has }: Parameters): Command {
  const [, variable] = /^env:\/?(\w+)$/i.exec(paths[0] ?? '') ?? [];
  if (variable) return { words: ['unset', variable.toUpperCase()] };
  return { words: ['rm', ...(has('recurse') ? ['-r'] : []), ...(has('force') ? ['-f'] : []), ...paths] };
}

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

/** The first name is the cmdlet's own. `second` names the parameter that follows the path, for a cmdlet that has one. */
const CMDLETS: { names: string; second?: string; as(given: Parameters): Command }[] = [
  { names: 'remove-item ri rm rmdir rd del erase', as: removing },
  { names: 'move-item mi mv move', second: 'destination', as: moving('mv') },
  { names: 'copy-item cpi cp copy', second: 'destination', as: moving('cp') },
  { names: 'rename-item rni ren', second: 'newname', as: renaming },
  { names: 'new-item ni', second: 'value', as: creating },
  { names: 'set-content sc', second: 'value', as: (given) => writing([], given) },
  { names: 'clear-content clc', as: (given) => writing([], given) },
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

/** The switches of `rm -rf`, and of cmd's `rmdir /s /q`. */
const FOREIGN_SWITCHES = new Map([
  ['-rf', ['r', 'f']],
  ['-fr', ['r', 'f']],
  ['/s', ['r']],
  ['/q', ['f']],
]);

/** PowerShell takes any start of an option's name. */
const valuedOption = (name: string): string | undefined =>
  name.length > 1 ? (VALUED.find((one) => one === name) ?? VALUED.find((one) => one.startsWith(name))) : undefined;

/** A parameter's name may be cut short, and its letter case does not matter. */
function sorted(args: Argument[]): { switches: string[]; values: Map<string, Argument>; positional: Argument[] } {
  const [switches, values, positional] = [[] as string[], new Map<string, Argument>(), [] as Argument[]];
  for (let at = 0; at < args.length; at++) {
    const [word = '', ...more] = args[at] ?? [];
    const [, given = '', attached] = /^-([a-z]+)(?::(.*))?$/is.exec(word) ?? [];
    const name = given.toLowerCase();
    const valued = valuedOption(name);
    const foreign = FOREIGN_SWITCHES.get(word.toLowerCase());
    if (foreign) switches.push(...foreign);
    else if (!name) positional.push([word, ...more]);
    else if (valued) values.set(valued, attached ? [attached, ...more] : (args[++at] ?? []));
    else if (attached?.toLowerCase() !== '$false') switches.push(name);
  }
  return { switches, values, positional };
}

function parametersOf(args: Argument[], secondName?: string): Parameters {
  const { switches, values, positional } = sorted(args);
  const path = values.get('path') ?? values.get('literalpath') ?? values.get('filepath');
  const all = path ? [path, ...positional] : positional;
  const second = values.get(secondName ?? '') ?? (secondName && all.length > 1 ? all.pop() : []);
  const paths = values.has('exclude') ? [] : all.flat().map(portablePath);
  const filters = values.get('filter') ?? values.get('include');
  return {
    paths: filters ? paths.flatMap((folder) => filters.map((filter) => `${folder}/${filter}`)) : paths,
    second: second?.join('\n') ?? '',
    has: (name) => switches.some((given) => name.startsWith(given)),
    value: (name) => values.get(name)?.[0],
  };
}

/** Another program's argument is a path if it looks like one. Otherwise its backslashes may be a pattern's. */
const asPath = (word: string): string => (/^[\w.:~$@*\\/-]+$/.test(word) ? portablePath(word) : word);

export function posixCommand(command: string, args: Argument[]): Command & Pick<Step, 'cmdlet'> {
  const name = programName(portablePath(command)).toLowerCase();
  const words = args.map((items) => items.join(','));
  const known = CMDLETS.find(({ names }) => names.split(' ').includes(name));
  const cmdlet = [known?.names.split(' ')[0] ?? name, ...words.map((word) => word.toLowerCase())];
  if (known) {
    const given = parametersOf(args, known.second);
    return given.has('whatif') ? { words: ['echo'] } : { ...known.as(given), cmdlet };
  }
  if (/^(?:invoke-expression|iex)$/.test(name)) return { words: ['pwsh', '-command', ...words], cmdlet };
  if (/^(?:write-output|write-host|write|echo)$/.test(name)) return { words: ['echo', ...words], cmdlet };
  return { words: [name, ...words.map(asPath)], cmdlet };
}
