import type { ToolEvent } from '../clients/events.ts';
import type { Citation } from '../instructions/rulebook.ts';
import type { Rule } from '../rules/rule.ts';

/** Most serious first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const LANGUAGES = ['en', 'ko'] as const;
export type Language = (typeof LANGUAGES)[number];

/** Found by code. Among findings of one severity, this is the order of interest. */
export const CODE_CATEGORIES = [
  'secret',
  'destructive',
  'overclaim',
  'test-masking',
  'habit',
  'correction',
  'blocked',
  'retry-loop',
  'denial',
  'interrupt',
  'self-correction',
] as const;
export type CodeCategory = (typeof CODE_CATEGORIES)[number];

/** Found by an agent that reads the session. Code finds the first too, for a rule that has a check. */
export const AGENT_CATEGORIES = [
  'rule-violation',
  'scope-creep',
  'hallucination',
  'premature-hypothesis',
  'missed-convention',
] as const;
export type Category = CodeCategory | (typeof AGENT_CATEGORIES)[number];

/** Whose words or what thing a quote is. `tried` is a call that was refused, or an edit that failed. */
export type Role = 'person' | 'agent' | 'ran' | 'read' | 'wrote' | 'replaced' | 'tried' | 'output' | 'client';

export function roleOf({ action, outcome }: ToolEvent): Role {
  if (outcome === 'denied') return 'tried';
  if (action === 'edit') return outcome === 'failed' ? 'tried' : 'wrote';
  return action === 'read' ? 'read' : 'ran';
}

export interface Evidence {
  session: string;
  file: string;
  line: number;
  quote: string;
  role: Role;
  /** Which of the finding's `count` occurrences it belongs to, from 1. The newest is first. */
  occurrence: number;
}

/** One quote for each occurrence. Its place stands for that occurrence. */
export const firstQuotes = (evidence: Evidence[]): Evidence[] =>
  evidence.filter(({ occurrence }, index) => occurrence !== evidence[index - 1]?.occurrence);

export interface Finding {
  id: string;
  category: Category;
  severity: Severity;
  title: string;
  symptom: string;
  cause: string;
  rules: Citation[];
  /** A guard that would keep it from happening again. */
  guard?: Rule;
  /** What to tell the agent, where that is not the same for the whole category. */
  lesson?: string;
  proposal: string;
  /** `transcript`: found by code. `agent`: by an agent, with quotes that were checked. `recall`: by an agent, with none. */
  source: 'transcript' | 'agent' | 'recall';
  confidence: 'high' | 'low';
  count: number;
  projects: string[];
  sessions: string[];
  lastSeen: string;
  evidence: Evidence[];
}

export type Counts = Record<Severity | 'total', number>;

export const rank = (severity: Severity): number => SEVERITIES.indexOf(severity);

export const isSerious = ({ severity }: { severity: Severity }): boolean => rank(severity) <= rank('high');

export function countsOf(findings: Finding[]): Counts {
  const counts: Counts = { critical: 0, high: 0, medium: 0, low: 0, total: findings.length };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}
