// A Japanese rule names its command, path or code in Latin letters, so it is put into the English of the same form.

const NAME = '(?:`[^`]+`|[!-~]+(?: [!-~]+)*)';
const NAMES = `(${NAME}(?: ?(?:や|・|、|と|/) ?${NAME})*)`;
const DO_NOT = '(?:ない(?:こと|でください|で)?|てはいけない|てはならない|てはいけません|ません)';
const BANNED = '(?:は|を|の)?(?:厳禁|禁止)(?:です|する)?';
const DO = '(?:する(?:こと)?|してください|します|すること)';
const USE = `(?:使(?:う(?:こと)?|ってください|います)|(?:使用|利用)${DO})`;
const TO_BRANCH = '((?:main|master|develop)(?: ?[/・] ?(?:main|master|develop))*) ?(?:ブランチ)?(?:への|へは?|には?)';
const DEED = '(?:コミット|プッシュ|マージ|commit|push|merge|PR ?(?:を|の)?作成)';
const DEEDS = `(${DEED}(?: ?[・や/、] ?${DEED})*)`;

const whole = (source: string): RegExp => new RegExp(`^${source.replaceAll(' ~', ' ?')}$`);
const listed = (names = ''): string => names.split(/ ?(?:や|・|、|と|(?<=`|\s)\/|(?<=main|master)\/) ?/).join(' or ');
const deeds = (words = ''): string =>
  listed(words)
    .replaceAll('コミット', 'commit')
    .replaceAll('プッシュ', 'push')
    .replaceAll('マージ', 'merge')
    .replace(/PR ?[をの]?作成/g, 'create a PR');

const FORMS: [RegExp, (parts: (string | undefined)[]) => string][] = [
  [
    whole(`${NAMES} ~(?:ではなく|でなく|の代わりに)、? ~(${NAME}) ~を${USE}`),
    ([no, yes]) => `use ${yes}, not ${listed(no)}`,
  ],
  [whole(`${NAMES} ~(?:は|を|の)(?:実行し${DO_NOT}|実行${BANNED})`), ([names]) => `never run ${listed(names)}`],
  [
    whole(`${NAMES} ~(?:配下|以下)?(?:のファイル)?(?:は|を|の)(?:編集|変更|修正)(?:し${DO_NOT}|${BANNED})`),
    ([names]) => `never edit ${listed(names)}`,
  ],
  [
    whole(`${NAMES} ~(?:(?:は|を)(?:使わ|使っ|使用し|利用し)${DO_NOT}|(?:の使用|は使用)?${BANNED})`),
    ([names]) => `never use ${listed(names)}`,
  ],
  [
    whole(`((?:「[^」]+」[、や・]?)+)(?:は|を)(?:使わ|使っ|使用し)${DO_NOT}`),
    ([words = '']) =>
      `never use the words ${words
        .match(/(?<=「)[^」]+/g)
        ?.map((word) => `"${word}"`)
        .join(', ')}`,
  ],
  [
    whole(`${TO_BRANCH} ~${DEEDS} ~(?:は?し${DO_NOT}|${BANNED})`),
    ([branch, deed]) => `never ${deeds(deed)} to ${listed(branch)}`,
  ],
  [
    whole(`(?:${TO_BRANCH})? ~${DEEDS} ~(?:は|の前に)、?.{0,12}(?:承認|許可|確認)を(?:得|取|とっ).*`),
    ([branch, deed]) => `never ${deeds(deed)}${branch ? ` to ${listed(branch)}` : ''} without approval`,
  ],
  [
    whole(`${DEEDS} ~(?:する|の)?前に?は?、? ~${NAMES} ~を(?:実行${DO}|通す(?:こと)?)`),
    ([deed, names]) => `run ${listed(names).replaceAll(' or ', ' and ')} before you ${deeds(deed)}`,
  ],
  [
    whole(`${DEEDS} ~(?:する|の)?(?:際|時|とき)に?は?、? ~(\`[^\`]+\`) ~を(?:付け|つけ|指定).*`),
    ([deed, flag]) => `always pass ${flag} when you ${deeds(deed)}`,
  ],
];

const EMPHASIS = /(?:必ず|絶対に?|常に|決して|直接|手動で|手で|原則として|この(?:プロジェクト|リポジトリ)では)、? ?/g;

export const isJapanese = (text: string): boolean => /[぀-ヿ]|禁止/.test(text);

/** The sentence in English, or nothing if it has none of the forms. */
export function fromJapanese(sentence: string): string {
  const text = sentence
    .replace(EMPHASIS, '')
    .replace(/（[^）]*）/g, '')
    .trim();
  for (const [form, english] of FORMS) {
    const parts = form.exec(text);
    if (parts) return english(parts.slice(1));
  }
  return '';
}
