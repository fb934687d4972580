import { invocationsOf } from '../../base/shell.ts';
import { destructive } from './destructive.ts';
import { type Detector, type Scene, wentAhead } from './detector.ts';
import { Masking } from './masking.ts';

/** Walks edits and commands program by program, so that each is judged on the workspace as it then stood. */
export function actions(scene: Scene): Detector {
  const { workspace } = scene;
  const masking = new Masking(scene);
  return {
    human: () => workspace.noteTurn(),
    tool(event) {
      if (event.action === 'edit') {
        masking.edit(event);
        workspace.noteEdit(event);
      } else if (event.action === 'shell' && !event.viewing) {
        let reported = false;
        for (const invocation of invocationsOf(event.text)) {
          if (!reported) reported = destructive(scene, invocation, event);
          masking.invocation(invocation, event);
          if (wentAhead(event)) workspace.noteInvocation(invocation, event);
        }
        masking.command(event);
      }
    },
  };
}
