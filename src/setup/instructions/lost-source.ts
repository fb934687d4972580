import { refused } from '../../base/errors.ts';
import { AGENT_FILES } from '../../config/ownership.ts';
import type { Installation } from '../installation.ts';
import { saveCopy } from '../saving.ts';
import { adoptedText } from './adoption.ts';
import { SIGNATURE } from './compile.ts';
import { unformatted } from './edits.ts';

// Once a source has gone, what was compiled from it may be the only copy of the person's text.

const BUILT_IN = /^## reins\n\n(?:(?:- | {2}).*(?:\n|$))+/m;

/** A compiled text without the words of reins. */
export const personsPart = (compiled: string): string =>
  compiled
    .replace(new RegExp(`^${SIGNATURE}.*(?:\\n.+)*?\\sinstead\\.$`, 'm'), '')
    .replace(BUILT_IN, '')
    .trim();

/** A source that is not on disk, even if setup is about to seed it again. */
export const lostSource = ({ draft, layout }: Installation): string | undefined =>
  layout.sources.find(
    (path) =>
      draft.reaches(path) &&
      (draft.bytes(path) === null || draft.changes.some(({ file, before }) => file === draft.locate(path) && !before)),
  );

/** Whether a source has gone, and `current` has lines that neither `compiled` nor the texts `elsewhere` have. */
function isStranded(installation: Installation, current: string, compiled: string, elsewhere: string[] = []): boolean {
  if (!lostSource(installation)) return false;
  const kept = new Set([compiled, ...elsewhere].flatMap((text) => text.split('\n')).map(unformatted));
  return personsPart(current)
    .split('\n')
    .some((line) => line.trim() && !kept.has(unformatted(line)));
}

/** Whether handing back the adopted copies would lose some of a generated file's text. */
export const isOnlyCopy = (installation: Installation, current: string, compiled: string): boolean =>
  isStranded(
    installation,
    current,
    compiled,
    AGENT_FILES.map((name) => adoptedText(installation, name)),
  );

/**
 * Call it before `current` is replaced. A refresh is refused. Setup, which seeds the source again, and uninstall save
 * the file. Returns whether it was saved.
 */
export function rescue(installation: Installation, name: string, current: string, compiled: string): boolean {
  if (!isStranded(installation, current, compiled)) return false;
  const { draft, choices, layout } = installation;
  const absent = layout.sources.find((path) => draft.reaches(path) && draft.bytes(path) === null);
  if (absent && choices.agents.length)
    throw refused(
      'source_missing',
      `${absent} is missing, and ${name} may hold the only copy of its text. Restore it, or correct instructions.sources in reins.toml. To drop the text, create it empty.`,
    );
  const copy = saveCopy(draft, name, `the text of ${name}`);
  draft.warn(`${lostSource(installation)} is missing, so a copy of ${name}, which has its text, goes to ${copy}.`);
  return true;
}
