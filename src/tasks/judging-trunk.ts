import { configAt } from './config.ts';
import { hasGate } from './gate/plan.ts';
import { type Situation, trunkIfAny, trunkOf } from './situation.ts';
import type { Trunk } from './trunk.ts';

/** The trunk whose checks a branch must pass. A branch that calls itself the trunk is held to the usual one's word. */
export async function judgingTrunk(
  situation: Situation,
  branch: string | null,
  named: string | undefined,
): Promise<Trunk> {
  const trunk = trunkOf(situation, named);
  const usual = !named && branch && branch === situation.homeConfig.repository.trunk ? trunkIfAny(situation) : null;
  if (!usual || usual.name === branch) return trunk;
  const theirs = await configAt(situation.home, usual.commit, usual.name);
  return hasGate(theirs) && theirs.repository.trunk !== branch ? usual : trunk;
}
