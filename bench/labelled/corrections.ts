import { brief } from '../../src/base/text.ts';
import type { Finding } from '../../src/homework/finding.ts';
import { placeOf } from './project.ts';
import type { MessageLabels, Row } from './row.ts';

export const corrections: Row = {
  title: 'Corrections',
  async measure(project) {
    const labels = project.labels<MessageLabels>('messages');
    if (!labels) return [];
    const typed = await project.typed();
    const [labelled, unsure] = [new Set(labels.corrections), new Set(labels.unsure)];
    const found = project.findings<Finding>().filter(({ category }) => category === 'correction');
    const quotes = found.flatMap(({ evidence }) => evidence.filter(({ role }) => role === 'person'));
    const flagged = new Set(quotes.map(placeOf).filter((place) => !unsure.has(place)));
    const wrong = [...flagged].filter((place) => !labelled.has(place));
    const missed = [...labelled].filter((place) => !flagged.has(place));
    const right = flagged.size - wrong.length;
    const shown = (place: string): string => `${place} ${brief(typed.get(place) ?? '', 160)}`;
    return [
      { name: 'Precision', count: right, of: flagged.size, cases: wrong.map(shown) },
      { name: 'Recall', count: right, of: labelled.size, cases: missed.map(shown) },
    ];
  },
};
