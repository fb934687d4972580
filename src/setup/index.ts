import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import { flag, text, yes } from '../base/inputs.ts';
import { defineOperation } from '../base/operation.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import type { Examination } from './examine.ts';

const user = flag("Act on your agents' own settings, for every project, in place of this project's.");
const dryRun = flag('List the changes and make none.');

const choices = {
  agents: v.optional(
    text('LIST', `Any of ${CLIENT_NAMES.join(',')}. Default: those already set up, or else those found.`),
  ),
  generate: flag('Adopt the text of AGENTS.md, CLAUDE.md and GEMINI.md, and generate them wholly from then on.'),
  homework: flag('Save a homework draft whenever a session ends.'),
};

const converging = v.object({ check: flag('Change nothing, and fail if anything is out of date.'), dryRun, user });

export const footprintOperations = [
  defineOperation({
    name: 'setup',
    summary: 'Give your agents the instructions, skills, hooks and MCP server.',
    details:
      'It shows what it would change, and asks. In files that you have, it adds one marked block or its own entries.',
    input: v.object({ ...choices, user, dryRun, yes }),
    examples: ['reins setup', 'reins setup --agents claude,codex --dry-run', 'reins setup --user'],
    load: () => import('./commands/setup.ts'),
  }),
  defineOperation({
    name: 'setup begin',
    summary: 'Set up on a new branch, reins-setup, and commit it there.',
    details: 'It needs a clean working tree. On that branch, it finishes a run that was cut short.',
    input: v.object({ ...choices, dryRun, yes }),
    examples: ['reins setup begin'],
    load: () => import('./commands/begin.ts'),
  }),
  defineOperation({
    name: 'refresh',
    minor: true,
    summary: "Compile the instructions, shared notes and skills into the agents' files.",
    input: converging,
    examples: ['reins refresh', 'reins refresh --check'],
    load: () => import('./commands/refresh.ts'),
  }),
  defineOperation({
    name: 'upgrade',
    minor: true,
    summary: 'Bring reins.toml and the managed blocks up to this release.',
    details: 'It does not replace the program.',
    input: converging,
    examples: ['reins upgrade', 'reins upgrade --check'],
    load: () => import('./commands/upgrade.ts'),
  }),
  defineOperation({
    name: 'files',
    minor: true,
    summary: 'List everything that reins writes, and who owns it.',
    input: v.object({}),
    examples: ['reins files'],
    load: () => import('./commands/files.ts'),
  }),
  defineOperation({
    name: 'uninstall',
    summary: 'Take out what setup put in, and leave your files as they were.',
    details: 'It keeps reins.toml, reins/, audits, private records and every Git ref.',
    input: v.object({ user, dryRun, yes }),
    examples: ['reins uninstall --dry-run', 'reins uninstall', 'reins uninstall --user'],
    load: () => import('./commands/uninstall.ts'),
  }),
];

/** For doctor: the state of this project's installation and of the user's. It writes nothing. */
export const examineInstallations = async (context: Context): Promise<Examination> =>
  (await import('./examine.ts')).examine(context);

/** For the commands that leave logs: removes the temporary files of reins that have expired. */
export async function sweepExpired(context: Context): Promise<void> {
  const [{ sweepTemporaries }, { findProjectScope }] = await Promise.all([
    import('./housekeeping.ts'),
    import('./scope.ts'),
  ]);
  const scope = findProjectScope(context);
  if (scope) sweepTemporaries(context, scope);
}

/** For the map's check: the skills that this project gives its agents. */
export async function skillNames(context: Context): Promise<string[]> {
  const [{ openInstallation }, { scopeOf }, { chooseSkills }] = await Promise.all([
    import('./installation.ts'),
    import('./scope.ts'),
    import('./skills.ts'),
  ]);
  return (await chooseSkills(await openInstallation(context, scopeOf(context, false)))).map(({ name }) => name);
}

/** For decisions on notes: compiles the shared ones into their checkouts' instruction files, and names those that changed. */
export async function compileSharedNotes(context: Context, notes: { root: string | null }[]): Promise<string[]> {
  const changed: string[] = [];
  for (const root of new Set(notes.flatMap((note) => note.root ?? [])))
    changed.push(...(await (await import('./instructions/recompile.ts')).recompile(context, root)));
  return changed;
}
