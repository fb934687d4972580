import type { Operation } from '../../base/operation.ts';

export const parallelOperations: Operation[] = [];
