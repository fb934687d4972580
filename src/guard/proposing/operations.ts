import type { Operation } from '../../base/operation.ts';

export const proposingOperations: Operation[] = [];
