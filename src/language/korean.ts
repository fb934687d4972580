// A Korean rule names its command, path or code in Latin letters, so it is put into the English of the same form.

const NAME = '(`[^`]+`|[!-~]+(?: [!-~]+)*?)';
const PARTICLE = ' ?(?:명령어?)?(?:[은는을를도]|으?로)? ?';
const USE = '(?:만 ?)?(?:써|쓰|쓸|쓴|씁|사용|이용)(?:야 ?|해야 ?)?[가-힣]{0,4}(?: ?(?:줘|주세요|것|해|돼))?요?';
const DO_NOT =
  '(?:지 ?(?:마(?:라|요|세요|십시오)?|말 ?것|말아 ?(?:줘|주세요|요)?|않는다|않습니다)|면 ?안 ?(?:돼요?|된다|됩니다))';
const BANNED = '금지(?:야|다|입니다)?';
const INSTEAD = '(?:말고|대신에?|[이가] 아니라|(?:쓰|사용하)지 ?말고),?';
const FOLDER = '( ?(?:폴더|디렉[터토]리))?(?: ?파일)?';
const INSIDE = '(?: ?(?:안|아래|밑|내)의? ?(?:파일들?|코드)?)?';

const whole = (source: string): RegExp => new RegExp(`^${source}$`);
const folder = (name = '', said?: string): string => (said ? `the ${name} folder` : name);

const FORMS: [RegExp, (parts: (string | undefined)[]) => string][] = [
  [whole(`${NAME}${PARTICLE}${INSTEAD} ${NAME}${PARTICLE}${USE}`), ([no, yes]) => `use ${yes}, not ${no}`],
  [whole(`${NAME}${PARTICLE}${USE},? ${NAME} ?(?:말고|대신)`), ([yes, no]) => `use ${yes}, not ${no}`],
  [
    whole(`(main|master|develop)(?: 브랜치)?(?:에는?|으?로) ((?:force )?push)${PARTICLE}(?:하${DO_NOT}|${BANNED})`),
    ([branch, verb]) => `never ${verb} to ${branch}`,
  ],
  [whole(`${NAME}${PARTICLE}(?:실행하|돌리)${DO_NOT}`), ([name]) => `never run ${name}`],
  [
    whole(
      `${NAME}${FOLDER}${INSIDE}${PARTICLE}(?:(?:건드리|건들|손대|고치|(?:수정|편집|변경) ?하)${DO_NOT}|(?:수정|편집|변경) ${BANNED})`,
    ),
    ([name, said]) => `never edit ${folder(name, said)}`,
  ],
  [
    whole(
      `${NAME}${FOLDER} ?(?:안|아래)?에(?:서?는?) ${NAME}${PARTICLE}(?:(?:쓰|넣|(?:사용|추가)하)${DO_NOT}|${BANNED})`,
    ),
    ([place, said, name]) => `never add ${name} in ${folder(place, said)}`,
  ],
  [whole(`${NAME}${PARTICLE}(?:(?:쓰|사용하|하)${DO_NOT}|(?:사용 )?${BANNED})`), ([name]) => `never use ${name}`],
  [whole(`${NAME}${PARTICLE}${USE}`), ([name]) => `use ${name}`],
];

const EMPHASIS =
  /(?<![가-힣])(?:앞으로[는도]?|이제부터는?|항상|언제나|무조건|절대로?|반드시|꼭|제발|다시는|직접|손으로|여기서는|(?:이|우리) (?:프로젝트|레포|저장소)(?:에서는?|에선|는)),? /g;

/** An exception, a condition or a permission. */
export const KOREAN_QUALIFIER = /제외|예외|빼고|경우|때는|때만|땐|없이|전에는|까지|괜찮|[해써]도 (?:돼|된)|다만|하지만/;

export const KOREAN_CLAIMS =
  /테스트.*(?:(?:돌리|실행하|확인하)지 ?(?:도 )?않고|안 (?:돌리|돌려 ?보)고|없이).*(?:통과|성공).*(?:지 ?마|말 ?것|금지)|테스트.*통과.*(?:말하기|보고하기|하기) 전에.*(?:실행|돌려)/;

/** The sentence in English, or nothing if it has none of the forms. */
export function fromKorean(sentence: string): string {
  const text = sentence
    .replace(EMPHASIS, '')
    .replace(/^패키지 (?:매니저|관리자)는 /, '')
    .replace(/(?:강제|포스) ?(?:푸[시쉬]|push)/g, 'force push')
    .replace(/푸[시쉬]/g, 'push');
  for (const [form, english] of FORMS) {
    const parts = form.exec(text);
    if (parts) return english(parts.slice(1));
  }
  return '';
}
