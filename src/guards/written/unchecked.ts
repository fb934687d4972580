import { introduces } from '../../instructions/markdown.ts';
import type { Rulebook, WrittenRule } from '../../instructions/rulebook.ts';
import { isDirective } from '../../language/directives.ts';

/** The passages that tell the agent something and have no check, each once. */
export function uncheckedRules({ rules }: Rulebook, checks: { line: WrittenRule }[]): WrittenRule[] {
  const seen = new Set(checks.map(({ line }) => line.id));
  const leads = new Set(checks.map(({ line }) => line.passage.lead));
  return rules.filter(({ id, text, passage }) => {
    const isLabel = introduces(passage) && !passage.code && text.split(' ').length < 5;
    const isTopic = passage.form === 'heading' && !/\b(?:never|always|must|do not|don'?t) \S+ \S/i.test(text);
    if (passage.form === 'code' || isTopic || isLabel || leads.has(passage) || seen.has(id)) return false;
    return isDirective(passage.code ? passage.text : text) && seen.add(id);
  });
}
