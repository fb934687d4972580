import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { objectionIn } from '../src/language/objections/index.ts';

interface Message {
  text: string;
  label: string;
}

/** The detector was tuned on this many messages from the start of the file. Do not tune it on the rest. */
const TUNED_ON = 110;
/** A message labelled `both` corrects the agent and states a preference. */
const CORRECTING = ['correction', 'both'];

function score(name: string, messages: Message[]): void {
  const setting = { answering: false, cuttingIn: false, agentActed: true };
  const flagged = messages.filter(({ text }) => objectionIn(text, setting));
  const corrections = (list: Message[]): number => list.filter(({ label }) => CORRECTING.includes(label)).length;
  const share = (part: number, whole: number): string => `${(part / whole).toFixed(2)} (${part} of ${whole})`;
  const right = corrections(flagged);
  console.log(`  ${name}: precision ${share(right, flagged.length)}, recall ${share(right, corrections(messages))}`);
}

export function benchCorrections(): void {
  const lines = readFileSync(resolve(import.meta.dirname, '../test/fixtures/messages.jsonl'), 'utf8')
    .trim()
    .split('\n');
  const messages = lines.map((line) => JSON.parse(line) as Message);
  console.log('Corrections, on model-written, model-labelled messages');
  score('Held out', messages.slice(TUNED_ON));
  score('Tuned on', messages.slice(0, TUNED_ON));
}
