import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../base/git.ts';
import { AGENT_FILES } from '../../base/ownership.ts';
import { CLIENT_NAMES, type ClientName } from '../../clients/names.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { findBlock, withBlock, withoutBlock } from '../edit/block.ts';
import type { Installation } from '../installation.ts';
import { saveEdit } from '../saving.ts';
import { adopt, isAdopted } from './adoption.ts';
import { compile, SIGNATURE } from './compile.ts';
import { isHandEdit } from './edits.ts';
import { giveBack, IMPORT_LINE } from './give-back.ts';
import {
  type AgentFile,
  copiesFor,
  hiddenFrom,
  IMPORTED,
  type Mode,
  type Placement,
  place,
  type Readers,
} from './placement.ts';

/** reins may write a block in it, but never creates or generates it. */
const OVERRIDE = 'AGENTS.override.md';
/** These only decide which other files a client reads. */
const BYSTANDERS = ['.claude/CLAUDE.md', 'CLAUDE.local.md'];
const NEAR_THE_LIMIT = 0.85;

export interface Placed {
  agentFiles: string[];
  generated: string[];
  hidden: Partial<Record<ClientName, string[]>>;
  /** The texts that were placed. */
  compiled: string[];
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

const canGenerate = ({ draft }: Installation, name: string): boolean =>
  AGENT_FILES.includes(name) && name !== OVERRIDE && draft.reaches(name);

/** The files that are wholly generated now. The signature serves where the receipt was lost. */
export function generatedNow(installation: Installation): string[] {
  const { draft, layout, receipt } = installation;
  const isGenerated = (name: string): boolean =>
    receipt
      ? layout.generated.includes(name)
      : Boolean(draft.text(name)?.startsWith(SIGNATURE)) || isAdopted(installation, name);
  return groupsOf(installation).flatMap(([name = '']) =>
    canGenerate(installation, name) && isGenerated(name) ? name : [],
  );
}

/** Adopts the person's agent files. One that Git ignores is private, and stays out of the tracked sources. */
export function adoptAll(installation: Installation, generated: string[]): string[] {
  const { draft, scope, context } = installation;
  return groupsOf(installation).flatMap(([name = '']) => {
    if (!canGenerate(installation, name) || generated.includes(name) || !draft.bytes(name)) return [];
    if (git(['check-ignore', '-q', '--', name], scope.base, context.env) !== null) return [];
    if (!adopt(installation, name)) draft.write(name, null, { what: 'instructions' });
    return draft.bytes(name) ? name : [];
  });
}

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
    const held = text === null ? 'none' : text.startsWith(IMPORT_LINE) ? 'import' : 'text';
    return [
      { names, own: null, modes: isAdopted(installation, name) ? modes.filter((mode) => mode !== 'none') : modes },
      held,
    ];
  }
  if (BYSTANDERS.includes(name) || (name === OVERRIDE && text === null))
    return [{ names, own: text, modes: ['none'] }, 'none'];
  const body = findBlock(text ?? '', 'html', name)?.body;
  const held = body === undefined ? 'none' : body === IMPORT_LINE ? 'import' : 'text';
  return [{ names, own: text === null ? null : withoutBlock(text, 'html', name), modes }, held];
}

function warnOf(installation: Installation, placement: Placement, { site, habits, agents }: Readers): void {
  const { draft } = installation;
  for (const client of CLIENT_NAMES) {
    const [{ label }, its] = [CLIENTS[client], habits[client]];
    const loaded = its.loads((name) => draft.bytes(name) !== null, site);
    const hidden = hiddenFrom(placement, its, site);
    if (!agents.includes(client)) {
      const created = loaded.some((name) => draft.changes.some(({ path, before }) => path === name && !before));
      if (hidden.length && created)
        draft.warn(
          `${label} will read ${loaded.join(', ')} in place of ${hidden.join(', ')}. If anyone uses it here, add ${client} to the agents.`,
        );
      continue;
    }
    if (!copiesFor(placement, its, site) && loaded.every((name) => draft.admits(name)))
      draft.warn(
        `${label} reads ${loaded.join(', ')}, which reins does not write, so it gets no instructions from reins.`,
      );
    for (const name of its.byteLimit ? loaded : []) {
      const [size, limit] = [draft.bytes(name)?.length ?? 0, its.byteLimit ?? 0];
      if (size > limit * NEAR_THE_LIMIT)
        draft.warn(
          `${name} has ${(size / 1024).toFixed(1)} KiB, and ${label} reads only the first ${limit / 1024} KiB${size > limit ? ', so its end is cut off' : ''}. Shorten it, or move detail into skills.`,
        );
    }
  }
}

/** Puts the compiled instructions where each agent will find them. `generated` are the files that are wholly ours. */
export function planInstructions(installation: Installation, generated: string[]): Placed {
  const { draft, choices, receipt, site, wirings, layout } = installation;
  const { agents, generate } = choices;
  const habits = Object.fromEntries(
    CLIENT_NAMES.map((name) => [name, wirings[name].instructions]),
  ) as Readers['habits'];
  const readers = { site, habits, agents };
  const current = new Map(groupsOf(installation).map((names) => describe(installation, names, generated)));
  const unchanged = receipt?.agents.join() === agents.join() && receipt.generate === generate;
  const placement = place([...current.keys()], readers, unchanged ? current : null);
  const { block, whole } = compile(installation);
  const placed: Placed = { agentFiles: [], generated: [], hidden: {}, compiled: [] };
  const advice = `Move it to ${layout.sources[0]} to keep it.`;

  // The imported file goes last, so that a run that is cut short leaves a placement that is plainly unfinished.
  for (const [{ names, own, modes }, mode] of [...placement].reverse()) {
    const [name = ''] = names;
    if (modes.length === 1 && modes[0] === 'none') continue;
    const why = { what: mode === 'import' ? `imports ${IMPORTED}` : 'instructions and shared notes' };
    const text = draft.exact(name);
    if (mode !== 'none') placed.agentFiles.unshift(name);
    if (generate && own === null && mode !== 'none') {
      const wanted = mode === 'import' ? `${IMPORT_LINE}\n` : whole;
      const justAdopted = draft.changes.some(({ path }) => path.endsWith(`/${name}.txt`));
      const was = draft.text(name);
      if (was !== null && was !== `${IMPORT_LINE}\n` && !justAdopted && isHandEdit(installation, name, was, wanted))
        saveEdit(draft, name, advice);
      if (justAdopted || was === null) draft.write(name, Buffer.from(wanted), why);
      else draft.replace(name, wanted, why);
      placed.generated.unshift(name);
      placed.compiled.push(wanted);
    } else if (generated.includes(name)) giveBack(installation, name, whole);
    else {
      const wanted = mode === 'import' ? IMPORT_LINE : block;
      const was = findBlock(text ?? '', 'html', name)?.body;
      if (was && was !== IMPORT_LINE && was !== block && isHandEdit(installation, name, was, block))
        saveEdit(draft, name, advice);
      if (mode !== 'none') draft.edit(name, withBlock(text, 'html', wanted, name), why);
      else if (text) draft.edit(name, withoutBlock(text, 'html', name), why);
      if (mode === 'text') placed.compiled.push(wanted);
    }
  }
  for (const agent of agents)
    if (habits[agent].recoversHidden) placed.hidden[agent] = hiddenFrom(placement, habits[agent], site);
  if (agents.length) warnOf(installation, placement, readers);
  return placed;
}
