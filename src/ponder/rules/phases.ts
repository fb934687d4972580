import { refused } from '../../base/errors.ts';
import type { Session } from '../model.ts';
import type { Phase } from '../vocabulary.ts';

/** The phase that each command of the loop satisfies. */
export const SATISFIES = {
  predict: 'predict',
  units: 'survey',
  grade: 'appraise',
  deliberate: 'deliberate',
  delta: 'revise',
  judge: 'judge',
  decide: 'decide',
} as const satisfies Record<string, Phase>;

export type LoopCommand = keyof typeof SATISFIES;

const FIRST_PASS: Phase[] = Object.values(SATISFIES);
const LATER_PASS = FIRST_PASS.filter((phase) => phase !== 'survey' && phase !== 'appraise');

/** The phase that follows within a pass. Deciding ends the pass, and is not such a step. */
export function phaseAfter({ pass, phase }: Pick<Session, 'pass' | 'phase'>): Phase {
  const order = pass === 1 ? FIRST_PASS : LATER_PASS;
  return order[order.indexOf(phase) + 1] ?? phase;
}

export function requireOpen({ slug, status }: Session): void {
  if (status !== 'open') throw refused('session_closed', `Session ${slug} is ${status}, and takes no more passes.`);
}

export function requirePhase(session: Session, command: LoopCommand): void {
  requireOpen(session);
  const { phase, pass } = session;
  if (phase === SATISFIES[command]) return;
  const seeds = pass > 1 && (command === 'units' || command === 'grade');
  const hint = seeds ? ' After pass 1, units and findings arrive as deltas.' : '';
  throw refused(
    'out_of_order',
    `out of order: "ponder ${command}" satisfies ${SATISFIES[command]}, and this session owes ${phase}.${hint}`,
  ).with({ expected: phase });
}
