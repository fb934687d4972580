import { posix } from 'node:path';
import { ReinsError, refused } from '../base/errors.ts';
import { listFolder } from '../base/files.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import type { Artifact, BlockArtifact, FileArtifact, JsonArtifact, JsonEntry, Skill } from '../clients/wiring.ts';
import { covers } from '../config/ownership.ts';
import type { Draft } from './draft.ts';
import { findBlock, withBlock, withoutBlock } from './edit/block.ts';
import { JsonFile, type JsonHistory, pointerOf } from './edit/json.ts';
import { tableBlock, withoutTable, withTable } from './edit/toml.ts';
import { checksumOf, hasForeignLine, isEdited, withChecksum } from './hand-edits.ts';
import type { Installation } from './installation.ts';
import { possibleArtifacts } from './inventory.ts';
import { isMarked, marker, withoutMarker } from './marker.ts';
import { personalAmong } from './personal.ts';
import { saveEdit } from './saving.ts';

// Brings the clients' own files into line with what their wirings ask for.

const whatOf = ({ purpose }: Artifact): string =>
  purpose.replace(/^(?!MCP)\w/, (first) => first.toLowerCase()).replace(/\.$/, '');

const withoutOurs = async (text: string, { path, table }: Omit<BlockArtifact, 'kind'>): Promise<string | null> =>
  table ? withoutTable(text, table, path) : withoutBlock(text, 'hash', path);

/** With an empty body, it takes the block out. `usual` is what the block holds when it is wanted. */
export async function planBlock(
  installation: Installation,
  artifact: Omit<BlockArtifact, 'kind'>,
  usual = artifact.body,
): Promise<void> {
  const { draft } = installation;
  const { path, body, table } = artifact;
  const why = { what: whatOf({ kind: 'block', ...artifact }) };
  const text = draft.exact(path);
  const block = table ? tableBlock(text ?? '', table, path) : findBlock(text ?? '', 'hash', path);
  if (block && hasForeignLine(installation, path, block.body, usual))
    saveEdit(draft, path, body && 'To keep a line of your own, put it outside the reins block.');
  if (!body) {
    if (text) draft.edit(path, await withoutOurs(text, artifact), why);
    return;
  }
  const marked = marker(installation, '#', block?.body ?? null) + body;
  const edited = table ? await withTable(text, table, marked, path) : withBlock(text, 'hash', marked, path);
  if (edited === null)
    draft.warn(`${path} defines ${table?.join('.')} or its parent in its own way, which reins leaves as it is.`);
  else draft.edit(path, edited, why);
}

function planFile(installation: Installation, artifact: FileArtifact): 'ours' | 'theirs' {
  const { draft } = installation;
  const { path, body, comment, local } = artifact;
  const current = draft.text(path);
  if (current !== null && !isMarked(current)) {
    draft.warn(`${path} is your own file, so reins does not write its own there.`);
    return 'theirs';
  }
  const opening = marker(installation, comment, current);
  if (current === opening + withoutMarker(current ?? '') && checksumOf(current, comment) === checksumOf(body, comment))
    return 'ours';
  if (current !== null && isEdited(current, artifact))
    saveEdit(draft, path, 'To make the file your own, delete its first line.');
  draft.replace(path, opening + withChecksum(artifact), { what: whatOf(artifact), local });
  return 'ours';
}

function removeFiles(draft: Draft, artifact: FileArtifact, wanted: Artifact[]): void {
  const folder = posix.dirname(artifact.path);
  for (const entry of draft.reaches(folder) ? listFolder(draft.locate(folder)) : []) {
    const path = `${folder}/${entry.name}`;
    const stale = entry.isFile() && covers(artifact, path) && !wanted.some((other) => other.path === path);
    const text = (stale && draft.text(path)) || '';
    if (!isMarked(text)) continue;
    if (isEdited(text, artifact)) saveEdit(draft, path, '');
    draft.write(path, null, { what: whatOf(artifact), local: artifact.local });
  }
}

function planWhole(installation: Installation, artifact: FileArtifact, wanted: Artifact[]): 'ours' | 'theirs' {
  if (wanted.includes(artifact)) return planFile(installation, artifact);
  removeFiles(installation.draft, artifact, wanted);
  return 'ours';
}

const blockAsWanted = (artifact: BlockArtifact, wanted: Artifact[]): BlockArtifact =>
  wanted.includes(artifact) ? artifact : { ...artifact, body: '' };

function put(draft: Draft, file: JsonFile, path: string, entry: JsonEntry): void {
  try {
    if (file.put(entry) === 'theirs' && !file.holds(entry))
      draft.warn(`${path} has its own "${entry.at.join('.')}", which reins leaves as it is.`);
  } catch (error) {
    if (!(entry.without && error instanceof ReinsError && error.kind === 'unexpected_settings')) throw error;
    draft.warn(`${error.message} ${entry.without}`);
  }
}

/** With no receipt, what is exactly as reins would write it is taken to be ours. */
export function recovered(draft: Draft, artifact: JsonArtifact, likely: JsonEntry[]): JsonHistory | undefined {
  const text = draft.exact(artifact.path);
  if (!text?.includes('reins')) return undefined;
  const file = new JsonFile(artifact.path, text, undefined, artifact);
  const added = [...new Set(likely.filter((entry) => file.holds(entry)).map(({ at }) => pointerOf(at)))];
  return added.length ? { added } : undefined;
}

