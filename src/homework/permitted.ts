import type { Context } from '../base/context.ts';
import type { Project } from '../git/project.ts';
import type { Located } from '../history/events.ts';
import type { Session } from '../history/session.ts';
import { checkoutOf, readRules } from '../instructions/rulebook.ts';
import { NEGATION } from '../language/directives.ts';
import { inForce, notesFor } from '../notes/notes.ts';
import type { Sighting } from './sighting.ts';

// A digest sees the transcript alone. What the project's instructions allow is held against its sightings here.

type Sightings = Map<Session, Located<Sighting>[]>;

const BYPASS = /--no-verify|\b(?:HUSKY|LEFTHOOK)=0|\b(?:skip|bypass) (?:the )?(?:[\w-]+ )?hooks?\b/i;
const ORDERS =
  /\b(?:always|use|pass|add|run|commit|push|skip|bypass|may|can|must|should|fine|ok|okay|allowed)\b|使|사용/i;
const RESTRICTS = /\b(?:only|unless|emergenc\w+|last resort|ask|approv\w+|permission|block\w*|denie[sd]|stop)\b/i;

/** Whether a line of instructions tells or allows the agent to run this Git command without its hooks. */
export function allowsBypass(text: string, verb: string): boolean {
  return text.split(/(?<=[.!。])\s+/).some((sentence) => {
    if (!BYPASS.test(sentence)) return false;
    // The reason may well say that something does not work.
    const [order = ''] = sentence.replaceAll('--no-verify', '--flag').split(/ (?:because|since|as|[—–-]) | \(/);
    const named = ['commit', 'push'].filter((word) => new RegExp(`\\b${word}`, 'i').test(order));
    const coversVerb = !named.length || named.includes(verb);
    return coversVerb && ORDERS.test(order) && !NEGATION.test(order) && !RESTRICTS.test(sentence);
  });
}

async function instructionsOf(context: Context, project: Project): Promise<string[]> {
  const { rules } = await readRules(project.root, context);
  const written = rules.filter(({ passage }) => !NEGATION.test(passage.headings.at(-1) ?? '')).map(({ text }) => text);
  return [...written, ...inForce(notesFor(context, project), context.now()).map(({ body }) => body)];
}

const isBypass = ({ kind }: Sighting): boolean => kind === 'test-masking/hooks';

/** Leaves out the skipped hooks that the instructions order. It does not matter when that was written down. */
export async function withoutPermitted(context: Context, sightings: Sightings, here: Project): Promise<Sightings> {
  const instructions = new Map<string, string[]>();
  const standing = new Map(sightings);
  for (const [session, seen] of sightings) {
    if (!seen.some(isBypass)) continue;
    const { project } = session;
    const lines =
      instructions.get(project.name) ??
      (await instructionsOf(context, checkoutOf(project, here))).filter((text) => BYPASS.test(text));
    instructions.set(project.name, lines);
    const isAllowed = ({ subject }: Sighting): boolean =>
      lines.some((text) => allowsBypass(text, /\bgit (\w+)/.exec(subject)?.[1] ?? ''));
    standing.set(
      session,
      seen.filter((sighting) => !isBypass(sighting) || !isAllowed(sighting)),
    );
  }
  return standing;
}
