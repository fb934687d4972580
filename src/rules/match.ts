import { forEachChild, parse } from 'unbash';
import { remembering } from '../base/remembering.ts';
import { stepsOf } from '../shell/steps.ts';
import type { Attempt, Site } from './attempt.ts';
import type { Rule } from './rule.ts';
import { type Act, type Breach, Trial } from './trial.ts';

export type { Breach } from './trial.ts';

const stepsIn = remembering((command) => stepsOf(command, { parse, forEachChild }) ?? []);

export const actOf = (attempt: Attempt): Act =>
  attempt.kind === 'command' ? { kind: 'run', steps: stepsIn(attempt.command), cwd: attempt.cwd } : attempt;

/** Each way in which the attempts break the rule. */
export const breachesOf = (rule: Rule, attempts: Attempt[], site: Site): Breach[] =>
  new Trial(attempts.map(actOf), site).breaches(rule);
