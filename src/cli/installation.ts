import type { Group, Operation } from '../base/operation.ts';

/** The commands that put reins into a project and its agents. `groups` gives every operation, these included. */
export const installationOperations = (_groups: () => Group[]): Operation[] => [];
