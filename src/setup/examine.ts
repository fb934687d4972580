import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Context } from '../base/context.ts';
import { type Diagnosis, diagnosed } from '../base/diagnosis.ts';
import { CLIENTS } from '../clients/registry.ts';
import { MERGE_DRIVER, PATHS } from '../config/ownership.ts';
import { git } from '../git/git.ts';
import { forChecking, foreseen } from './commands/refresh.ts';
import { attributePatterns } from './git-files.ts';
import { updateReminder } from './housekeeping.ts';
import { type Installation, openInstallation } from './installation.ts';
import { droppedByMerges } from './instructions/merges.ts';
import { launcherTrouble } from './launcher.ts';
import { makePlan, type Plan } from './plan.ts';
import { commandIn, findProjectScope, type Scope, userScope } from './scope.ts';
import { driftOf, stepsOf } from './summary.ts';

export interface Examination {
  /** Where reins is set up. */
  installed: ('project' | 'user')[];
  /** The subjects that were looked at. */
  checked: string[];
  diagnoses: Diagnosis[];
  reminder: string | null;
}

/** Keeps a command line well inside the system's limit. */
const PATHS_A_CALL = 500;

function drift(plan: Plan): Diagnosis[] {
  const { scope } = plan.installation;
  const command = commandIn(scope, 'refresh');
  const stale = driftOf(plan);
  const isNoLack = (path: string): boolean =>
    path === PATHS.schema || path.startsWith(scope.saved) || stale.some((step) => step.path === path);
  const ofMachine = plan.changes.flatMap(({ local, incidental, group, path }) =>
    local && incidental ? (group ?? path) : [],
  );
  const lacking = stepsOf(plan).filter(({ path }) => !isNoLack(path));
  const outdated = lacking.filter(({ path, action }) => action !== 'create' && ofMachine.includes(path));
  const absent = lacking.filter(({ action }) => action === 'create');
  const about = { check: 'files', fix: `Run "${command}".`, command };
  return [
    ...stale.map(
      ({ path, action, what }): Diagnosis => ({
        ...about,
        severity: 'error',
        file: path,
        problem: `It is ${action === 'create' ? 'missing' : 'out of date'} (${what}).`,
      }),
    ),
    ...outdated.map(
      ({ path, what }): Diagnosis => ({
        ...about,
        severity: 'warning',
        file: path,
        problem: `It is out of date (${what}).`,
      }),
    ),
    ...absent.slice(0, 1).map(
      ({ path }): Diagnosis => ({
        ...about,
        severity: 'warning',
        file: path,
        problem: `This clone lacks it${absent.length > 1 ? `, and ${absent.length - 1} more that Git does not carry` : ''}.`,
      }),
    ),
    ...foreseen(plan.warnings).map(
      (warning): Diagnosis => ({ check: 'files', severity: 'warning', ...diagnosed(warning) }),
    ),
  ];
}

/** Asks Git, because a later line, a nested file or `.git/info/attributes` can override our block. */
function attributes({ installation: { scope, context, config, draft }, placed }: Plan): Diagnosis[] {
  const ask = (args: string[]): string[] => git(args, scope.base, context.env)?.split('\0').slice(0, -1) ?? [];
  const patterns = Object.values(config.generated).flatMap(({ paths }) => paths.flatMap(attributePatterns));
  const declared = patterns.length
    ? ask(['ls-files', '-z', '--cached', '--ignored', ...patterns.map((pattern) => `--exclude=${pattern}`)])
    : [];
  const generated = new Set(declared);
  const paths = [...new Set([...generated, ...placed.agentFiles.map((name) => draft.tracked(name))])];
  const wrong = new Map<string, string[]>();
  for (let from = 0; from < paths.length; from += PATHS_A_CALL) {
    const words = ask(['check-attr', '-z', 'merge', '--', ...paths.slice(from, from + PATHS_A_CALL)]);
    for (let at = 0; at < words.length; at += 3) {
      const [path = '', , value = ''] = words.slice(at, at + 3);
      if (generated.has(path) !== (value === MERGE_DRIVER)) wrong.set(value, [...(wrong.get(value) ?? []), path]);
    }
  }
  return [...wrong].map(([value, [file = '', ...others]]) => ({
    check: 'attributes',
    severity: 'error',
    file,
    problem: `Git gives it${others.length ? ` and ${others.length} more` : ''} merge=${value}, ${value === MERGE_DRIVER ? "which drops a teammate's edits from a file that people write" : `not merge=${MERGE_DRIVER}`}.`,
    fix: 'Run "reins refresh", and then remove the rule that still overrides it, in a .gitattributes or in .git/info/attributes.',
  }));
}

async function clients({ choices, wirings, site }: Installation): Promise<Diagnosis[]> {
  const found = choices.agents.map(async (agent): Promise<Diagnosis[]> => {
    const about = { check: 'hooks', severity: 'warning' } as const;
    try {
      return (await wirings[agent].troubles(site)).map((trouble) => ({ ...about, ...trouble }));
    } catch (error) {
      return [{ ...about, ...diagnosed(error, `Correct it, or ${CLIENTS[agent].label} may not start.`) }];
    }
  });
  return (await Promise.all(found)).flat();
}

/** Null if reins is not set up there. */
async function examineScope(context: Context, scope: Scope): Promise<Diagnosis[] | null> {
  const found: Diagnosis[] = [];
  try {
    const installation = await openInstallation(forChecking(context), scope);
    if (!installation.installed) {
      const { warnings } = installation.draft;
      return warnings.length
        ? warnings.map((warning) => ({ check: 'files', severity: 'warning', ...diagnosed(warning) }))
        : null;
    }
    found.push(...(await clients(installation)));
    if (scope.checkout && installation.draft.bytes(PATHS.config) === null)
      found.push({
        check: 'files',
        severity: 'warning',
        file: PATHS.config,
        problem: 'It is missing, so every setting that it held is at its default.',
        fix: 'Restore it, or run "reins setup" for a new one.',
      });
    const plan = await makePlan(installation);
    const merging = scope.checkout
      ? [...attributes(plan), ...droppedByMerges(installation, plan.placed.generated)]
      : [];
    return [...drift(plan), ...merging, ...found];
  } catch (error) {
    return [
      { check: 'files', severity: 'error', ...diagnosed(error, 'Correct the file; reins changes nothing until then.') },
      ...found,
    ];
  }
}

export async function examine(context: Context): Promise<Examination> {
  const scope = findProjectScope(context);
  const project = scope && (await examineScope(context, scope));
  const user = await examineScope(context, userScope(context));
  const isInstalled = (at: Scope | null): boolean => at !== null && existsSync(resolve(at.base, at.receipt));
  const installed = [
    ...(isInstalled(scope) ? ['project' as const] : []),
    ...(isInstalled(userScope(context)) ? ['user' as const] : []),
  ];
  const launcher = installed.length ? launcherTrouble(context.env) : null;
  return {
    installed,
    checked: installed.length ? ['files', ...(installed.includes('project') ? ['attributes'] : []), 'hooks'] : [],
    diagnoses: [
      ...(project ?? []),
      ...(user ?? []),
      ...(launcher ? [{ check: 'hooks', severity: 'warning', file: null, ...launcher } as const] : []),
    ],
    reminder: scope && updateReminder(context, scope),
  };
}
