import type { Receipt } from '../../gate/index.ts';
import type { Subject } from '../subject.ts';

export const receiptFor = async (_subject: Subject): Promise<Receipt | undefined> => undefined;
