import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { AppendLog, requireFormat } from '../base/append-log.ts';
import type { Context } from '../base/context.ts';
import { type Diagnosis, diagnosed } from '../base/diagnosis.ts';
import { listFolder, readText } from '../base/files.ts';
import { type Fields, fields, isFields, items, number, string, tryParse } from '../base/json.ts';
import { dataHome } from '../base/locations.ts';
import type { Operation } from '../base/operation.ts';
import { coreRows, DEFAULT_LAYOUT, type Owned } from '../config/ownership.ts';
import { findCheckout } from '../git/git.ts';

const check = 'records';

/** The files that a row stands for, if its only `*` is a folder or is in `*.json`. */
function filesOf(folder: string, { path }: Owned): string[] {
  if (path.endsWith('/*.json')) {
    const holder = join(folder, dirname(path));
    return listFolder(holder).flatMap(({ name }) => (name.endsWith('.json') ? join(holder, name) : []));
  }
  const [parent = '', name] = path.split('/*/');
  if (name === undefined) return [join(folder, path)];
  return listFolder(join(folder, parent)).map((entry) => join(folder, parent, entry.name, name));
}

function damageIn(file: string, { format = 1, area, path }: Owned): Diagnosis[] {
  const disposable = area === 'git' || path.startsWith('local/');
  try {
    if (file.endsWith('.jsonl')) {
      const { warnings } = new AppendLog(file, format, isFields).read();
      return warnings.map((problem) => ({
        check,
        severity: 'error',
        file,
        problem,
        fix: 'Repair or delete those lines. The others are still used.',
      }));
    }
    const text = readText(file);
    const value = tryParse(text);
    requireFormat(file, number(fields(value).v), format);
    if (text === null || isFields(value)) return [];
    const fix = disposable ? 'Delete it. reins makes another.' : 'Repair it, or restore it from a backup.';
    return [
      {
        check,
        severity: disposable ? 'warning' : 'error',
        file,
        problem: 'It is damaged: it is not a JSON object.',
        fix,
      },
    ];
  } catch (error) {
    return [{ check, severity: 'error', ...diagnosed(error), file }];
  }
}

/** Every record that the registry gives a format. */
function registered(context: Context): Diagnosis[] {
  const folders: Partial<Record<Owned['area'], string>> = {
    data: dataHome(context),
    git: findCheckout(context.cwd)?.commonDir,
  };
  return coreRows(DEFAULT_LAYOUT).flatMap((row) => {
    const folder = folders[row.area];
    return folder && row.format ? filesOf(folder, row).flatMap((file) => damageIn(file, row)) : [];
  });
}

interface Probe {
  command: string;
  input?: object;
  /** What its result shows to be damaged. */
  damage(result: Fields): unknown;
  fix: string | null;
}

/** Commands that only read, and that know what the registry cannot: whether a note or an audit makes sense. */
const PROBES: Probe[] = [
  { command: 'memory list', input: { allProjects: true }, damage: ({ warnings }) => warnings, fix: 'Edit the file.' },
  {
    command: 'review list',
    input: { allProjects: true },
    damage: ({ warnings }) => warnings,
    fix: 'Repair or delete those lines.',
  },
  {
    command: 'ponder doctor',
    damage: ({ problems }) =>
      items(problems).filter((problem) => !/^(?:\S+: )?The project root /.test(string(problem))),
    fix: null,
  },
];

async function probed(
  { command, input = {}, damage, fix }: Probe,
  operations: Operation[],
  context: Context,
): Promise<Diagnosis[]> {
  const operation = operations.find(({ name }) => name === command);
  if (!operation) throw new Error(`There is no operation "${command}" to probe with`);
  try {
    const result = await (await operation.load()).run(v.parse(operation.input, input), context);
    return items(damage(fields(result))).map((problem) => ({
      check,
      severity: 'error',
      ...diagnosed(string(problem), fix),
    }));
  } catch (error) {
    return [{ check, severity: 'error', ...diagnosed(error) }];
  }
}

export async function damagedRecords(operations: Operation[], context: Context): Promise<Diagnosis[]> {
  const found = registered(context);
  const isNew = ({ file, problem }: Diagnosis): boolean =>
    !found.some((known) => known.problem === problem || (known.file && `${file} ${problem}`.includes(known.file)));
  for (const probe of PROBES) found.push(...(await probed(probe, operations, context)).filter(isNew));
  return found;
}
