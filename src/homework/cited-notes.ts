import type { Context } from '../base/context.ts';
import { shortHash } from '../base/hash.ts';
import type { Project } from '../base/project.ts';
import { brief } from '../base/text.ts';
import type { Located } from '../history/events.ts';
import type { Session } from '../history/session.ts';
import { inForce, type Note, notesFor } from '../records/notes.ts';
import { affectedRules } from './affected-rules.ts';
import type { Finding, Rule } from './finding.ts';
import type { Gathered } from './gather.ts';
import type { Sighting } from './sighting.ts';

const RULE_CHARACTERS = 600;

/** Only the name of the file is given, because a draft leaves the machine and a private path says whose it is. */
function ruleOf({ name, body, text }: Note): Rule {
  const words = brief(body, RULE_CHARACTERS);
  const line = text.slice(0, Math.max(0, text.indexOf(body.split('\n')[0] ?? ''))).split('\n').length;
  return { id: `R-${shortHash(words.toLowerCase(), 6)}`, text: words, file: name, line };
}

/** The accepted notes that apply to a project, as rules. */
export const noteRules = (context: Context, project: Project, here: Project): Rule[] =>
  inForce(notesFor(context, project.name === here.name ? here : project), context.now()).map(ruleOf);

/** A failure's note has its error in a code span. */
function warnedOf({ quotes }: Sighting, { text }: Rule): boolean {
  const error = /fails with (`+) ?(.+?) ?\1\./.exec(text)?.[2]?.split('…')[0];
  const shape = (line: string): string => line.replace(/\d+/g, '0');
  return (
    Boolean(error) && quotes.some(({ role, quote }) => role === 'output' && shape(quote).includes(shape(error ?? '')))
  );
}

/** Adds to each finding that code made the notes which the mistake went against. */
export function citeNotes(context: Context, findings: Finding[], { sightings, here }: Gathered): void {
  const books = new Map<string, Rule[]>();
  const cited = new Map<string, Rule[]>();
  const cite = (session: Session, sighting: Located<Sighting>, rules: Rule[]): void => {
    const preferences = rules.filter(({ text }) => !text.includes(' fails with '));
    const broken = [...affectedRules(sighting, preferences, true), ...rules.filter((rule) => warnedOf(sighting, rule))];
    if (broken.length) cited.set(`${sighting.kind.split('/')[0]} ${session.id} ${sighting.quotes[0]?.line}`, broken);
  };
  for (const [session, ofSession] of sightings) {
    if (!ofSession.length) continue;
    const rules = books.get(session.project.name) ?? noteRules(context, session.project, here);
    books.set(session.project.name, rules);
    if (rules.length) for (const sighting of ofSession) cite(session, sighting, rules);
  }
  for (const finding of cited.size ? findings : []) {
    const notes = finding.evidence.flatMap(
      ({ session, line }) => cited.get(`${finding.category} ${session} ${line}`) ?? [],
    );
    // A shared note is in the instruction files too.
    finding.rules = [...new Map([...finding.rules, ...notes].map((rule) => [rule.id, rule])).values()];
  }
}
