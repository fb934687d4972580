import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { listFolder, readBytes } from '../base/files.ts';
import { dataHome, pathIn } from '../base/locations.ts';
import { packageFile } from '../base/package.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import { type Area, covers, MERGE_DRIVER, PATHS } from '../config/ownership.ts';
import { localSettings, realPath } from '../git/git.ts';
import { planArtifacts } from './artifacts.ts';
import { planCompanions } from './companions.ts';
import type { Change } from './draft.ts';
import { planFetchMapping } from './fetch-mapping.ts';
import { planGitFiles } from './git-files.ts';
import type { Installation } from './installation.ts';
import { release } from './instructions/adoption.ts';
import { compile } from './instructions/compile.ts';
import { giveBack } from './instructions/give-back.ts';
import { adoptAll, generatedNow, type Placed, planInstructions } from './instructions/plan.ts';
import { inventory, possibleArtifacts } from './inventory.ts';
import { planLocalSettings } from './local-settings.ts';
import { bridging, type Receipt, receiptBytes, sameReceipt } from './receipt.ts';
import { sharesGitState } from './scope.ts';
import { chooseSkills, planSkills } from './skills.ts';

/** Everything that a command would write, as data. */
export interface Plan {
  installation: Installation;
  /** In an order in which a run that is cut short can be finished or undone by the next. */
  changes: Change[];
  /** What is to be done to the merge driver in Git's own settings. */
  driver: 'set' | 'unset' | null;
  /** The Git commands that add or remove the fetch mapping of Proof notes. */
  mapping: string[][];
  placed: Placed;
  /** Folders that stay even when they are left empty. */
  keptFolders: string[];
  warnings: string[];
}

const NOTHING_PLACED: Placed = { agentFiles: [], generated: [], hidden: {}, compiled: [], topics: [] };

/** What is to change in Git's settings. */
function settingChanges(installation: Installation, removing: boolean): Pick<Plan, 'driver' | 'mapping'> {
  const { scope, config, context } = installation;
  if (!scope.checkout || (removing && sharesGitState(scope))) return { driver: null, mapping: [] };
  const settings = localSettings(scope.checkout, context.env);
  const fetches = !removing && config.repository.proof_notes_mode === 'fetch';
  const mapping = planFetchMapping(scope.checkout, context.env, fetches, settings);
  const section = settings.filter(({ name }) => name.startsWith(`merge.${MERGE_DRIVER}.`));
  if (removing) return { driver: section.length ? 'unset' : null, mapping };
  // Once set the driver stays until uninstall, because another branch or worktree may need it.
  const isNeeded = Object.keys(config.generated).length > 0;
  const isSet = section.some(({ name, value }) => name.endsWith('.driver') && value === 'true');
  return { driver: isNeeded && !isSet ? 'set' : null, mapping };
}

/** Files that a client writes on finding one of ours. They go with the folder, if they are all that is left in it. */
export const leftoversOf = ({ wirings, site, draft }: Installation): string[] =>
  CLIENT_NAMES.flatMap((agent) => possibleArtifacts(wirings, agent, site)).flatMap((artifact) =>
    artifact.kind === 'provider' && !artifact.ignore && draft.reaches(artifact.path) ? draft.locate(artifact.path) : [],
  );

/** The folders that are there, empty, and about to get a file of ours. */
function emptyFolders(installation: Installation): string[] {
  const { draft, scope } = installation;
  const created = draft.changes.filter(({ before, outside }) => !before && !outside);
  const leftovers = created.length ? leftoversOf(installation) : [];
  const nearest = (folder: string): string => (existsSync(folder) ? folder : nearest(dirname(folder)));
  return [...new Set(created.map(({ file }) => nearest(dirname(file))))]
    .filter((folder) => listFolder(folder).every(({ name }) => leftovers.includes(join(folder, name))))
    .map((folder) => pathIn(realPath(scope.base), folder));
}

