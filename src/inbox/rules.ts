import type { ReportedRule, RulesReport } from '../guards/written/report.ts';
import { readable } from '../language/sentences.ts';
import { placeOf } from './wording.ts';

export interface ListedRule extends Omit<ReportedRule, 'repeats'> {
  /** Each `file:line` that says it, its own first. */
  places: string[];
}

export interface ListedRules extends Omit<RulesReport, 'rules' | 'next'> {
  rules: ListedRule[];
}

/** The report of `reins rules`, with a rule that is written twice listed once. */
export function listedRules({ project, files, searched, rules, counts, agent, warnings }: RulesReport): ListedRules {
  const repeatsOf = (rule: ReportedRule): ReportedRule[] =>
    rules.filter(({ repeats }) => repeats && placeOf(repeats) === placeOf(rule));
  const listed = rules
    .filter(({ repeats }) => !repeats)
    .map((rule) => ({ ...rule, text: readable(rule.text), places: [rule, ...repeatsOf(rule)].map(placeOf) }));
  return { project, files, searched, rules: listed, counts, agent, warnings };
}
