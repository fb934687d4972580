import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENT_NAMES, type ClientName } from '../../clients/names.ts';
import { AGENT_FILES } from '../../config/ownership.ts';
import { findBlock, withBlock, withoutBlock } from '../edit/block.ts';
import type { Installation } from '../installation.ts';
import { personalAmong } from '../personal.ts';
import { saveEdit } from '../saving.ts';
import { adopt, isAdopted, isAsAdopted, sourceHolding } from './adoption.ts';
import { compile, SIGNATURE } from './compile.ts';
import { isHandEdit, isReformatted } from './edits.ts';
import { giveBack, IMPORT_LINE } from './give-back.ts';
import { rescue } from './lost-source.ts';
import { type AgentFile, hiddenFrom, IMPORTED, type Mode, namedFor, placeAround, type Readers } from './placement.ts';
import { survey, type Topic } from './topics.ts';
import { warnOfIgnored, warnOfReaders } from './warnings.ts';

/** reins may write a block in it, but never creates or generates it. */
const OVERRIDE = 'AGENTS.override.md';
/** These only decide which other files a client reads. */
const BYSTANDERS = ['.claude/CLAUDE.md', 'CLAUDE.local.md'];

/** Claude Code follows this, and Copilot does not. */
const ANCHORED_LINE = `${IMPORT_LINE}#reins`;

const isImport = (body: string): boolean => body === IMPORT_LINE || body === ANCHORED_LINE;

export interface Placed {
  agentFiles: string[];
  generated: string[];
  hidden: Partial<Record<ClientName, string[]>>;
  /** The texts that were placed. */
  compiled: string[];
  /** What they mention of all that a project may have. */
  topics: Topic[];
}

/** Names that lead to one file count as one. A file comes before the links to it. */
function groupsOf({ draft }: Installation): string[][] {
  const names = [...AGENT_FILES, ...BYSTANDERS];
  const isLink = (name: string): number => Number(draft.tracked(name) !== name);
  return [...new Set(names.map((name) => draft.locate(name)))].map((file) =>
    names
      .filter((name) => draft.locate(name) === file)
      .sort((a, b) => Number(BYSTANDERS.includes(a)) - Number(BYSTANDERS.includes(b)) || isLink(a) - isLink(b)),
  );
}

const nameOf = ({ names }: AgentFile): string => names[0] ?? '';

const canGenerate = ({ draft }: Installation, name: string): boolean =>
  AGENT_FILES.includes(name) && name !== OVERRIDE && draft.reaches(name);

/** The files that are wholly generated now. With `strictly`, or with no receipt, only those that also look it. */
export function generatedNow(installation: Installation, strictly: boolean): string[] {
  const { draft, layout, receipt } = installation;
  function isGenerated(name: string): boolean {
    const text = draft.text(name) ?? '';
    if (!receipt) return text.startsWith(SIGNATURE) || (text === `${IMPORT_LINE}\n` && isAdopted(installation, name));
    if (!strictly || !layout.generated.includes(name)) return layout.generated.includes(name);
    // An uninstall that was cut short may have handed it back.
    if (isAsAdopted(installation, name)) return sourceHolding(installation, name) !== undefined;
    return text.includes(SIGNATURE) || text.startsWith(IMPORT_LINE) || isAdopted(installation, name);
  }
  return groupsOf(installation).flatMap(([name = '']) =>
    canGenerate(installation, name) && isGenerated(name) ? name : [],
  );
}

/** Adopts the person's agent files. One that Git ignores is private, and stays out of the tracked sources. */
export function adoptAll(installation: Installation, generated: string[]): string[] {
  const { draft } = installation;
  return groupsOf(installation).flatMap(([name = '']) => {
    if (!canGenerate(installation, name) || generated.includes(name) || !draft.bytes(name)) return [];
    if (personalAmong(installation, [name]).length) return [];
    if (!adopt(installation, name)) draft.write(name, null, { what: 'instructions' });
    return draft.bytes(name) ? name : [];
  });
}

function modeOfWhole(text: string | null): Mode {
  if (text?.includes(SIGNATURE)) return 'text';
  return text?.startsWith(IMPORT_LINE) ? 'import' : 'none';
}

function modeOfBlock(text: string | null, name: string): Mode {
  const block = findBlock(text ?? '', 'html', name);
  if (!block) return 'none';
  return isImport(block.body) ? 'import' : 'text';
}

/** A file, and what it holds of ours now. */
function describe(installation: Installation, names: string[], generated: string[]): [AgentFile, Mode] {
  const { draft, scope } = installation;
  const [name = ''] = names;
  const modes: Mode[] = names.includes(IMPORTED) ? ['text', 'none'] : ['none', 'import', 'text'];
  const text = draft.exact(name);
  if (!draft.reaches(name)) {
    const own = existsSync(join(scope.base, name)) ? `(${name})` : null;
    return [{ names, own, modes: ['none'] }, 'none'];
  }
  if (generated.includes(name)) {
    const allowed = isAdopted(installation, name) ? modes.filter((mode) => mode !== 'none') : modes;
    return [{ names, own: null, whole: true, modes: allowed }, modeOfWhole(text)];
  }
  if (BYSTANDERS.includes(name) || (name === OVERRIDE && text === null))
    return [{ names, own: text, modes: ['none'] }, 'none'];
  const own = text === null ? null : withoutBlock(text, 'html', name);
  const { agents, generate } = installation.choices;
  const anchored = own !== null && names.join() === 'CLAUDE.md' && agents.includes('copilot');
  return [{ names, own, modes, whole: own === null && generate, anchored }, modeOfBlock(text, name)];
}

