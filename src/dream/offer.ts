import { SENT_PAGE_BYTES, tokensIn } from '../agent/pages.ts';
import type { Env, Terminal } from '../base/context.ts';
import { foldersWith } from '../base/programs.ts';
import { plural } from '../base/text.ts';
import { type ClientName, HEADLESS_CLIENTS } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { Session } from '../history/session.ts';
import type { Unread } from '../memory/reading/unread.ts';
import { guideText } from './guide.ts';

/** Fewer are not worth a question. */
const FEWEST_MESSAGES = 20;

/** Of the installed agents that reins can run, the one that the person uses most. */
export function usualAgent(sessions: Session[], env: Env): ClientName | undefined {
  const uses = (name: ClientName): number => sessions.filter(({ client }) => client === name).length;
  const used = HEADLESS_CLIENTS.filter((name) => uses(name) > 0).sort((a, b) => uses(b) - uses(a));
  return used.find((name) => foldersWith(name, env).length > 0);
}

/** Asks whether the agent should read the excerpts, and says what that would cost. */
export async function offerReading(
  terminal: Terminal,
  client: ClientName,
  unread: Unread,
  maxPages: number,
): Promise<boolean> {
  const { text, count } = unread;
  if (count < FEWEST_MESSAGES) return false;
  const pages = Math.ceil(Buffer.byteLength(text) / SENT_PAGE_BYTES);
  const calls = Math.min(pages, maxPages);
  const tokens = (tokensIn(text) * calls) / pages + tokensIn(guideText()) * calls;
  const { label } = CLIENTS[client];
  const rounded = (Math.ceil(tokens / 1000) * 1000).toLocaleString('en');
  terminal.show(
    `Code finds only some of what you keep having to say. ${label} can read excerpts of ${count} of your messages for ` +
      `the rest. That sends about ${rounded} tokens to its model, in ${plural(calls, 'call')}, on your plan.`,
  );
  return terminal.confirm(`Have ${label} read them now?`);
}
