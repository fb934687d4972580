import { defineOperation, type Group, type Operation } from '../base/operation.ts';
import { inboxDeclaration } from '../inbox/operation.ts';
import { uiOperation } from '../web/operation.ts';

/** The inbox, in the terminal and as a page. `groups` gives every operation, these included. */
export const inboxOperations = (groups: () => Group[]): Operation[] => [
  defineOperation({ ...inboxDeclaration, load: async () => (await import('./desk.ts')).inboxAtDesk(groups()) }),
  uiOperation,
];
