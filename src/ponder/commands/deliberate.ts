import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { takeDeliberation } from '../input/deliberation.ts';
import { hasInput, type Inputs, readEntries } from '../input/read.ts';
import type { Deliberation } from '../model.ts';
import { reply } from '../next.ts';
import { Bridge } from '../oca/bridge.ts';
import { skippedDeliberation } from '../oca/lessons.ts';
import { noteConcern } from '../oca/memory.ts';
import { voicesOf } from '../rules/metrics.ts';
import { phaseAfter, requirePhase } from '../rules/phases.ts';
import { requireFreshArguments } from '../rules/repeats.ts';
import { voiceWarnings } from '../rules/verdict.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { writePassDocument } from '../store/passes.ts';
import { VOICES } from '../vocabulary.ts';

export function recordDeliberation(audit: Audit, deliberation: Deliberation, context: Context) {
  return audit.locked(() => {
    requirePhase(audit.session, 'deliberate');
    const at = timeOf(context);
    writePassDocument(audit, 'deliberation', { ...deliberation, at });
    audit.save({ phase: phaseAfter(audit.session) }, at);
    const voiceNames = voicesOf(deliberation);
    const silent = VOICES.filter((voice) => !voiceNames.includes(voice));
    const { skipped } = deliberation;
    return reply(audit, context, { pass: audit.session.pass, skipped, voices: voiceNames.length, voiceNames, silent }, [
      ...(silent.length && !skipped ? [`Silent in this pass: ${silent.join(', ')}.`] : []),
      ...voiceWarnings(voiceNames),
    ]);
  });
}

async function skipDeliberation(audit: Audit, why: string, context: Context) {
  const bridge = new Bridge(context);
  await bridge.ready(audit);
  const result = await recordDeliberation(audit, { question: null, skipped: true, why }, context);
  await bridge.write(audit, 'skip', (sql) => noteConcern(sql, audit, skippedDeliberation(result.pass, why)));
  return result;
}

export async function run(input: Target & Inputs & { skip: boolean; why?: string }, context: Context) {
  const { skip, why = null } = input;
  if (skip && hasInput(input)) throw failed('usage', '--skip takes no --file or --stdin.');
  if (skip !== (why !== null)) throw failed('usage', skip ? '--skip needs a --why.' : '--why goes with --skip.');
  const audit = findAudit(input, context);
  requirePhase(audit.session, 'deliberate');
  if (why !== null) return skipDeliberation(audit, why, context);

  const { deliberation, warnings } = takeDeliberation(await readEntries(input, 'arguments', context));
  requireFreshArguments(audit, deliberation);
  const result = await recordDeliberation(audit, deliberation, context);
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

export const render = ({ pass, skipped, voices, voiceNames }: Awaited<ReturnType<typeof run>>): string =>
  skipped
    ? `Pass ${pass} skipped its deliberation: voices 0/4`
    : `Pass ${pass} deliberated: voices ${voices}/4 - ${voiceNames.join(', ')}`;