export function planJson(
  draft: Draft,
  artifact: JsonArtifact,
  history: JsonHistory | undefined,
  possible: JsonEntry[],
): JsonHistory | null {
  const { path, entries } = artifact;
  if ((!entries.length && !history) || !draft.admits(path)) return null;
  const file = new JsonFile(path, draft.exact(path), history, artifact);
  const wanted = entries.map(({ at }) => pointerOf(at));
  for (const entry of entries) put(draft, file, path, entry);
  for (const pointer of file.history.added.filter((added) => !wanted.includes(added))) {
    const alike = possible.find(({ at }) => pointer.startsWith(`${pointerOf(at.slice(0, -1))}/`));
    if (file.remove(pointer, alike?.value) === 'theirs')
      draft.warn(`${path} has its own version of ${pointer}, which reins leaves as it is.`);
  }
  const local = Boolean(artifact.repeats);
  draft.edit(path, file.text, { what: whatOf(artifact), local, incidental: local });
  return file.history.added.length ? file.history : null;
}

const entriesFor = (artifacts: Artifact[], path: string): JsonEntry[] =>
  artifacts.flatMap((artifact) => (artifact.kind === 'json' && artifact.path === path ? artifact.entries : []));

/** A client's variable can move the user's settings. Going on would drop the record of what is in the old place. */
function requireSameHomes({ site, receipt }: Installation, possible: Artifact[]): void {
  const recorded = site.root ? [] : Object.keys(receipt?.json ?? {});
  const moved = recorded.find(
    (path) => !possible.some((artifact) => artifact.path === path) && site.read(path) !== null,
  );
  if (moved)
    throw refused(
      'settings_moved',
      `reins was set up in ${moved}, and its client's folder is now elsewhere. Run this with the variables of that time, such as CODEX_HOME or CLAUDE_CONFIG_DIR.`,
    );
}

interface Candidates {
  wanted: Artifact[];
  /** All that any choice of agents could ask for. */
  possible: Artifact[];
  /** What an installation whose receipt is lost may have written. */
  likely: Artifact[];
}

/** Plans one JSON file, with the entries that are wanted under any of its names. */
function planSettings(
  { draft, receipt }: Installation,
  artifact: JsonArtifact,
  candidates: Candidates,
): JsonHistory | null {
  const { wanted, possible, likely } = candidates;
  const { path } = artifact;
  const paths = new Set(possible.map((other) => other.path));
  const names = [...paths].filter((other) => draft.locate(other) === draft.locate(path));
  const entries = names.flatMap((name) => entriesFor(wanted, name));
  const earlier = likely.length
    ? recovered(draft, artifact, entriesFor(likely, path))
    : names.map((name) => receipt?.json[name]).find(Boolean);
  return planJson(draft, { ...artifact, entries }, earlier, entriesFor(possible, path));
}

/** The first artifact for each file that reins edits a part of. Two clients may share one, by its name or through a link. */
function distinctEdits(draft: Draft, artifacts: Artifact[]): Set<Artifact> {
  const first = new Map<string, Artifact>();
  for (const artifact of artifacts.filter(({ kind }) => kind === 'block' || kind === 'json')) {
    const file = draft.locate(artifact.path);
    if (!first.has(file)) first.set(file, artifact);
  }
  return new Set(first.values());
}

/** Returns the artifacts that are now in place, and the history of each JSON file for the receipt. */
export async function planArtifacts(
  installation: Installation,
  skills: Skill[],
  hidden: Partial<Record<ClientName, string[]>>,
): Promise<{ artifacts: Artifact[]; json: Record<string, JsonHistory> }> {
  const { draft, site, wirings, choices, receipt, installed } = installation;
  const { agents } = choices;
  const artifactsOf = (agent: ClientName): Artifact[] =>
    wirings[agent].artifacts({ site, agents, skills, hidden: hidden[agent] ?? [] });
  const wanted = agents.flatMap((agent) => artifactsOf(agent));
  const possible = CLIENT_NAMES.flatMap((agent) => possibleArtifacts(wirings, agent, site));
  requireSameHomes(installation, possible);
  const likely = installed && !receipt ? CLIENT_NAMES.flatMap((agent) => artifactsOf(agent)) : [];
  const json: Record<string, JsonHistory> = {};
  const theirs: string[] = [];
  const edits = distinctEdits(draft, [...wanted, ...possible]);

  for (const artifact of new Set([...wanted, ...possible])) {
    if (artifact.kind === 'file' && planWhole(installation, artifact, wanted) === 'theirs') theirs.push(artifact.path);
    if (!edits.has(artifact)) continue;
    if (artifact.kind === 'block') await planBlock(installation, blockAsWanted(artifact, wanted), artifact.body);
    const history =
      artifact.kind === 'json' &&
      !artifact.repeats &&
      planSettings(installation, artifact, { wanted, possible, likely });
    if (history) json[artifact.path] = history;
  }
  // Where the person's file is on this machine alone, teammates still get ours.
  const personal = personalAmong(installation, theirs);
  return { artifacts: wanted.filter(({ path }) => !theirs.includes(path) || personal.includes(path)), json };
}
