import { brief } from '../../src/base/text.ts';
import { type Evidence, type Finding, firstQuotes, isSerious } from '../../src/homework/finding.ts';
import { placeOf } from './project.ts';
import type { Judged, Row } from './row.ts';

type Label = Judged & { category: string };

/** A label lists the evidence of one occurrence. Others may share its failing run, but not its first quote. */
const isAbout = ({ category, at }: Label, finding: Finding, quote: Evidence): boolean =>
  category === finding.category && at.includes(placeOf(quote));

/** The labels judge occurrences in the first release's serious findings. Any other has to be read by hand. */
export const seriousFindings: Row = {
  title: 'High and critical findings',
  measure(project) {
    const labels = project.labels<{ findings: Label[] }>('findings')?.findings ?? [];
    const occurrences = project
      .findings<Finding>()
      .filter(isSerious)
      .flatMap((finding) =>
        firstQuotes(finding.evidence).map((quote) => {
          const label = labels.find((one) => isAbout(one, finding, quote));
          return {
            label,
            shown: `${label?.verdict ?? 'new'} ${placeOf(quote)} ${finding.title}: ${brief(quote.quote, 100)}`,
          };
        }),
      );
    const labelled = occurrences.filter(({ label }) => label);
    const unlabelled = occurrences.filter(({ label }) => !label);
    const real = labels.filter(({ verdict }) => verdict === 'true');
    const lost = real.filter((one) => !labelled.some(({ label }) => label === one));
    return [
      {
        name: 'Labelled as true and mattering',
        count: labelled.filter(({ label }) => label?.verdict === 'true').length,
        of: labelled.length,
        cases: labelled.map(({ shown }) => shown),
      },
      { name: 'With no label', count: unlabelled.length, cases: unlabelled.map(({ shown }) => shown) },
      {
        name: 'True ones that are still serious',
        count: real.length - lost.length,
        of: real.length,
        cases: lost.map(({ at, why }) => `${at[0]} ${why}`),
      },
    ];
  },
};
