import { anyOf, clipMiddle } from '../../base/text.ts';
import { OWN_PROMPT_MARKER } from '../../clients/names.ts';
import { blank, ownWords } from '../../language/prose.ts';

/** What reins gives an agent or writes into an instruction file, and any other block in tags or a comment. */
const INJECTED =
  /<(reins-[\w-]+)[^>\n]*>[\s\S]*?(?:<\/\1>|$)|<!--[^>]{0,80}\breins\b[\s\S]*?(?:<!--[^>]{0,40}(?:\bend\b|\/ ?reins)[^>]*-->|$)|(?<![^\n])<([a-z][\w-]{2,40})(?: [^>\n]{0,200})?>\n[\s\S]*?(?:<\/\2>|$)/gi;

/** A line from a log, a diff, a table, a program or another speaker, or one that reins printed. */
const NOT_PROSE = anyOf(
  [
    /^(?: {4,}|\t)(?![-*] |\d\. )|^[ \t]*(?:\/\/|\/\*|#(?!\d)|\$ |[|│⎿⏺●❯]|[+-](?![ -])|[+-] {2,}|\d+[:→\t])/,
    /^[ \t]*(?:\[(?!Image|Pasted)[^\]\n]{1,40}\]|\d{4}-\d\d-\d\d|\d\d:\d\d|npm (?:WARN|ERR|warn|error|notice)|\S+\.\w+:\d*)/,
    /^[ \t]*(?:(?:INFO|WARN(?:ING)?|ERROR|DEBUG|TRACE|FATAL|FAIL|PASS|TODO)\b|\w*(?:[Ww]arning|[Ee]rror):|hint:|remote:)/,
    /^[ \t]*(?:Assistant|Claude|Codex|Copilot|Gemini|AI|Bot|System|User|Customer):|^.*[;{}] *$/,
    /^(?:[0-9a-f]{10} {2}(?:preference|failure|guard|expiry)|(?:pref|failure|guard)-\S+\.md |(?:[A-Z_]+ guard )?G-[0-9a-f]{8}\b)(?:.*\n {2})*/,
  ].map(({ source }) => new RegExp(`(?:${source}).*`)),
  'gm',
);

/** Words that introduce somebody else's text, which then runs to the end of the message. */
const LEAD_IN = anyOf(
  [
    /\b(?:summari[sz]e|translate|proofread|rewrite|rephrase|reword|explain|review|paste[ds]?|forwarded|wrote|writes|said|says|saying|reads|sent|posted|replied|told me|what does)\b[^:\n]{0,80}:(?=\s)/,
    /\b(?:e-?mail|message|logs?|output|error|ticket|issue|comments?|feedback|thread|article|readme|docs?|text|copy|prompt|transcript|changelog|notes|plan|spec|requirements|criteria|following|below|announcement|policy|guide|draft)\b[^:\n]{0,40}:[ \t]*\n/,
    /\b(?:here(?:'s| is| are)|this is|got this|from (?:the|a|our|my))\b[^:\n]{0,60}:(?=\s)|^(?:From|Subject|Dear|Hi (?:all|team|everyone))\b.*\n/,
    /(?:번역|요약|메일|로그|공지|아래|다음 (?:내용|글|문장))[^:\n]{0,30}(?::|\n)|(?:übersetze|traduce|traduis|翻译|翻訳)[^:：\n]{0,30}[:：]/,
  ],
  'im',
);
/** The same words can introduce the person's own rules. */
const OWN_RULES =
  /\b(?:remember|from now on|going forward|in (?:the )?future|(?:my|our|ground|house) (?:rules?|preferences?)|(?:i|i've) (?:said|told|wrote)|always|never|important|the (?:thing|deal|rule))\b|기억|앞으로/i;

/** Blanks out what reins or another program put into a message. */
function withoutInjected(message: string): string {
  if (message.includes(OWN_PROMPT_MARKER)) return blank(message);
  return message.includes('<') ? message.replace(INJECTED, blank) : message;
}

/** A message with spaces in place of all that the person only quoted, pasted or was sent. Positions stay the same. */
export function spokenPart(message: string): string {
  const text = ownWords(withoutInjected(message))
    .replace(/`[^`\n]{1,200}`/g, (span) => `\`${'x'.repeat(span.length - 2)}\``)
    .replace(NOT_PROSE, blank)
    .replace(/\[(?:Image|Pasted)[^\]\n]{0,40}\]/g, blank);
  const lead = LEAD_IN.exec(text);
  if (!lead) return text;
  const end = lead.index + lead[0].length;
  const opening = text.slice(Math.max(0, lead.index - 200), lead.index).replace(/^.*[.!?\n]/s, '');
  // What it introduced is already blank if it was fenced or quoted, and the person may go on after that.
  const shown = /^\s*(?:```|>|["“])/.test(message.slice(end));
  return OWN_RULES.test(opening + lead[0]) || shown ? text : text.slice(0, end) + blank(text.slice(end));
}

/** A line as short as this is read whole: to cut a quotation out of it would save little, and hide its subject. */
const SHORT_LINE = /^[^\n<]{0,240}$/;
/** People type before a paste or after it, so only the ends of a long message are looked at. */
const END_CHARACTERS = 2500;

/** The lines of a message that hold words of the person's, with `…` for those that do not. */
export function withoutPastes(message: string): string {
  if (SHORT_LINE.test(message) && !message.includes(OWN_PROMPT_MARKER)) return message.trim();
  const shown = withoutInjected(message).trim();
  const ends = clipMiddle(shown.replace(/```[\s\S]*?(?:```|$)/g, '…'), END_CHARACTERS * 2);
  const lines = ends.split('\n');
  const own = spokenPart(ends).split('\n');
  const kept = lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    return /\p{L}/u.test(own[index] ?? '') ? line.trim() : '…';
  });
  return kept.filter((line, index) => line !== '…' || kept[index - 1] !== '…').join('\n');
}
