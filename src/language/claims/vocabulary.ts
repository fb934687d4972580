export const wordsOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Takes the endings off an English word, roughly: it only has to treat two wordings alike. */
export function stem(word: string): string {
  if (!/^[a-z]{4,}$/.test(word)) return word;
  const base = word
    .replace(/ies$|ied$/, 'y')
    .replace(/(?<=[^su])s$/, '')
    .replace(/(?<=.{3})(?:ation|ing|ed)$/, '');
  return base.replace(/(?<=.{3})e$/, '').replace(/(?<=.{2})([^aeiouls])\1$/, '$1');
}

const stemsOf = (words: string): Set<string> => new Set([...wordsOf(words)].map(stem));

/** Words that frame an instruction and say nothing of its subject. */
export const FRAMING = stemsOf(`
  a an the this that these those it its them their they any all every each some one ones you your i me my we our us
  is are be been being am was do does doing have has had get gets got will would shall should must may can could need
  needs ought care want like prefer please pls kindly thanks thank btw ok okay also just really actually again still so
  and or then of to for in on at as by with about here there when whenever while if time times ever always
  remember note mind sure make ensure try use using used go goes stick keep write written add put come give
  include start state thing stuff code repo repository project codebase general generally everywhere
  anywhere anything everything now future forward enable i'd i'm we're you're it's that's let's lets let
  bitte immer grundsätzlich stets auf der die das siempre por favor el la los las de en usa usar uses y toujours le les
`);

/** Phrases with one meaning, as they are spelt before a claim is split into words. */
export const PHRASES: [RegExp, string][] = [
  [
    /\b(?:from (?:now|here) on(?: out)?|(?:going|moving) forward|at all times|by default|across the board|no exceptions)\b/gi,
    '',
  ],
  [/\b(?:don'?t|do not|never) forget\b|\bkeep in mind\b|\bi(?:'ve)? told you(?: before| already)?\b/gi, ''],
  [/\b(?:pull|merge) requests?\b/gi, 'pr'],
  [/(?<=\w )Go\b/g, 'golang'],
  [/\bout of\b/gi, 'not'],
  [/(?<=\b(?:replace|swap) .{1,60})\bwith\b/gi, 'to'],
  [/\bby hand\b/gi, 'manually'],
  [/\b(?:uk|british) english\b/gi, 'british'],
  [/\b(?:us|american) english\b/gi, 'american'],
  [/\b(?:prior to|ahead of)\b/gi, 'before'],
  [/\b(?:instead of|rather than|in place of|as opposed to)\b/gi, ', not'],
  [/(?<=\b(?:prefer|favou?r|choose|pick|like)\b.{1,80})\bover\b|(?<=\bprefer (?!to\b)[^,]{1,40})\bto\b/gi, ', not'],
  [/\b(?:less than|fewer than|shorter than|no (?:more|longer) than|at most|below|within)\b/gi, 'under'],
  [/\b(?:under no circumstances|no more|no longer|stay away from|steer clear of|refrain from|turn off)\b/gi, 'never'],
  [/\b(?:off.limits|not allowed)\b/gi, 'forbidden'],
  [/\b(?:git|npm) (?=push|commit|rebase|merge|packages)/gi, ''],
  [/\bforce.?push/gi, 'force push'],
  [/\bpush (?:--force|-f)(?![\w-])/gi, 'force push'],
  [/\b(?:check|confirm) with me\b/gi, 'ask'],
  [/\b(main|master|develop) branch\b/gi, '$1'],
];

const SYNONYM_LISTS = `
  lint linter linters 린트 린터 | format formatter formatting 포맷 | doc docs documentation 문서 | typescript ts 타입스크립트
  | javascript js | database db databases 디비 | edit modify change touch alter 수정 | delete remove 삭제 | pr prs
  | reply answer respond response 답 답변 대답 | short brief concise terse 짧게 간결 간결하게 | british uk | american
  | dependency dependencies deps dep 의존성 | character char chars | config configuration | environment env
  | message msg 메시지 메세지 | commit 커밋 | push 푸시 푸쉬 | test 테스트 | branch 브랜치 | comment 주석 | build 빌드
  | english 영어 | korean 한국어 한글 | merge 머지 병합 | rebase 리베이스 | tab 탭 | space 스페이스 | file 파일 | main 메인
  | indent indentation 들여쓰기 | force 강제 | ask 물어 물어봐 | manually manual | directly direct straight | store save
  | compatibility compat
  | run execute 실행 돌려 돌려줘 돌리고
`;

export const SYNONYMS = new Map(
  SYNONYM_LISTS.split('|').flatMap((list) => {
    const stems = [...stemsOf(list)];
    return stems.map((word): [string, string] => [word, stems[0] ?? word]);
  }),
);

/** Choices of which a project makes one. */
export const ALTERNATIVES = `
  npm pnpm yarn bun | pip uv poetry pipenv conda | jest vitest mocha | pytest unittest | tab space | single double
  | eslint biome oxlint | black ruff | rebase merge squash | main master develop trunk | british american
  | english korean japanese chinese german french spanish | camelcase snake_case pascalcase kebab | utc local
  | postgres mysql sqlite | short long | docker podman | typescript javascript | axios fetch | grep rg | python python3
`
  .split('|')
  .map(stemsOf);

/** They turn the rest of their clause into what is not wanted. */
export const NEGATIONS = wordsOf(`
  not no never don't dont doesn't shouldn't shouldnt mustn't can't cannot won't avoid stop quit disable skip without
  hate dislike nunca jamás nicht nie niemals kein keine jamais pas não
`);

/** They do the same to the whole of it. */
export const BANS =
  /\b(?:forbidden|banned|prohibited|(?:must|should|may|can|are|is)(?: not|n'?t| never) (?:be|to be)\b)/i;

/** "Callbacks to promises" is not "promises to callbacks". */
export const LINKS = wordsOf('to for in on than as over');

/** With one of these, a number is a setting, of which there can be only one. */
export const MEASURES = stemsOf(
  'under limit max maximum least length width space character line column second minute timeout port version node python coverage',
);

/** What follows one of these has another role than what went before it. */
export const RELATIONS = wordsOf('before after unless except until from into');
