import type { Survey } from '../../history/window.ts';
import { type Claim, isAbout } from '../../notes/precedents.ts';
import { type Staged, scopeOf } from '../../notes/staging.ts';
import type { GuardClaim } from '../staging.ts';

/** The guards that claims brought with them. Each goes with the proposal of its claim, where there is one, and falls with it. */
export function carriedGuards(claims: Claim[], { staged, waiting, store }: Staged, survey: Survey): GuardClaim[] {
  return claims.flatMap((claim): GuardClaim | [] => {
    const { rule, source, evidence, body } = claim;
    if (!rule || store.proposals.some((one) => one.status === 'rejected' && isAbout(claim, one))) return [];
    const proposal = [...staged, ...waiting].find((one) => isAbout(claim, one));
    if (proposal) {
      const { project, root, prevalence } = proposal;
      return {
        rule,
        source,
        body: proposal.body,
        project,
        root,
        prevalence,
        evidence: proposal.evidence,
        enforces: proposal.targetPath,
      };
    }
    const project = scopeOf(evidence);
    return {
      rule,
      source,
      body,
      project,
      root: project && survey.rootOf(project),
      prevalence: survey.prevalence(project, evidence),
      evidence,
    };
  });
}
