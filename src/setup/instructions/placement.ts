import type { ClientName } from '../../clients/names.ts';
import type { InstructionHabits, Site } from '../../clients/wiring.ts';

// Clients disagree on which files they read, one file can hide another, and some read them all. There are few enough
// ways to place our text that each is tried against every client's habits.

/** What a file holds of ours. */
export type Mode = 'none' | 'text' | 'import';

export const IMPORTED = 'AGENTS.md';

export interface AgentFile {
  /** Several when some are links. The first is the one that reins writes to. */
  names: string[];
  /** The person's text. Null if they have no such file. */
  own: string | null;
  /** What it may be given. */
  modes: Mode[];
  /** It is wholly generated, if it is there at all. */
  whole?: boolean;
  /** Our import in it has an anchor, which hides it from a client that reads the imported file anyway. */
  anchored?: boolean;
}

export type Placement = Map<AgentFile, Mode>;

export interface Readers {
  site: Site;
  habits: Record<ClientName, InstructionHabits>;
  agents: ClientName[];
}

const OURS = Symbol('our text');

/** Each text that a client gets, as often as it gets it, with the file that it is in. */
type Received = { text: string | typeof OURS; name: string }[];

function received(placement: Placement, habits: InstructionHabits, site: Site, alsoLoads: string[] = []): Received {
  const files = [...placement.keys()];
  const fileAt = (name: string): AgentFile | undefined =>
    files.find((file) => file.names.includes(name) && (file.own !== null || placement.get(file) !== 'none'));

  function expand(name: string, follows: boolean, seen: Set<AgentFile>): Received {
    const file = fileAt(name);
    if (!file || seen.has(file)) return [];
    seen.add(file);
    const mode = placement.get(file);
    const own = file.own?.trim() ?? '';
    const imports = [...own.matchAll(/(?:^|\s)@(?:\.\/|\.\.\/)?([\w.]+\.md)(?!\S)/g)].map(([, target = '']) => target);
    const importsOurs = mode === 'import' && (!file.anchored || habits.importsAnchored);
    return [
      ...(own ? [{ text: own, name }] : []),
      ...(mode === 'text' ? [{ text: OURS, name } as const] : []),
      ...(follows
        ? [...imports, ...(importsOurs ? [IMPORTED] : [])].flatMap((target) => expand(target, true, seen))
        : []),
    ];
  }

  // Two files of blocks alone would be copies only until somebody wrote in one.
  const copyKey = (name: string): string => {
    const file = fileAt(name);
    return file ? JSON.stringify([file.whole || (file.own ?? file.names), placement.get(file)]) : name;
  };
  const loaded = [...new Set([...habits.loads((name) => fileAt(name) !== undefined, site), ...alsoLoads])];
  return loaded
    .filter((name, at) => !habits.mergesCopies || loaded.findIndex((other) => copyKey(other) === copyKey(name)) === at)
    .flatMap((name) => expand(name, habits.importsIn.includes(name), new Set()));
}

const untouched = (placement: Placement): Placement => new Map([...placement.keys()].map((file) => [file, 'none']));

/** The person's files that a client loaded, and that a file of ours now hides from it. */
export function hiddenFrom(placement: Placement, habits: InstructionHabits, site: Site): string[] {
  const now = received(placement, habits, site).map(({ text }) => text);
  return received(untouched(placement), habits, site).flatMap(({ text, name }) => (now.includes(text) ? [] : name));
}

/** The files for a client's settings to name: those that are hidden, and those that only some of its versions load. */
export function namedFor(placement: Placement, habits: InstructionHabits, site: Site): string[] {
  const fallbacks = received(placement, habits, site).flatMap(({ name }) => (name === habits.own ? [] : name));
  return [...new Set([...hiddenFrom(placement, habits, site), ...(habits.recoversHidden ? fallbacks : [])])];
}

