import type { Located } from '../history/events.ts';
import type { History } from '../history/history.ts';
import type { Session } from '../history/session.ts';
import type { Evidence } from '../notes/proposals.ts';

/** An inquiry is a question or an opening prompt that the agent only looked into. `dream` loads none unless it must. */
export const REMARK_DIGESTS = { working: 'remarks', inquiries: 'inquiries' } as const;

/** What the history index keeps of one message of the person's: their words, and what happened around them. */
export interface Remark {
  at: number;
  line: number;
  time: number;
  /** How many of their messages came before it. */
  nth: number;
  /** Without what they pasted or were sent. `…` stands for a cut. */
  words: string;
  /** What it follows: the session's start, a reply, a turn with edits, or the person's stopping the agent. */
  follows: 'start' | 'reply' | 'edits' | 'stop';
  /** The end of the agent's last reply, or the call that was stopped. */
  before: string;
  /** The first few files that the agent edited in answer, and the first few commands that did more than look. */
  edited: string[];
  ran: string[];
  /** What the agent wrote into an instruction file in answer. */
  noted?: string;
  inquiry: boolean;
}

export interface Said extends Located<Remark> {
  session: Session;
}

export const evidenceAt = ({ session, file, line, time }: Said, quote: string): Evidence => ({
  session: session.id,
  project: session.project.name,
  file,
  line,
  time: time || session.ended,
  quote,
});

/** A message that comes again this soon is a resend, in the same session or in a fresh one. */
const RESEND_MS = 10 * 60_000;
/** Shorter messages are the same by chance. */
const DISTINCTIVE_CHARACTERS = 40;

function withoutResends(remarks: Said[]): Said[] {
  const last = new Map<string, Said>();
  return remarks.filter((one) => {
    const earlier = last.get(one.words);
    last.set(one.words, one);
    if (!earlier) return true;
    if (earlier.session === one.session) return one.nth - earlier.nth > 1;
    const wasAnswered = earlier.edited.length + earlier.ran.length > 0;
    const isSoon = one.time > 0 && one.time - earlier.time < RESEND_MS;
    return wasAnswered || !isSoon || one.follows !== 'start' || one.words.length < DISTINCTIVE_CHARACTERS;
  });
}

/** What the person said in these sessions, oldest first. A script's prompt is not the person, and a resend counts once. */
export function remarksIn(history: History, sessions: Session[], { inquiries = false } = {}): Said[] {
  const spoken = sessions.filter(({ automated }) => !automated);
  const names = inquiries ? Object.values(REMARK_DIGESTS) : [REMARK_DIGESTS.working];
  const all = names.flatMap((name) =>
    [...history.digested<Remark>(name, spoken)].flatMap(([session, items]) =>
      items.map((item) => Object.assign(item, { session })),
    ),
  );
  return withoutResends(all.sort((a, b) => a.time - b.time || a.line - b.line));
}
