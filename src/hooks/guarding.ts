import { isSystemError } from '../base/errors.ts';
import { countBlocks } from '../records/guards/counting.ts';
import { activeGuards, type Guard, loadGuards } from '../records/guards/guards.ts';
import { refusalText } from '../records/guards/messages.ts';
import { verdictOn } from '../records/guards/verdict.ts';
import type { Occasion } from './occasion.ts';
import { attemptsOfCall } from './tool-attempts.ts';

/** Why the guards refuse the tool call, for the model. Null if they do not. */
export function refusal({ client, call, dialect, context, serves }: Occasion): string | null {
  const attempts = attemptsOfCall(call, dialect, context.cwd, context.home);
  if (!attempts.length) return null;
  const time = context.now();
  const { objections } = verdictOn(attempts, context, (project, matters): Guard[] =>
    activeGuards(loadGuards(context, project, time, matters)),
  );
  if (!objections.length) return null;
  try {
    // Where there are two hooks, both refuse and one counts.
    if (serves())
      countBlocks(
        context,
        objections.map(({ guard, project }) => ({
          time,
          guard: guard.id,
          kind: guard.rule.kind,
          project,
          client,
          session: call.session,
        })),
      );
  } catch (error) {
    // A guard holds even where it cannot be counted.
    if (!isSystemError(error)) throw error;
  }
  return refusalText(objections);
}
