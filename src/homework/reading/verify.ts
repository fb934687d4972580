import { shortHash } from '../../base/hash.ts';
import { redact } from '../../base/redact.ts';
import { brief, clip } from '../../base/text.ts';
import type { SessionEvent } from '../../clients/events.ts';
import type { Located } from '../../history/events.ts';
import type { Citation } from '../../instructions/rulebook.ts';
import { comparable, SHORTEST_QUOTE } from '../../language/quotes.ts';
import { type Role, roleOf } from '../finding.ts';
import type { StoredFinding } from '../finding-log.ts';
import type { Offered } from './offered.ts';

/** What a finding is checked against. */
export interface SessionRecord {
  rules: Citation[];
  warnings: string[];
  session: string | null;
  project: string;
  time: number;
  events: Located<SessionEvent>[];
}

interface Passage {
  /** The lines that it may be cited by. The first is where it stands. */
  lines: number[];
  text: string;
  role: Role;
  file: string;
}

function passagesOf(event: Located<SessionEvent>): Passage[] {
  const { line, file } = event;
  const passage = (role: Role, text: string | undefined, at = line): Passage[] =>
    text ? [{ lines: [at, line], text, role, file }] : [];
  switch (event.kind) {
    case 'tool':
      return [
        ...passage(roleOf(event), event.text),
        ...passage(roleOf(event), event.added),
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
        ...passage('tried', event.text, event.callLine),
        ...passage(event.by === 'human' ? 'person' : 'client', event.reason),
      ];
    case 'interrupt':
      return passage('ran', event.text);
    default:
      return passage('person', event.text);
  }
}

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
  const found = here[0] ? `that line reads "${brief(here[0].text, 80)}"` : 'the session has nothing at that line';
  const hint = elsewhere ? `it is at line ${elsewhere}` : found;
  return `"${brief(quote, 80)}" is not at line ${line}; ${hint}`;
}

const idOf = (parts: (string | number)[]): string => `F-${shortHash(parts.join('\0'))}`;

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
    const place = [session ?? project, category, ...new Set(finding.rules.toSorted()), evidence[0]?.line ?? title];
    // Within one reading, two findings about one place are two mistakes.
    const twin = accepted.find(({ id }) => id === idOf(place));
    const id = idOf(twin && twin.title !== title ? [...place, title] : place);
    if (accepted.some((earlier) => earlier.id === id)) continue;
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
      guard: finding.guard,
    });
  }
  return { accepted, refused };
}

export const describeRefusal = ({ title, problems }: Refusal): string => `"${title}": ${problems.join('; ')}`;
