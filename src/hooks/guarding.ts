import { isSystemError } from '../base/errors.ts';
import { fields, string } from '../base/json.ts';
import { countBlocks } from '../guards/counting.ts';
import { activeGuards, type Guard, loadGuards } from '../guards/load.ts';
import { refusalText } from '../guards/messages.ts';
import { verdictOn } from '../guards/verdict.ts';
import type { Occasion } from './occasion.ts';
import { attemptsOfCall } from './tool-attempts.ts';

/** Why the guards refuse the tool call, for the model. Null if they do not. */
async function refusal({ client, call, dialect, context, serves }: Occasion): Promise<string | null> {
  const attempts = attemptsOfCall(call, dialect, context.cwd, context.home);
  if (!attempts.length) return null;
  const time = context.now();
  const { objections } = await verdictOn(attempts, context, (project, concern): Guard[] =>
    activeGuards(loadGuards(context, project, time, concern)),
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

/** Refuses a call that breaks a guard, and has the client ask before one that carries out a decision. */
export async function beforeTool(occasion: Occasion): Promise<object | null> {
  const { call, dialect } = occasion;
  const reason = await refusal(occasion);
  if (reason) return dialect.deny(reason);
  const command = string(fields(call.args).command);
  if (!dialect.ask || !command.includes('reins') || !occasion.serves()) return null;
  const { asksForDecision } = await import('./deciding.ts');
  return asksForDecision(command) ? dialect.ask("This reins command carries out a person's decision.") : null;
}