/** A write that the registry does not list is a fault in reins. */
function requireRegistered({ wirings, site, layout, context, scope }: Installation, changes: Change[]): void {
  const rows = changes.length ? inventory(wirings, site, layout) : [];
  const folders: Partial<Record<Area, string>> = { data: dataHome(context), git: scope.checkout?.commonDir };
  const nameIn = (area: Area, path: string): string => (folders[area] ? pathIn(folders[area], path) : path);
  for (const { path } of changes) {
    const listed = rows.some((row) =>
      isAbsolute(path) ? covers(row, nameIn(row.area, path)) : row.area === 'project' && covers(row, path),
    );
    if (!listed) throw new Error(`The ownership registry has no row for ${basename(path)}`);
  }
}

/** The receipt must list an entry before it is added and until it has gone, so it may be written twice. */
function withReceipt({ draft, scope, receipt }: Installation, next: Receipt | null, from: number): Change[] {
  const file = draft.locate(scope.receipt);
  let [held, before] = [receipt, draft.bytes(scope.receipt)];
  const step = (wanted: Receipt | null): Change[] => {
    if (sameReceipt(held, wanted) || !draft.admits(scope.receipt)) return [];
    const change = {
      path: scope.receipt,
      file,
      before,
      after: wanted && receiptBytes(wanted),
      what: 'the record of what was added',
      incidental: true,
    };
    [held, before] = [wanted, change.after];
    return [change];
  };
  const opening = next ? step(bridging(receipt, next)) : [];
  return [...draft.changes.slice(0, from), ...opening, ...draft.changes.slice(from), ...step(next)];
}

/**
 * Adoption comes before the receipt says that a file is ours, and a file is handed back before its text is
 * released.
 */
function settleOwnership(installation: Installation, adopting: boolean): string[] {
  const { generate } = installation.choices;
  const generated = generatedNow(installation, generate && adopting);
  if (generate) return adopting ? [...generated, ...adoptAll(installation, generated)] : generated;
  const whole = generated.length ? compile(installation).whole : '';
  for (const name of generated) giveBack(installation, name, whole);
  for (const name of generated) release(installation, name);
  return [];
}

interface Aim {
  /** Take everything out. */
  removing?: boolean;
  /** Adopt agent files that have appeared since the others were. */
  adopting?: boolean;
}

/**
 * What it takes to bring the files into line with the installation's choices. It follows what is already in the
 * draft.
 */
export async function makePlan(given: Installation, { removing = false, adopting = false }: Aim = {}): Promise<Plan> {
  const installation = removing ? { ...given, choices: { agents: [], generate: false, homework: false } } : given;
  const { draft, scope, receipt, choices } = installation;
  const inProject = scope.checkout !== null;
  const generated = inProject ? settleOwnership(installation, adopting || !receipt?.generate) : [];
  const settled = draft.changes.length;
  const placed = inProject ? planInstructions(installation, generated) : NOTHING_PLACED;

  // Removal needs the names of the skills only to recognise entries when the receipt is lost.
  const skills = removing && receipt ? [] : chooseSkills(installation);
  const { artifacts, json } = await planArtifacts(installation, skills, placed.hidden);
  planLocalSettings(installation, artifacts);
  planCompanions(installation);
  const skillCopies = planSkills(installation, skills);
  if (inProject) {
    const schema = removing ? null : readBytes(packageFile('schema/reins.schema.json'));
    draft.write(PATHS.schema, schema, { what: 'the schema of reins.toml', local: true, incidental: true });
    await planGitFiles(installation, removing ? null : { ...placed, artifacts, skillCopies });
  }

  const keptFolders = [
    ...new Set([...(receipt?.folders ?? []), ...(removing ? [] : emptyFolders(installation))]),
  ].filter(Boolean);
  const next = removing ? null : { ...choices, generated: placed.generated, folders: keptFolders, json };
  const changes = withReceipt(installation, next, settled);
  requireRegistered(installation, changes);
  return {
    installation,
    changes,
    ...settingChanges(installation, removing),
    placed,
    keptFolders,
    warnings: draft.warnings,
  };
}

export const isIdle = ({ changes, driver, mapping }: Plan): boolean => !changes.length && !driver && !mapping.length;
