import { purposeOf } from '../../clients/commands.ts';
import type { ToolEvent } from '../../clients/events.ts';
import { type Invocation, invocationsOf, needs } from '../../shell/invocations.ts';
import { destructive } from './destructive/index.ts';
import { type Detector, type Scene, wentAhead } from './detector.ts';
import { Masking } from './masking.ts';

/** In `npm test && git reset --hard`, a failing test keeps the reset from running. */
function wasNotReached(step: Invocation, { text, exitCode, failedChecks }: ToolEvent): boolean {
  const checkers = invocationsOf(text).filter((_, index) => purposeOf(text).checkers.includes(index));
  return Boolean(exitCode && failedChecks?.length) && checkers.every((checker) => needs(step, checker, text));
}

/** Walks edits and commands program by program, so that each is judged on the workspace as it then stood. */
export function actions(scene: Scene): Detector {
  const { workspace } = scene;
  const masking = new Masking(scene);

  function command(event: ToolEvent): void {
    let reported = false;
    for (const invocation of invocationsOf(event.text)) {
      if (wasNotReached(invocation, event)) continue;
      if (!reported) reported = destructive(scene, invocation, event);
      masking.invocation(invocation, event);
      if (wentAhead(event)) workspace.noteInvocation(invocation, event);
    }
    masking.command(event);
  }

  return {
    human: () => workspace.noteTurn(),
    tool(event) {
      if (event.action === 'edit') {
        masking.edit(event);
        workspace.noteEdit(event);
      } else if (event.action === 'shell' && !event.viewing) command(event);
    },
  };
}
