import { isSlashCommand, typedWords } from '../clients/content.ts';
import { isObjection } from '../clients/guard-marks.ts';
import { isNotice } from '../clients/notices.ts';
import { CLIENTS } from '../clients/registry.ts';
import { aroundKeeping } from '../language/asks/keeping.ts';
import { preferencesIn } from '../memory/detect/preferences.ts';
import type { Occasion } from './occasion.ts';

/** The prompt waits for this hook. If another command holds the notes for longer, `dream` finds the rule later. */
const PATIENCE_MS = 1500;

/** Stages the rules that a prompt states, and gives a line about them for the person. Null if nothing is new. */
export async function catchRules({ client, call, context }: Occasion): Promise<string | null> {
  const personsWords = (await CLIENTS[client].loadPersonsWords?.()) ?? typedWords;
  const words = personsWords(call.prompt ?? '');
  if (isSlashCommand(words) || isObjection(words) || isNotice(words)) return null;
  // The agent is about to write that one down.
  if (aroundKeeping(words)) return null;
  if (preferencesIn(words).every(({ tentative }) => tentative)) return null;

  const { setTimeout: pause } = await import('node:timers/promises');
  const { stageAsSaid } = await import('../memory/dream/as-said.ts');
  const staging = stageAsSaid(context, { words, session: call.session, file: call.transcript });
  const line = await Promise.race([staging, pause(PATIENCE_MS, null, { ref: false })]);
  // That gives the guards their backtests.
  if (line) await (await import('./background.ts')).startKeeping(context, { atOnce: true });
  return line;
}
