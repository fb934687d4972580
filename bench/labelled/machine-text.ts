import { brief } from '../../src/base/text.ts';
import type { MessageLabels, Row } from './row.ts';

export const machineText: Row = {
  title: 'Machine text',
  async measure(project) {
    const labels = project.labels<MessageLabels & { lessons: { at: string[] }[] }>('messages');
    if (!labels) return [];
    const typed = await project.typed();
    const mistaken = labels.machine.filter((place) => typed.has(place));
    // The labels list no plain messages, but these are known to be a person's.
    const machine = new Set(labels.machine);
    const spoken = [...labels.corrections, ...labels.unsure, ...labels.lessons.flatMap(({ at }) => at)];
    const known = [...new Set(spoken)].filter((place) => !machine.has(place));
    const lost = known.filter((place) => !typed.has(place));
    const cases = mistaken.map((place) => `${place} ${brief(typed.get(place) ?? '', 120)}`);
    return [
      { name: 'Counted as typed, but by a machine', count: mistaken.length, of: typed.size, cases },
      { name: 'Labelled as a person’s, but not counted', count: lost.length, of: known.length, cases: lost },
    ];
  },
};
