import { statusSoon } from '../../base/git-status.ts';
import type { Implementation } from '../../base/operation.ts';
import { openRepository } from '../../base/repository.ts';
import type * as Done from './done.ts';

/** In a large repository `git status` is most of a repeated done, so it starts before the rest has even loaded. */
export function done(): Implementation<Done.Input, Done.Result> {
  let rest: typeof Done;
  return {
    async run(input, context) {
      const awaitStatus = statusSoon(openRepository(context));
      rest = await import('./done.ts');
      return rest.run(input, context, awaitStatus);
    },
    render: (result, style) => rest.render(result, style),
  };
}
