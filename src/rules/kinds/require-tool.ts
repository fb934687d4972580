import type { RuleKind } from '../kind.ts';
import { describeOrder, evaluateOrder, looksBack, ORDER_FIELDS, type Order } from '../order.ts';
import { isTool } from './deny-tool.ts';

/** A tool or a skill must have been called. */
export interface RequireTool extends Order {
  kind: 'require-tool';
  tool: string;
}

export const requireTool: RuleKind<RequireTool> = {
  name: 'require-tool',
  fields: { tool: { type: 'text', required: true }, ...ORDER_FIELDS },
  describe: (rule) => `require a call of ${rule.tool} ${describeOrder(rule)}`,
  looksBack,
  evaluate: (rule, attempt, earlier) =>
    evaluateOrder(rule, attempt, earlier, {
      undone: `${rule.tool} has not been called`,
      // A call that failed counts too, or a tool that is missing would stop the agent for good.
      doneBy: (deed) => (isTool(deed.attempt.action, rule.tool) ? 'yes' : 'no'),
    }),
};
