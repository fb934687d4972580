const LARGEST_BATCH = 12;

/**
 * As few batches as will do, in order, and even in size. That gives 8 to 12 each, except for fewer than 8 items
 * and for 13 to 15, where a small batch does less harm than a large one.
 */
export function inBatches<T>(items: readonly T[]): T[][] {
  const count = Math.ceil(items.length / LARGEST_BATCH);
  const boundary = (index: number): number => Math.ceil((index * items.length) / count);
  return Array.from({ length: count }, (_, index) => items.slice(boundary(index), boundary(index + 1)));
}