const WHY = { import: { what: `imports ${IMPORTED}` }, text: { what: 'instructions and shared notes' } };

const adviceFor = ({ layout }: Installation): string =>
  `That is the whole file: copy only your own lines to ${layout.sources[0]} to keep them.`;

function writeWhole(installation: Installation, name: string, mode: 'text' | 'import', whole: string): void {
  const { draft } = installation;
  const wanted = mode === 'import' ? `${IMPORT_LINE}\n` : whole;
  const was = draft.text(name);
  if (was === null || isAsAdopted(installation, name)) {
    if (was !== wanted) draft.write(name, Buffer.from(wanted), WHY[mode]);
    return;
  }
  if (isReformatted(installation, was, wanted)) return;
  const holdsText = was !== `${IMPORT_LINE}\n` && was !== whole;
  const rescued = was.includes(SIGNATURE) && rescue(installation, name, was, whole);
  if (holdsText && !rescued && isHandEdit(installation, name, was, wanted))
    saveEdit(draft, name, adviceFor(installation));
  draft.replace(name, wanted, WHY[mode]);
}

function writeBlock(installation: Installation, file: AgentFile, mode: Mode, block: string): void {
  const { draft } = installation;
  const name = nameOf(file);
  const importLine = file.anchored ? ANCHORED_LINE : IMPORT_LINE;
  const text = draft.exact(name);
  const was = findBlock(text ?? '', 'html', name)?.body;
  if (was && mode === 'text' && isReformatted(installation, was, block)) return;
  if (was && !isImport(was) && !rescue(installation, name, was, block) && isHandEdit(installation, name, was, block))
    saveEdit(draft, name, adviceFor(installation));
  if (mode !== 'none')
    draft.edit(name, withBlock(text, 'html', mode === 'import' ? importLine : block, name), WHY[mode]);
  else if (text) draft.edit(name, withoutBlock(text, 'html', name), { what: 'the block of reins' });
}

/** Returns whether the file is now wholly generated. */
function writeFile(
  installation: Installation,
  file: AgentFile,
  mode: Mode,
  { block, whole }: { block: string; whole: string },
  generated: string[],
): boolean {
  const name = nameOf(file);
  if (file.whole && mode !== 'none') {
    writeWhole(installation, name, mode, whole);
    return true;
  }
  if (generated.includes(name)) giveBack(installation, name, whole);
  else writeBlock(installation, file, mode, block);
  return false;
}

/** Puts the compiled instructions where each agent will find them. `generated` are the files that are wholly ours. */
export function planInstructions(installation: Installation, generated: string[]): Placed {
  const { choices, receipt, site, wirings, draft } = installation;
  const { agents, generate } = choices;
  const habits = Object.fromEntries(
    CLIENT_NAMES.map((name) => [name, wirings[name].instructions]),
  ) as Readers['habits'];
  const readers = { site, habits, agents };
  const current = new Map(groupsOf(installation).map((names) => describe(installation, names, generated)));
  const unchanged = receipt?.agents.join() === agents.join() && receipt.generate === generate;
  const files = [...current.keys()];
  const { topics, ignored } = survey(installation, files.map(nameOf));
  const personal = files.filter((file) => ignored.includes(nameOf(file)));
  for (const file of personal) file.whole &&= generated.includes(nameOf(file));
  const { shared, placement } = placeAround(current, personal, readers, unchanged);
  const attributes = findBlock(draft.text('.gitattributes') ?? '', 'hash', '.gitattributes')?.body ?? '';
  const { block, whole } = compile(installation, topics);
  const placed: Placed = {
    agentFiles: [],
    generated: [],
    hidden: {},
    compiled: generate ? [block, whole] : [block],
    topics,
  };

  // The imported file goes last, so that a run that is cut short leaves a placement that is plainly unfinished.
  const writable = [...placement].filter(([{ modes }]) => modes.some((allowed) => allowed !== 'none'));
  for (const [file, mode] of writable.reverse()) {
    const name = nameOf(file);
    // A personal file neither adds a line to the tracked attributes nor takes one away.
    const isListed = personal.includes(file) ? attributes.includes(`/${draft.tracked(name)} diff=`) : mode !== 'none';
    if (isListed) placed.agentFiles.unshift(name);
    if (writeFile(installation, file, mode, { block, whole }, generated)) placed.generated.unshift(name);
  }
  for (const agent of agents.filter((name) => habits[name].recoversHidden)) {
    placed.hidden[agent] = namedFor(shared, habits[agent], site);
    const hidden = hiddenFrom(placement, habits[agent], site);
    warnOfIgnored(
      draft,
      agent,
      hidden.filter((name) => ignored.includes(name)),
    );
  }
  if (agents.length) warnOfReaders(installation, placement, readers);
  return placed;
}
