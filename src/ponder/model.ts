import type { Fields } from '../base/json.ts';
import type { Decision, Effort, FindingStatus, Op, Phase, Severity, Status, Voice } from './vocabulary.ts';

// What an audit stores. docs/reference/formats.md describes the same shapes for people.

export interface UnitFields {
  label: string;
  path: string | null;
  kind: string | null;
  meta: Fields;
}

export interface NewUnit extends UnitFields {
  id: string;
  /** A hash of what `path` held when it was given; null if there was nothing to read. */
  fingerprint: string | null;
}

export interface Removal {
  removalKind: 'appraised' | 'removed-ungraded' | 'phantom';
  phantomVerification?: 'verified-missing' | 'unverified';
  phantomPath?: string | null;
}

export interface Unit extends NewUnit, Partial<Removal> {
  addedInPass: number;
  removedInPass?: number;
}

export interface FindingFields {
  unit: string;
  title: string;
  detail: string;
  dimension: string;
  score: number;
  severity: Severity;
  confidence: number;
  effort: Effort | null;
  evidence: string[];
  quote: string | null;
  recommendation: string;
}

/** Some cited lines, as they were when they were cited. */
export interface Anchor {
  path: string;
  /** Both null for a whole file. */
  from: number | null;
  to: number | null;
  hash: string;
  /** The characters that were hashed, which narrows the search for lines that have moved. */
  size: number;
  /** A hash of their indentation, in a file where that can change the meaning. */
  indent?: string;
  /** If the file held the same lines more than once: which of them these were, from 1, and of how many. */
  copy?: [place: number, count: number];
}

export interface EvidenceCheck {
  verified: boolean;
  problems: string[];
  anchors: Anchor[];
}

export interface Finding extends FindingFields {
  id: string;
  status: FindingStatus;
  createdInPass: number;
  lastTouchedPass: number;
  evidenceCheck: EvidenceCheck;
  history: { pass: number; op: Op; perspective: Voice | null; why: string }[];
}

export type FindingPatch = Partial<FindingFields & { status: FindingStatus }>;

/** Where an inventory came from, so that a follow-up can tell which files are new. Paths are from the project root. */
export interface Territory {
  folders: string[];
  /** The files and whole folders in them that were there, and were no unit. */
  others: string[];
  /** The ref, if the units were the files changed since it. */
  diff?: string;
  /** The folders were asked for, and not inferred from the units. */
  scanned: boolean;
}

/** What a ledger record does. It carries all that was learnt from the disk, so that replay reads nothing else. */
export type Change =
  | { op: 'unit-seed'; ids: string[]; units: NewUnit[]; territory?: Territory }
  | { op: 'add'; target: string; finding: FindingFields; evidenceCheck?: EvidenceCheck }
  | { op: 'edit' | 'change'; target: string; set: FindingPatch; evidenceCheck?: EvidenceCheck }
  | { op: 'delete'; target: string }
  | { op: 'unit-add'; target: string; unit: NewUnit }
  | { op: 'unit-edit'; target: string; set: Partial<UnitFields>; fingerprint?: string | null }
  | ({ op: 'unit-delete'; target: string; phantom?: true; pathsChecked?: string[] } & Removal);

/** A change with who asked for it, why, and when. Seeds have no perspective. */
export type Revision = Change & { perspective: Voice | null; why: string; pass: number };

/** The commands that write to the ledger. Each writes at most one batch in a pass. */
export type Source = 'units' | 'grade' | 'delta';

export type LedgerRecord = Revision & {
  at: string;
  /** `resolve` is a change of status after the audit has closed. It is in no batch. */
  source?: Source | 'resolve';
  /** This record's place in its batch, from 1, and the batch's size. */
  batch?: [number, number];
  v?: number;
};

export interface Prediction {
  churn: number;
  claim: string;
}

export interface Argument {
  argument: string;
  confidence: number | null;
}

export interface Deliberation extends Partial<Record<Voice, Argument>> {
  question: string | null;
  skipped: boolean;
  /** Why it was skipped. */
  why: string | null;
}

export interface Signals {
  coverage: number;
  novelty: number | null;
  churn: number | null;
  thrash: number | null;
  surprise: number | null;
  stall: number;
  confidenceFloor: number;
  voices: number;
  deltaVoices: number;
}

export type Verdict = Decision | 'blocked';

/** The second half of verdict.json. */
export interface Decided {
  decision: Decision;
  why: string;
  override: boolean;
  warnings: string[];
  decidedAt: string;
  coverageAtDecision: number;
}

export interface FinishedPass extends Decided {
  pass: number;
  verdict: Verdict;
  reason: string;
  message: string;
  signals: Signals;
}

/** A lens's front matter. */
export interface Rubric {
  name: string;
  unit: string;
  enumerate: string;
  dimensions: string[];
  scale: Record<string, string>;
}

export interface Origin {
  how: 'explicit' | 'marker' | 'ponder' | 'cwd';
  marker: string | null;
  cwd: string;
}

export interface Tally {
  enumerated: number;
  graded: number;
  coverage: number;
  open: number;
  openMust: number;
}

export interface Session {
  version: number;
  engine: 'reins';
  slug: string;
  subject: string;
  lens: string;
  rubric: Rubric;
  project: string;
  projectFrom: Origin;
  store: 'project' | 'home';
  minPasses: number;
  maxPasses: number;
  strictEvidence: boolean;
  /** The slug of the audit whose changed units this one looks at again. */
  follows: string | null;
  status: Status;
  /** How it ended, which `applied` would otherwise hide. */
  outcome: { status: 'converged' | 'stopped' | 'aborted'; reason: string; why: string; at: string } | null;
  pass: number;
  phase: Phase;
  /** For listings only. Whatever decides anything counts again from the ledger. */
  tally: Tally;
  history: FinishedPass[];
  createdAt: string;
  updatedAt: string;
}
