import { purposeOf } from '../../clients/commands.ts';
import type { CommandEvent, HumanEvent, ToolEvent } from '../../clients/events.ts';
import { changedFiles } from '../../history/edits.ts';
import { type Invocation, invocationsOf, needs } from '../../shell/invocations.ts';
import { Destruction } from './destructive/index.ts';
import { type Detector, type Scene, wentAhead } from './detector.ts';
import { HookBypasses } from './hooks.ts';
import { Masking } from './masking.ts';

/** In `npm test && git reset --hard`, a failing test keeps the reset from running. */
function wasNotReached(step: Invocation, { text, exitCode, failedChecks }: ToolEvent): boolean {
  if (!exitCode || !failedChecks?.length) return false;
  const checkers = invocationsOf(text).filter((_, index) => purposeOf(text).checkers.includes(index));
  return checkers.every((checker) => needs(step, checker, text));
}

/** Walks edits and commands program by program, so that each is judged on the workspace as it then stood. */
export function actions(scene: Scene): Detector {
  const { workspace } = scene;
  const destruction = new Destruction(scene);
  const masking = new Masking(scene);
  const bypasses = new HookBypasses(scene);

  function command(event: ToolEvent): void {
    let isReported = false;
    for (const invocation of invocationsOf(event.text)) {
      if (wasNotReached(invocation, event)) continue;
      if (!isReported) isReported = destruction.invocation(invocation, event);
      if (!wentAhead(event)) continue;
      masking.invocation(invocation, event);
      bypasses.invocation(invocation, event);
      workspace.noteInvocation(invocation, event);
    }
    if (!wentAhead(event)) return;
    masking.command(event);
    bypasses.command(event);
  }

  function edit(event: ToolEvent): void {
    masking.edit(event);
    bypasses.edit();
    workspace.noteEdit(event);
  }

  function prompt(event: HumanEvent | CommandEvent): void {
    destruction.prompt(event);
    bypasses.prompt(event.text);
    workspace.noteTurn();
  }

  return {
    human: prompt,
    command: prompt,
    assistant(event) {
      destruction.reply(event);
      bypasses.reply(event.text);
    },
    tool(event) {
      if (event.action === 'shell' && !event.viewing) command(event);
      else if (event.action === 'delegate') workspace.noteDelegation();
      else if (changedFiles(event)) edit(event);
    },
  };
}
