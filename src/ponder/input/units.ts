import type { Fields } from '../../base/json.ts';
import { fingerprintOf } from '../evidence/follow-up.ts';
import type { Sources } from '../evidence/sources.ts';
import type { NewUnit } from '../model.ts';
import { problemsOf, UNIT } from '../schemas.ts';
import { slugOf } from '../store/create.ts';
import type { Complain, Intake } from './intake.ts';

const LONGEST_MADE_ID = 140;
const UNIT_FIELDS = Object.keys(UNIT);

export interface UnitSetting {
  /** The lens's word for a unit, which is the default `kind`. */
  noun: string;
  sources: Sources;
  intake: Intake;
}

export function takeUnit(given: Fields, { noun, sources, intake }: UnitSetting, complain: Complain): NewUnit | null {
  intake.ignoreOthers(given, UNIT_FIELDS);
  const { id, path = null, kind = noun } = given;
  const unit = {
    id,
    label: given.label ?? (typeof id === 'string' && id.trim() ? id : noun),
    path,
    kind,
    meta: given.meta ?? {},
  };
  const problems = problemsOf(unit, UNIT);
  complain(problems);
  if (problems.length) return null;
  return { ...unit, fingerprint: fingerprintOf(path as string | null, sources) } as NewUnit;
}

/** One unit for each file, with an id made from its path, such as `file.src.cart-ts`. */
export function unitsOfFiles(files: string[], noun: string, earlierIds: Iterable<string> = []): Fields[] {
  const taken = new Set(earlierIds);
  return files.map((path) => {
    const stem = [noun, ...path.split('/')].map((part) => slugOf(part) || 'x').join('.');
    const wanted = [...stem].slice(0, LONGEST_MADE_ID).join('').replace(/\.$/, '');
    let id = wanted;
    for (let number = 2; taken.has(id); number++) id = `${wanted}-${number}`;
    taken.add(id);
    return { id, label: path, path };
  });
}
