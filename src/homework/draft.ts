import { version } from '../base/package.ts';
import { maskIdentity } from '../base/redact.ts';
import { brief, oneLine } from '../base/text.ts';
import type { Counts, Evidence, Finding } from './finding.ts';
import { notesOn } from './wording/index.ts';
import type { Wording } from './wording/wording.ts';

/** GitHub refuses an issue body longer than this. */
export const ISSUE_CHARACTERS = 65_536;
const ROOM_FOR_THE_REST = 6000;
const PROPOSALS_LISTED = 8;

export interface Report {
  date: string;
  findings: Finding[];
  counts: Counts;
  /** What was read, and what a filter left out. */
  scope: string[];
}

/** A zero-width space stops GitHub from notifying anyone or linking to an issue. */
const inert = (text: string): string =>
  text.replace(/(?<![\w])@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=\/\/(?:www\.)?github\.com)/g, '$&\u200b');

/** An e-mail address whose end was lost when its text was shortened. */
const CUT_ADDRESS = /[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}.-]*…/gu;

/** Writes text from transcripts, rules and models so that Markdown shows it and does nothing else with it. */
class Markdown {
  readonly #home: string;

  constructor(home: string) {
    this.#home = home;
  }

  text(text: string): string {
    const masked = maskIdentity(oneLine(text), this.#home).replace(CUT_ADDRESS, '[e-mail]…');
    // In a saved draft, the replacement character means that an editor used another encoding.
    return inert(masked).replaceAll('\ufffd', '?');
  }

  prose(text: string): string {
    return this.text(text).replace(/[\\`*_[\]<>|~&$]|^[#+=-]/g, '\\$&');
  }

  code(text: string): string {
    const content = this.text(text);
    const fence = '`'.repeat(Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    return fence.length > 1 ? `${fence} ${content} ${fence}` : `\`${content || ' '}\``;
  }
}

function section(finding: Finding, number: number, occurrences: number, words: Wording, markdown: Markdown): string {
  const { labels } = words;
  const evidenceLine = ({ session, line, role, quote }: Evidence): string =>
    `  - ${markdown.code(`${shortId(session)}:${line}`)} ${words.roles[role]}: ${markdown.code(quote)}`;
  const evidence = finding.evidence.filter(({ occurrence }) => occurrence <= occurrences).map(evidenceLine);
  const rules = finding.rules.map(
    ({ id, file, line, text }) => `  - ${id} ${markdown.code(`${file}:${line}`)} ${markdown.prose(brief(text, 200))}`,
  );
  return [
    `### ${number}. [${words.severities[finding.severity]}] ${markdown.prose(finding.title)}`,
    '',
    `*${notesOn(finding, words)}*`,
    '',
    `- **${labels.symptom}:** ${markdown.prose(finding.symptom)}`,
    `- **${labels.evidence}:**${evidence.length ? '' : ` ${words.noEvidence}`}`,
    ...evidence,
    ...(finding.count > occurrences ? [`  - ${words.moreOccurrences(finding.count - occurrences)}`] : []),
    `- **${labels.cause}:** ${markdown.prose(finding.cause)}`,
    `- **${labels.rules}:**${rules.length ? '' : ` ${words.noRules}`}`,
    ...rules,
    `- **${labels.proposal}:** ${markdown.prose(finding.proposal)}`,
  ].join('\n');
}

/** Enough of an id to pass to `reins sessions show`. Some clients' ids start with the time, so it takes this many. */
export const shortId = (session: string): string => session.slice(0, /^[\da-f]{8}-[\da-f]{4}-4/.test(session) ? 8 : 18);

/** All the evidence if it fits; else less of each finding's; else fewer findings. */
function fittingSections(findings: Finding[], words: Wording, markdown: Markdown): string[] {
  let sections: string[] = [];
  for (const occurrences of [Infinity, 10, 3]) {
    let room = ISSUE_CHARACTERS - ROOM_FOR_THE_REST;
    sections = [];
    for (const finding of findings) {
      const text = section(finding, sections.length + 1, occurrences, words, markdown);
      room -= text.length + 2;
      if (room < 0) break;
      sections.push(text);
    }
    if (sections.length === findings.length) break;
  }
  return sections;
}

/** The issue as it would be filed: its title on the first line, then its body. */
export function draftOf(
  { date, findings, counts, scope }: Report,
  words: Wording,
  home: string,
): { text: string; included: Finding[] } {
  const markdown = new Markdown(home);
  const sections = fittingSections(findings, words, markdown);
  const proposals = new Set(
    findings
      .filter(({ severity }) => severity !== 'low')
      .map(({ proposal }) => `- ${markdown.prose(brief(proposal, 300))}`),
  );
  const parts = [
    `# ${words.issueTitle(date, counts.total, brief(markdown.text(findings[0]?.title ?? ''), 120).replace(/[<[`]/g, '\\$&'))}`,
    `## ${words.labels.overview}`,
    [`${words.found(counts)}.`, ...scope.map((sentence) => markdown.prose(sentence))].join(' '),
    `## ${words.labels.mistakes}`,
    ...sections,
    ...(sections.length < findings.length ? [words.leftOutOfDraft(findings.length - sections.length)] : []),
    ...(proposals.size ? [`## ${words.labels.changes}`, [...proposals].slice(0, PROPOSALS_LISTED).join('\n')] : []),
    `---\n*${words.footer(version())}*\n`,
  ];
  return { text: parts.join('\n\n'), included: findings.slice(0, sections.length) };
}
