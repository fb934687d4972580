import * as v from 'valibot';
import { shortHash } from '../../base/hash.ts';
import { redact } from '../../base/redact.ts';
import { brief, clip, oneLine } from '../../base/text.ts';
import type { SessionEvent } from '../../clients/events.ts';
import type { Located } from '../../history/events.ts';
import type { StoredFinding } from '../../records/findings.ts';
import { AGENT_CATEGORIES, CODE_CATEGORIES, type Role, type Rule, SEVERITIES } from '../finding.ts';

const sentence = v.pipe(v.string(), v.trim(), v.nonEmpty('must not be empty'), v.maxLength(4000));
const COMMON = {
  category: v.picklist([...AGENT_CATEGORIES, ...CODE_CATEGORIES]),
  severity: v.picklist(SEVERITIES),
  title: sentence,
  symptom: sentence,
  cause: sentence,
  proposal: sentence,
};

/** A finding as an agent hands it in. */
export const OFFERED = v.object({
  ...COMMON,
  rules: v.optional(v.array(v.string()), []),
  evidence: v.optional(
    v.pipe(
      v.array(v.object({ line: v.pipe(v.number(), v.integer()), quote: v.optional(v.string(), '') })),
      v.maxLength(50),
    ),
    [],
  ),
});
export type Offered = v.InferOutput<typeof OFFERED>;

/** The same with nothing optional, which is what clients' structured output needs. */
export const REQUESTED = v.strictObject({
  findings: v.array(
    v.strictObject({
      ...COMMON,
      ...{ title: v.string(), symptom: v.string(), cause: v.string(), proposal: v.string() },
      rules: v.array(v.string()),
      evidence: v.array(v.strictObject({ line: v.number(), quote: v.string() })),
    }),
  ),
});

/** What a finding is checked against. */
export interface SessionRecord {
  session: string | null;
  project: string;
  time: number;
  events: Located<SessionEvent>[];
  rules: Rule[];
}

interface Passage {
  /** The lines that it may be cited by. The first is where it stands. */
  lines: number[];
  text: string;
  role: Role;
  file: string;
}

/** A quote this short proves nothing, unless it is all that was said. */
const SHORTEST_QUOTE = 8;

function passagesOf(event: Located<SessionEvent>): Passage[] {
  const { line, file } = event;
  const passage = (role: Role, text: string | undefined, at = line): Passage[] =>
    text ? [{ lines: [at, line], text, role, file }] : [];
  switch (event.kind) {
    case 'tool':
      return [
        ...passage(event.action === 'edit' ? 'wrote' : 'ran', event.text),
        ...passage('wrote', event.added),
        ...passage('output', event.output, event.resultLine),
        ...passage('output', event.error, event.resultLine),
      ];
    case 'assistant':
      return [
        ...passage('agent', event.text),
        ...passage('client', event.stopBlocked?.reason, event.stopBlocked?.line),
      ];
    case 'denial':
      return [
        ...passage('ran', event.text, event.callLine),
        ...passage(event.by === 'human' ? 'person' : 'client', event.reason),
      ];
    case 'interrupt':
      return passage('ran', event.text);
    default:
      return passage('person', event.text);
  }
}

/** Spacing, the style of quotation marks and an ellipsis at a cut do not make a quote false. */
const comparable = (text: string): string =>
  oneLine(text.normalize('NFKC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"')).replace(/^\.{3} ?| ?\.{3}$/g, '');

function checkQuote(passages: Passage[], line: number, quote: string): StoredFinding['evidence'][number] | string {
  const wanted = comparable(quote);
  const holds = ({ text }: Passage): boolean => comparable(text).includes(wanted);
  const here = passages.filter(({ lines }) => lines.includes(line));
  const match = here.find(holds);
  if (match && (wanted.length >= SHORTEST_QUOTE || comparable(match.text) === wanted)) {
    return { file: match.file, line: match.lines[0] ?? line, quote: clip(quote, 500), role: match.role };
  }
  if (match)
    return `"${quote}" is too short to prove anything; quote at least ${SHORTEST_QUOTE} characters of line ${line}`;
  const elsewhere = passages.find(holds)?.lines[1];
  const hint = elsewhere
    ? `it is at line ${elsewhere}`
    : here[0]
      ? `that line reads "${brief(here[0].text, 80)}"`
      : 'the session has nothing at that line';
  return `"${brief(quote, 80)}" is not at line ${line}; ${hint}`;
}

export interface Refusal {
  title: string;
  problems: string[];
}

/** Checks each finding's quotes at their lines, and its rules by their ids. One false quote refuses the finding. */
export function verify(offered: Offered[], record: SessionRecord): { accepted: StoredFinding[]; refused: Refusal[] } {
  const { session, project, events, rules } = record;
  const passages = events.flatMap(passagesOf);
  const accepted: StoredFinding[] = [];
  const refused: Refusal[] = [];
  for (const finding of offered) {
    const title = brief(redact(finding.title), 160);
    const checked = finding.evidence.flatMap(({ line, quote }) =>
      quote.trim() ? checkQuote(passages, line, redact(quote).trim()) : [],
    );
    const evidence = checked.filter((result) => typeof result !== 'string');
    const unknownRules = finding.rules.filter((id) => !rules.some((rule) => rule.id === id));
    const problems = [
      ...checked.filter((result) => typeof result === 'string'),
      ...unknownRules.map((id) => `there is no rule "${brief(redact(id), 40)}"`),
    ];
    if (problems.length) {
      refused.push({ title, problems });
      continue;
    }
    const { category, severity } = finding;
    const [symptom = '', cause = '', proposal = ''] = [finding.symptom, finding.cause, finding.proposal].map((text) =>
      brief(redact(text), 1000),
    );
    // A second reading words the same finding differently, but cites the same place.
    const id = `F-${shortHash([session ?? project, category, ...finding.rules.toSorted(), evidence[0]?.line ?? title].join('\0'))}`;
    const time = new Date(record.time).toISOString();
    accepted.push({
      id,
      session,
      project,
      time,
      category,
      severity,
      title,
      symptom,
      cause,
      proposal,
      rules: rules.filter((rule) => finding.rules.includes(rule.id)),
      evidence,
    });
  }
  return { accepted, refused };
}

export const describeRefusal = ({ title, problems }: Refusal): string => `"${title}": ${problems.join('; ')}.`;
