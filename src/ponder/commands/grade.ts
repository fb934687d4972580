import type { Context } from '../../base/context.ts';
import { plural } from '../../base/text.ts';
import type { Entry } from '../input/entries.ts';
import { FindingTaker, unverifiedIn } from '../input/findings.ts';
import { Intake } from '../input/intake.ts';
import { type Inputs, readEntries } from '../input/read.ts';
import type { Revision } from '../model.ts';
import { reply } from '../next.ts';
import { coverageOf } from '../rules/coverage.ts';
import { requirePhase } from '../rules/phases.ts';
import { problemsOf, WORDS } from '../schemas.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { commitBatch } from '../store/commit.ts';
import { coverageLine, paragraphs, section, ungradedSection } from '../wording.ts';

export function seedFindings(audit: Audit, entries: Entry[], context: Context) {
  return audit.locked(() => {
    const intake = new Intake('finding', entries);
    const { records, state } = commitBatch(audit, 'grade', timeOf(context), (state) => {
      const taker = new FindingTaker(audit, state, intake);
      return intake.take((given, complain): Revision | null => {
        const why = given.why || 'Graded in pass 1.';
        if (given.why) complain(problemsOf(given, { why: WORDS }));
        const change = taker.add(given, complain);
        const objection = change && state.objection(change);
        if (objection) complain(objection);
        if (!change || objection) return null;
        const revision = { ...change, perspective: null, why: why as string, pass: 1 };
        state.apply(revision);
        return revision;
      });
    });
    // The findings of pass 1 are all that there are.
    const findings = [...state.findings.values()];
    const ids = findings.map(({ id }) => id);
    const { unverified, warnings } = unverifiedIn(records, state);
    const faults = findings
      .filter(({ severity }) => severity !== 'note')
      .map(({ id, severity, title }) => ({ id, severity, title }));
    const payload = { unit: audit.noun, count: ids.length, ids, faults, unverified, ...coverageOf(state) };
    return reply(audit, context, payload, [...intake.warnings, ...warnings]);
  });
}

export async function run(input: Target & Inputs, context: Context) {
  const audit = findAudit(input, context);
  requirePhase(audit.session, 'grade');
  return seedFindings(audit, await readEntries(input, 'findings', context), context);
}

export function render(result: Awaited<ReturnType<typeof run>>): string {
  const { ids, unit } = result;
  const range = ids.length ? `: ${[...new Set([ids[0], ids.at(-1)])].join('..')}` : '';
  return paragraphs(
    `${plural(ids.length, 'finding')} recorded${range}\ncoverage ${coverageLine(result, unit)}`,
    section(
      'Other than notes:',
      result.faults.map(({ id, severity, title }) => `${id} ${severity} - ${title}`),
    ),
    ungradedSection(result, unit),
  );
}
