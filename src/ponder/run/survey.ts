import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { type Fields, string } from '../../base/json.ts';
import { plural } from '../../base/text.ts';
import { seedChanged, seedUnits } from '../commands/units.ts';
import { filesInScope, type Scope } from '../evidence/scope.ts';
import { Sources } from '../evidence/sources.ts';
import { entriesOf } from '../input/entries.ts';
import { unitsOfFiles } from '../input/units.ts';
import { problemsOf, UNIT } from '../schemas.ts';
import type { Audit } from '../store/audit.ts';
import { shown } from '../values.ts';
import { some } from '../wording.ts';
import type { Agent } from './agent.ts';
import { mayBeShown } from './excerpts.ts';
import { SURVEY } from './forms.ts';
import { retryPrompt, surveyPrompt } from './prompts.ts';

const MOST_FILES_LISTED = 3000;

function faultsIn(units: Fields[], sources: Sources): string[] {
  const ids = new Set<unknown>();
  const faults = units.flatMap(({ id, label, path }) => {
    const problems = problemsOf({ id, label, path, kind: null, meta: {} }, UNIT);
    if (ids.has(id)) problems.push('its id is used twice.');
    ids.add(id);
    const isThere = !problems.length && string(path) && ['file', 'folder'].includes(sources.get(string(path)).kind);
    if (!problems.length && !isThere) problems.push(`${shown(path)} is no file or folder of the project.`);
    return problems.map((problem) => `${shown(id)}: ${problem}`);
  });
  return units.length ? faults : ['It listed no units.'];
}

/** An inventory with a fault is refused whole, because leaving a unit out is the one thing an audit must not do. */
async function askForUnits(audit: Audit, files: string[], agent: Agent, sources: Sources): Promise<Fields[]> {
  if (files.length > MOST_FILES_LISTED)
    throw failed(
      'too_large',
      `${plural(files.length, 'file')} are more than the ${MOST_FILES_LISTED} that an agent is asked to survey. Narrow them with --scan, or give the units with "reins ponder units".`,
    );
  agent.progress('listing the units');
  const prompt = surveyPrompt(audit, files);
  let { units } = await agent.ask(prompt, SURVEY);
  if (faultsIn(units, sources).length)
    ({ units } = await agent.ask(retryPrompt(prompt, faultsIn(units, sources)), SURVEY));
  const faults = faultsIn(units, sources);
  if (!faults.length) return units.map(({ id, label, path }) => ({ id, label, path }));
  agent.discardReplies();
  throw failed('agent_bad_reply', `The agent twice listed units that cannot be used: ${some(faults, 5)}`);
}

/** Seeds the inventory, and returns what to warn of. Where a unit is a file, the agent is not needed. */
export async function survey(audit: Audit, scope: Scope, agent: Agent, context: Context): Promise<string[]> {
  const isScoped = scope.scan !== undefined || scope.diff !== undefined;
  if (audit.session.follows && !isScoped) return seedChanged(audit, context);

  const sources = new Sources(audit.project);
  const all = filesInScope(isScoped ? scope : { scan: ['.'] }, audit.project, context.env) ?? [];
  const files = all.filter((file) => mayBeShown(file, sources));
  if (!files.length) throw failed('bad_scope', 'There is no text file in that scope.');
  const units =
    audit.noun === 'file' ? unitsOfFiles(files, audit.noun) : await askForUnits(audit, files, agent, sources);
  const check = isScoped ? { files, strict: false } : null;
  const { warnings } = await seedUnits(audit, entriesOf(units, 'the survey'), scope, check, context);
  const others = all.filter((file) => !mayBeShown(file, sources));
  return [
    ...warnings,
    ...(others.length ? [`Not surveyed, because they are not text or hold credentials: ${some(others)}.`] : []),
  ];
}
