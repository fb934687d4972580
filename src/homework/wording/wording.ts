import type { Counts, Role, Severity } from '../finding.ts';
import type { Habit, Kind } from '../sighting.ts';

/** The sentences of one kind of finding. `{}` stands for its subject. */
export type Story = [title: string, symptom: string, cause: string, proposal: string];

/** Everything that a retrospective says, in one language. */
export interface Wording {
  stories: Record<Kind | `rule-violation/${'written' | 'skipped'}`, Story>;
  /** Readable names for subjects, where a subject is a code such as `types`. */
  subjects: Record<string, string>;
  /** Each kind of secret as a noun. `secret` is for any other. */
  secrets: Record<string, string>;
  /** What a note tells the agent about a habit. */
  habitLessons: Record<Habit, string>;
  list(items: string[]): string;
  severities: Record<Severity, string>;
  roles: Record<Role, string>;
  labels: Record<
    | 'symptom'
    | 'evidence'
    | 'cause'
    | 'rules'
    | 'proposal'
    | 'project'
    | 'draft'
    | 'filed'
    | 'overview'
    | 'mistakes'
    | 'changes'
    | 'also',
    string
  >;
  /** Finds the end of a proposal that advises writing a rule. */
  writeARule: RegExp;
  /** Said in its place when the finding cites such a rule. */
  alreadyWritten: string;
  /** Said of a broken rule whose guard is on, in place of the advice to enforce it. */
  alreadyGuarded: { cause: string; proposal: string };
  howToDismiss: string;
  noRules: string;
  recall: string;
  noEvidence: string;
  byAgent: string;
  retrospective: string;
  filing: Record<'dry-run' | 'not-requested' | 'declined' | 'already-filed', string>;
  footer(version: string): string;
  found(counts: Counts): string;
  noSessions: string;
  nothingFound: string;
  /** Said when code found nothing and no agent has looked. */
  onlyCode: string;
  agentRead(client: string, pages: number, accepted: number, refused: number): string;
  read(sessions: number, messages: number): string;
  times(count: number, sessions: number): string;
  filtered(severity: Severity, hidden: number): string;
  moreOccurrences(count: number): string;
  moreFindings(count: number): string;
  leftOutOfDraft(count: number): string;
  issueTitle(date: string, total: number, top: string): string;
}
