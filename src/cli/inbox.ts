import type { Group, Operation } from '../base/operation.ts';

/** The inbox, in the terminal and as a page. `groups` gives every operation, these included. */
export const inboxOperations = (_groups: () => Group[]): Operation[] => [];
