import type { Context } from '../base/context.ts';
import { brief } from '../base/text.ts';
import { callingAgents } from '../clients/registry.ts';
import type { History } from '../history/history.ts';
import { currentSession, findSession } from '../history/select.ts';
import type { Session } from '../history/session.ts';

/** The session with this id, or else the current one. It warns when that is not the one the calling agent is in. */
export function chooseSession(
  history: Pick<History, 'sessions' | 'here' | 'forgotten'>,
  context: Context,
  id: string | undefined,
): { session: Session | undefined; warnings: string[] } {
  if (id) return { session: findSession(history, id), warnings: [] };
  const session = currentSession(history, context);
  const named = callingAgents(context.env).flatMap((caller) => caller.session ?? []);
  if (!session || !named[0] || named.includes(session.id)) return { session, warnings: [] };
  return {
    session,
    warnings: [
      `The calling agent's session, ${brief(named[0], 60)}, has no transcript. This is another one, the project's latest: ${session.id}.`,
    ],
  };
}
