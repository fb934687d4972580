import * as v from 'valibot';
import { failed } from '../../base/errors.ts';
import type { Session } from '../model.ts';
import { phaseAfter } from '../rules/phases.ts';
import { FRACTION, oneOf, problemsOf, WORDS } from '../schemas.ts';
import { shown } from '../values.ts';
import { DECISIONS, type Decision, type Phase } from '../vocabulary.ts';
import type { Entry } from './entries.ts';
import { Intake } from './intake.ts';

/** The inputs of a pass's commands, in one object. */
export interface WholePass {
  churn: number;
  claim: string;
  units: unknown[];
  findings: unknown[];
  deliberation: unknown;
  deltas: unknown[];
  decision?: Decision;
  why?: string;
}

const LIST = v.pipe(v.array(v.unknown()), v.description('a list'));
const SPEECHES = v.pipe(v.looseObject({}), v.description('an object with an argument for each voice'));

/** The fields that satisfy each phase. */
const FIELDS = {
  predict: { churn: FRACTION, claim: WORDS },
  survey: { units: LIST },
  appraise: { findings: LIST },
  deliberate: { deliberation: SPEECHES },
  revise: { deltas: LIST },
} satisfies Partial<Record<Phase, object>>;

const CHOICE = { decision: oneOf(DECISIONS), why: WORDS };
const KNOWN = [...Object.values(FIELDS), CHOICE].flatMap(Object.keys);

export type InputPhase = keyof typeof FIELDS;

/** The phases that the present pass still owes before it can be judged, in order. */
export function phasesOwed({ pass, phase }: Pick<Session, 'pass' | 'phase'>): InputPhase[] {
  return phase in FIELDS ? [phase as InputPhase, ...phasesOwed({ pass, phase: phaseAfter({ pass, phase }) })] : [];
}

/** Checks that the input has what the owed phases need. What is inside its lists is for those phases to check. */
export function takeWholePass(entries: Entry[], session: Session): { given: WholePass; warnings: string[] } {
  const owed = phasesOwed(session);
  const needed = Object.assign({}, ...owed.map((phase) => FIELDS[phase]));
  const taken = new Intake('pass', entries).take((given, complain) => {
    // A misspelt "decision" that was only ignored could close the audit.
    for (const name of Object.keys(given).filter((name) => !KNOWN.includes(name)))
      complain(`${shown(name)} is not one of ${KNOWN.join(', ')}.`);
    complain(problemsOf(given, needed));
    if (given.decision !== undefined) complain(problemsOf(given, CHOICE));
    else if (given.why !== undefined) complain(problemsOf(given, { why: WORDS }));
    if (session.pass > 1 && (given.units || given.findings))
      complain('After pass 1, units and findings arrive as deltas.');
    return given;
  });
  const [given] = taken;
  if (!given || taken.length > 1) throw failed('bad_input', 'A pass is one JSON object.');
  const late = Object.keys(given).filter((name) => !(name in needed || name in CHOICE));
  const warnings = late.length ? [`This pass already had its ${late.join(', ')}, and those stand.`] : [];
  return { given: given as unknown as WholePass, warnings };
}
