import { failed } from '../../base/errors.ts';
import type { Deliberation } from '../model.ts';
import type { Audit } from '../store/audit.ts';
import { readDeliberation } from '../store/passes.ts';
import { storable } from '../store/secrets.ts';
import { VOICES, type Voice } from '../vocabulary.ts';
import { listed } from '../wording.ts';

/** What is left of an argument without its case, spacing and punctuation. */
const essenceOf = (argument: string): string =>
  argument
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '');

function speechesIn(deliberation: Deliberation | null): { voice: Voice; essence: string }[] {
  return VOICES.flatMap((voice) => {
    const speech = deliberation?.[voice];
    return speech ? { voice, essence: essenceOf(speech.argument) } : [];
  });
}

/** An argument that an earlier pass has heard, from any voice, is no sign that anything was looked at again. */
export function requireFreshArguments(audit: Audit, deliberation: Deliberation): void {
  const heardIn = new Map<string, number>();
  for (let pass = 1; pass < audit.session.pass; pass++)
    for (const { essence } of speechesIn(readDeliberation(audit, pass))) heardIn.set(essence, pass);
  // Earlier arguments were stored without their secrets.
  const repeats = speechesIn(storable(deliberation)).filter(({ essence }) => heardIn.has(essence));
  if (!repeats.length) return;
  const lines = repeats.map(({ voice, essence }) => `${voice} repeats an argument of pass ${heardIn.get(essence)}.`);
  throw failed(
    'repeated_argument',
    `Nothing was recorded, because an argument counts only once.\n${listed(lines, VOICES.length)}\n` +
      'Reopen the units that got least attention, and say what each voice checked this time. A voice with nothing new may stay silent.',
  ).with({ repeated: repeats.map(({ voice }) => voice) });
}
