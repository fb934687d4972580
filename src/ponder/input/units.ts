import type { Fields } from '../../base/json.ts';
import { remembering } from '../../base/remembering.ts';
import { fingerprintOf } from '../evidence/follow-up.ts';
import type { Sources } from '../evidence/sources.ts';
import type { NewUnit } from '../model.ts';
import { problemsOf, UNIT } from '../rules/fields.ts';
import { slugOf } from '../store/create.ts';
import type { Complain, Intake } from './intake.ts';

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
  return problems.length
    ? null
    : Object.assign(unit as NewUnit, { fingerprint: fingerprintOf(path as string | null, sources) });
}

/** One unit for each file, with an id made from its path, such as `file.src.cart-ts`. */
export function unitsOfFiles(files: string[], noun: string): Fields[] {
  const taken = new Set<string>();
  const slugOfPart = remembering((part: string) => slugOf(part) || 'x');
  return files.map((path) => {
    const stem = [noun].concat(path.split('/')).map(slugOfPart).join('.');
    const wanted = stem.length > 140 ? [...stem].slice(0, 140).join('').replace(/\.$/, '') : stem;
    let id = wanted;
    for (let number = 2; taken.has(id); number++) id = `${wanted}-${number}`;
    taken.add(id);
    return { id, label: path, path };
  });
}
