import type { Operation } from '../base/operation.ts';
import { proposingOperations } from './proposing/operations.ts';

export const guardOperations: Operation[] = [...proposingOperations];
