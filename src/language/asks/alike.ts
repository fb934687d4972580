/** How much of two sets of subjects must be shared, by weight, for them to be alike. */
export interface Likeness {
  ofLeader: number;
  ofMember: number;
}

/** A subject that leads this many groups tells nothing more. The bound keeps the work in step with the items. */
const MOST_LEADERS = 40;

/** A rare subject says more than a common one. */
function weigher(items: { subjects: string[] }[]): (subject: string) => number {
  const counts = new Map<string, number>();
  for (const { subjects } of items) for (const subject of subjects) counts.set(subject, (counts.get(subject) ?? 0) + 1);
  // The constant keeps the weights even where there is too little to tell what is rare.
  return (subject) => Math.log((items.length + 100) / (counts.get(subject) ?? 1));
}

interface Group<Item> {
  items: Item[];
  weight: number;
}

/** Groups the items that are about the same. Each group is led by its barest item, and every other is like that one. */
export function groupAlike<Item extends { subjects: string[] }>(items: Item[], likeness: Likeness): Item[][] {
  const weightOf = weigher(items);
  const groups: Group<Item>[] = [];
  const ledBy = new Map<string, Group<Item>[]>();

  function nearest({ subjects }: Item, weight: number): Group<Item> | undefined {
    const shared = new Map<Group<Item>, number>();
    for (const subject of subjects)
      for (const group of ledBy.get(subject) ?? []) shared.set(group, (shared.get(group) ?? 0) + weightOf(subject));
    const near = [...shared].filter(
      ([group, common]) => common >= group.weight * likeness.ofLeader && common >= weight * likeness.ofMember,
    );
    return near.sort(([, a], [, b]) => b - a)[0]?.[0];
  }

  for (const item of items.toSorted((a, b) => a.subjects.length - b.subjects.length)) {
    const weight = item.subjects.reduce((sum, subject) => sum + weightOf(subject), 0);
    if (nearest(item, weight)?.items.push(item)) continue;
    const group = { items: [item], weight };
    groups.push(group);
    for (const subject of item.subjects) {
      const led = ledBy.get(subject) ?? [];
      if (led.length < MOST_LEADERS) ledBy.set(subject, [...led, group]);
    }
  }
  return groups.map((group) => group.items);
}
