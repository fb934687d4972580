import type { Group, Operation } from '../base/operation.ts';
import { doctorOperation } from '../doctor/operation.ts';
import { hookOperation, keepOperation } from '../hooks/operation.ts';
import { mcpOperation } from '../mcp/operation.ts';
import { footprintOperations } from '../setup/index.ts';
import { operationsOf } from './parse.ts';

/** The commands that put reins into a project and its agents. `groups` gives every operation, these included. */
export function installationOperations(groups: () => Group[]): Operation[] {
  const operations = (): Operation[] => operationsOf(groups());
  return [...footprintOperations, doctorOperation(operations), hookOperation, keepOperation, mcpOperation(operations)];
}
