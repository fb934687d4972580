import type { Place } from './secret-places.ts';
import { anyOf } from './text.ts';

// No list of programs and file formats is complete. So a value that looks random also goes if a word for a credential
// stands shortly before it, whatever the syntax between them. A whole word that is random in both cases goes anywhere.

const WORDS = [
  'pass password passwd passphrase pwd pw psk secret token key',
  'auth authorization bearer login cred credential jwt cert',
].flatMap((line) => line.split(' '));
const spellings = (word: string): string[] => [word, word.charAt(0).toUpperCase() + word.slice(1), word.toUpperCase()];
const LABEL = new RegExp(`(?:${WORDS.flatMap(spellings).join('|')})s?(?![a-z])`);
const OPEN_LABEL = /(?<!(?:[Pp]ub|PUB|[Cc]ache|CACHE|[Ii]dempotency|[Pp]rimary|[Ff]oreign)\w{0,20}[ _-]?\w{2,10})/;

/** Nearly every random value has this, and little else does. */
export const RANDOM_HINT = /\d[A-Za-z]{1,20}\d/;

const RANDOM_RUN = /(?=[A-Za-z\d]{16})(?:[A-Za-z]{0,20}\d{1,20}[A-Za-z]){2}/;
const RANDOM = new RegExp(`(?![a-z_-]{3,40}/|sha\\d)(?=[\\w+/-]{0,40}?${RANDOM_RUN.source})[\\w+][\\w+/-]{15,4096}=*`);
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;
const COMMIT = /[\da-f]{40}\b/;

const NAMED_OTHERWISE = /(?<!(?:\bid|_id|Id|ID|[Ss]ha\d{0,3}|SHA\d{0,3}|[Hh]ash|[Cc]ommit|[Ff]ingerprint)\W{1,4})/;
const STARTS = `(?<=[\\s"'\`=:>(,])${NAMED_OTHERWISE.source}`;
const ENDS = /(?![\w+/=(-]|\.\w)/.source;

const labelled = (gap: RegExp, value: string): Place => ({
  kind: 'secret',
  pattern: new RegExp(`(${LABEL.source}${OPEN_LABEL.source}(?:${gap.source})${STARTS})(${value})${ENDS}`, 'g'),
});

const PLACES: Place[] = [
  // What could as well be a commit or an id counts only directly after the word.
  labelled(/[\w.-]{0,20}[ \t"'`=:>]{1,20}(?:is )?|:\s{1,20}/, anyOf([RANDOM, UUID]).source),
  labelled(/[^\n]{1,40}?/, `(?!${COMMIT.source})${RANDOM.source}`),
];

/** A name in camel case has no small letters that stand alone, and a hash has one case only. */
const SCRAMBLED =
  /(?=[A-Za-z\d]{24})(?=[a-z\d]{0,99}[A-Z])(?=(?:[A-Za-z\d]{0,99}?[A-Z\d][a-z](?=[A-Z\d])){2})(?=[A-Za-z]{0,99}\d)[A-Za-z\d]{24,100}/;
const ALONE: Place = {
  kind: 'secret',
  pattern: new RegExp(
    `([ "'=:])(?=[A-Za-z\\d]{24})${NAMED_OTHERWISE.source}(?<!(?:[Pp]ub|PUB)\\w{0,20}\\W{1,5})(${SCRAMBLED.source})${ENDS}`,
    'g',
  ),
};

export const labelledIn = (text: string): Place[] => (LABEL.test(text) ? [...PLACES, ALONE] : [ALONE]);
