import { brief } from '../../base/text.ts';
import { asksIn, type Mood, standsAlone } from '../../language/asks/asks.ts';
import { aroundKeeping } from '../../language/asks/keeping.ts';
import { isDirective } from '../../language/directives.ts';
import { asInstruction } from '../../language/preferences/wording.ts';
import { readable, sentencesIn } from '../../language/sentences.ts';
import type { Claim } from '../../notes/precedents.ts';
import { evidenceAt, type Said } from '../remarks.ts';

// "Add this to CLAUDE.md" says that something is a lesson, and not what. The turns around it do.

const LONGEST_NOTE = 320;
const SHORTEST_NOTE = 15;
const SUBJECT_WORDS = 7;
/** A heading, a table, a fence, an introduction, or a line that was cut. */
const NO_STATEMENT = /^[#|]|^```|[:：…]$/;

/** The work in hand, or a report of it, beside which the person asked for the lesson to be kept. */
const TASK_OR_REPORT =
  /^(?:(?:ok(?:ay)?|yes|now|please|let'?s),? )*(?:fix|plan|implement|run|commit|push|investigate|debug|look|continue|let me|i'(?:ll|m|ve)|(?:i|we) \w+ed)\b(?!.*\b(?:always|never|before|after|when|whenever|every|each|only|instead)\b)/i;

/** As many whole sentences as a note has room for. */
function opening(text: string): string {
  const ends = sentencesIn(text).map(({ words, index }) => index + words.length);
  return text.slice(0, ends.findLast((end) => end <= LONGEST_NOTE) ?? 0);
}

/** The point of what the agent wrote into the instruction file. */
function pointOf(noted: string): string | undefined {
  const prose = noted.replace(/```[\s\S]*?(?:```|$)/g, '').split('\n');
  const lines = prose.map((line) => readable(line.trim().replace(/^(?:[-*+]|\d+\.) +/, '')));
  const statements = lines.filter((line) => !NO_STATEMENT.test(line)).map(opening);
  const whole = statements.filter((line) => line.length >= SHORTEST_NOTE);
  return whole.slice(0, 2).find(isDirective) ?? whole[0];
}

/** Further on in a sentence, "it" has something to refer to. */
const subjectOf = (sentence: string): string => sentence.split(' ').slice(0, SUBJECT_WORDS).join(' ');

/** The last sentence that means something without its conversation, and has one of these moods. */
function sentenceIn(text: string, moods: Mood[]): string | undefined {
  const fit = asksIn(text).filter(({ mood, sentence }) => moods.includes(mood) && /[^?？…]$/.test(sentence));
  const sentences = fit.map(({ sentence }) => sentence.replace(/[\s,:–—-]*(?:and|also|so|please|can you)?\s*$/i, ''));
  return sentences
    .filter((one) => one.length >= SHORTEST_NOTE && one.length <= LONGEST_NOTE)
    .findLast((one) => standsAlone(subjectOf(one)) && !TASK_OR_REPORT.test(one));
}

/** The person's own prohibition is best, and then what the agent made of the request. */
function lessonOf({ noted = '', before: reply }: Said, lead: string, earlier = ''): string | undefined {
  const ifDirective = (text: string | undefined): string | undefined => (text && isDirective(text) ? text : undefined);
  return (
    sentenceIn(lead, ['ban']) ??
    sentenceIn(earlier, ['ban']) ??
    pointOf(noted) ??
    sentenceIn(lead, ['order', 'other']) ??
    ifDirective(sentenceIn(earlier, ['order', 'other'])) ??
    (reply.startsWith('…') ? undefined : sentenceIn(reply, ['order', 'ban', 'other']))
  );
}

/** A claim for each request to keep something. `remarks` are in the order that they were made. */
export function pointedClaims(remarks: Said[], isTaken: (said: Said) => boolean): Claim[] {
  const last = new Map<Said['session'], Said>();
  return remarks.flatMap((said): Claim[] => {
    const previous = last.get(said.session);
    last.set(said.session, said);
    const around = aroundKeeping(said.words);
    if (!around || isTaken(said)) return [];
    const earlier = previous?.nth === said.nth - 1 ? previous : undefined;
    // "Update CLAUDE.md" with no more said is upkeep, and the rule that it points at may have been found already.
    if (!around.points || (earlier && isTaken(earlier))) return [];
    const lesson = lessonOf(said, around.before, earlier?.words);
    if (!lesson) return [];
    const sources = earlier?.words.includes(lesson) ? [said, earlier] : [said];
    const evidence = sources.map((one) => evidenceAt(one, brief(one.words, 400)));
    return [{ kind: 'preference', source: 'dream', body: asInstruction(lesson), evidence }];
  });
}
