import type { Implementation } from '../../base/operation.ts';
import { openRepository, short } from '../../git/repository.ts';
import { statusSoon } from '../../git/status.ts';
import { LastAnswer } from '../last-answer.ts';
import type * as Done from './done.ts';

/** In a large repository `git status` is most of a repeated done, so it starts first, and the gate loads only if needed. */
export function done(): Implementation<Done.Input, Done.Result> {
  let rest: typeof Done;
  return {
    async run(input, context) {
      const here = openRepository(context);
      const awaitStatus = statusSoon(here);
      const isAnswering = input.met.length + input.unmet.length + input.why.length > 0;
      const last = input.rerun || input.ci || input.trunk || isAnswering ? null : new LastAnswer<Done.Result>(here);
      const answer = await last?.recall(awaitStatus);
      if (answer) return answer;
      rest = await import('./done.ts');
      return rest.run(input, context, awaitStatus, last);
    },
    render: (result, style) =>
      result.reused
        ? `${style.green(`${short(result.proof.commit)} has a current Proof, so nothing was run.`)} "reins proof show" prints it.`
        : rest.render(result, style),
  };
}