/** How many copies of our text a client gets. */
export function copiesFor(placement: Placement, habits: InstructionHabits, site: Site): number {
  const recovered = habits.recoversHidden ? hiddenFrom(placement, habits, site) : [];
  return received(placement, habits, site, recovered).filter(({ text }) => text === OURS).length;
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** What must not happen, the worst first: an agent without our text, and a client without the person's. */
function harms(placement: Placement, { site, habits, agents }: Readers): number[] {
  const lost = Object.entries(habits).map(([name, its]) =>
    its.recoversHidden && agents.includes(name as ClientName) ? 0 : hiddenFrom(placement, its, site).length,
  );
  return [agents.filter((agent) => copiesFor(placement, habits[agent], site) === 0).length, sum(lost)];
}

/** What is better avoided, the worst first. */
function wastes(placement: Placement, { site, habits, agents }: Readers): number[] {
  const perAgent = agents.map((agent) => {
    const its = habits[agent];
    const hidden = hiddenFrom(placement, its, site);
    const before = received(untouched(placement), its, site).map(({ text }) => text);
    const now = received(placement, its, site, its.recoversHidden ? hidden : []).map(({ text }) => text);
    const ownFile = [...placement].some(
      ([file, mode]) => file.names.includes(its.own) && (file.own !== null || mode !== 'none'),
    );
    return {
      repeated: now.length - new Set(now).size,
      gained: now.filter((text) => text !== OURS && !before.includes(text)).length + hidden.length,
      // Older releases of a client read only its own file.
      elsewhere: Number(!ownFile),
    };
  });
  const total = (waste: keyof (typeof perAgent)[number]): number => sum(perAgent.map((found) => found[waste]));
  const modes = [...placement.values()];
  return [
    total('repeated'),
    total('gained'),
    [...placement].filter(([file, mode]) => file.anchored && mode === 'import').length,
    total('elsewhere'),
    modes.filter((mode) => mode !== 'none').length,
    modes.filter((mode) => mode === 'text').length,
  ];
}

const compare = (a: number[], b: number[]): number => a.map((value, at) => value - (b[at] ?? 0)).find(Boolean) ?? 0;

const everyPlacement = (files: AgentFile[]): Placement[] =>
  files.reduce<Placement[]>(
    (placements, file) =>
      placements.flatMap((placement) => file.modes.map((mode) => new Map([...placement, [file, mode]]))),
    [new Map()],
  );

/** `current` stays unless it does harm, so that a person's daily edits do not move our text about. */
function place(files: AgentFile[], readers: Readers, current: Placement | null): Placement {
  const allowed = current && [...current].every(([file, mode]) => file.modes.includes(mode));
  const standing = allowed ? harms(current, readers) : null;
  if (current && standing && sum(standing) === 0) return current;
  const ranked = everyPlacement(files)
    .filter((placement) => [...placement].every(([, mode]) => mode !== 'import' || holdsText(placement)))
    .map((placement) => ({ placement, harm: harms(placement, readers), waste: wastes(placement, readers) }))
    .sort((a, b) => compare(a.harm, b.harm) || compare(a.waste, b.waste));
  const [best] = ranked;
  if (!best) return new Map(files.map((file) => [file, file.modes[0] ?? 'none']));
  return current && standing && compare(standing, best.harm) <= 0 ? current : best.placement;
}

/**
 * Places the text as a fresh clone would, and only then in the `personal` files, which Git ignores. `shared` is what
 * that clone has.
 */
export function placeAround(
  current: Placement,
  personal: AgentFile[],
  readers: Readers,
  settled: boolean,
): { shared: Placement; placement: Placement } {
  const carried = new Map([...current].filter(([file]) => !personal.includes(file)));
  const shared = place([...carried.keys()], readers, settled ? carried : null);
  if (!personal.length) return { shared, placement: shared };
  const fixed: Placement = new Map(
    [...current].map(([file, held]) => {
      const mode = shared.get(file);
      return mode ? [{ ...file, modes: [mode] }, mode] : [file, held];
    }),
  );
  const modes = [...place([...fixed.keys()], readers, settled ? fixed : null).values()];
  return { shared, placement: new Map([...current.keys()].map((file, at) => [file, modes[at] ?? 'none'])) };
}

const holdsText = (placement: Placement): boolean =>
  [...placement].some(([file, mode]) => file.names.includes(IMPORTED) && mode === 'text');
