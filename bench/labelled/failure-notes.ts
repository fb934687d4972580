import type { Proposal } from '../../src/notes/proposals.ts';
import { placeOf } from './project.ts';
import type { Judged, Row } from './row.ts';

/** The labels judge the first release's notes. One that is new, or whose fix has changed, has to be read again. */
export const failureNotes: Row = {
  title: 'Failure notes',
  measure(project) {
    const labels = project.labels<{ proposals: (Judged & { kind: string })[] }>('findings');
    if (!labels) return [];
    const judged = labels.proposals.filter(({ kind }) => kind === 'failure');
    const notes = project.proposals<Proposal>().filter(({ kind }) => kind === 'failure');
    const isAbout = ({ evidence }: Proposal, { at }: Judged): boolean =>
      evidence.some((one) => at.includes(placeOf(one)));
    const verdictOn = (note: Proposal): string | undefined => judged.find((label) => isAbout(note, label))?.verdict;
    const shown = (note: Proposal): string => `${verdictOn(note) ?? 'new'}, ${note.prevalence.k}×: ${note.body}`;

    const labelled = notes.filter(verdictOn);
    const worthKeeping = labelled.filter((note) => verdictOn(note) === 'good');
    const unlabelled = notes.filter((note) => !verdictOn(note));
    const good = judged.filter(({ verdict }) => verdict === 'good');
    const lost = good.filter((label) => !notes.some((note) => isAbout(note, label)));
    return [
      {
        name: 'Labelled as worth keeping',
        count: worthKeeping.length,
        of: labelled.length,
        cases: labelled.map(shown),
      },
      { name: 'With no label', count: unlabelled.length, cases: unlabelled.map(shown) },
      {
        name: 'Good notes that are still made',
        count: good.length - lost.length,
        of: good.length,
        cases: lost.map(({ at, why }) => `${at[0]} ${why}`),
      },
    ];
  },
};
