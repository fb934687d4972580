import type { Context } from '../base/context.ts';
import { bareContext } from './bare-context.ts';

/** The context of this process, with nobody to talk to. */
export function quietContext(): Context {
  return {
    ...bareContext(),
    digests: async () => (await import('./digests.ts')).loadDigests(),
    usageFault: async (args) => (await import('./usage-fault.ts')).usageFault(args),
  };
}
