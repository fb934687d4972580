import type { History } from '../../history/history.ts';
import type { Session } from '../../history/session.ts';
import { isCounted } from '../../history/window.ts';
import { asInstruction } from '../../language/preferences/wording.ts';
import type { Evidence } from '../../notes/proposals.ts';
import { remarksIn } from '../remarks.ts';
import { evidenceFor, noteFor, requestsByProject } from './lessons.ts';
import { sessionCount } from './requests.ts';

/** Something that the person keeps asking for in one project. */
export interface AskedFor {
  /** What is asked for, as an instruction. */
  request: string;
  /** As `dream` would word its note. */
  note: string;
  sessions: number;
  /** Every message, newest first. */
  evidence: Evidence[];
}

/** What the person keeps asking for in these sessions, the most asked first. It stages nothing. */
export function askedFor(history: History, sessions: Session[]): AskedFor[] {
  const found = requestsByProject(remarksIn(history, sessions.filter(isCounted))).map((repeated) => ({
    request: repeated.kind === 'chore' ? repeated.request : asInstruction(repeated.request),
    note: noteFor(repeated),
    sessions: sessionCount(repeated.asked),
    evidence: evidenceFor(repeated).sort((a, b) => b.time - a.time),
  }));
  return found.sort((a, b) => b.sessions - a.sessions);
}
