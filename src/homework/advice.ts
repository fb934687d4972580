import type { Context } from '../base/context.ts';
import { withBrokenRules } from './broken-rules.ts';
import type { Finding } from './finding.ts';
import { findingsOf, type Gathered, type Selection } from './gather.ts';
import type { Wording } from './wording/wording.ts';

/** A finding that cites a rule does not advise writing one. An agent's own advice is left as it is. */
function advised(finding: Finding, { writeARule, alreadyWritten }: Wording): Finding {
  if (finding.source !== 'transcript' || !finding.rules.length) return finding;
  return { ...finding, proposal: finding.proposal.replace(writeARule, alreadyWritten) };
}

/** The findings as a person sees them: with the rules that each broke, and advice that fits those. */
export async function advisedFindings(
  context: Context,
  gathered: Gathered,
  selection: Selection,
  words: Wording,
  { forListing = false } = {},
): Promise<{ findings: Finding[]; warnings: string[] }> {
  const found = findingsOf(context, gathered, selection, words);
  const cited = await withBrokenRules(context, found.findings, gathered, words, { forListing });
  return {
    findings: cited.findings.map((finding) => advised(finding, words)),
    warnings: [...found.warnings, ...cited.warnings],
  };
}
