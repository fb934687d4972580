import { picksAlternative } from '../claims/compare.ts';
import { says } from './english-traits.ts';
import type { PreferenceForm, Trait } from './meanings.ts';

/** The end of a request, in any register. */
const KOREAN_REQUEST =
  /(?:줘|줘요|줄래요?|주세요|주십시오|주라|세요|시오|(?:[해써봐둬빼짜]|돌려|올려|지켜|맞춰|나눠|붙여|남겨|지워|고쳐|달아|넣어|적어|물어|찍어|지어|묶어|읽어|막아|따라|만들어|씁니다|짧게|간결하게)요?|[아어해여]라|[하쓰]자|합시다|지\s*마라?|말아요?|[할쓸말릴을들둘길낼출]\s*것|[하쓰]기|도록|금지야?|돼요?|한다|합니다|해야\s*(?:해|함)|부탁(?:해요?|드려요|드립니다|합니다)|거야|이내|붙이고|앞으로도|[으]?로)[\s.!~?ㅎㅋ^]*$/;
/** It ends as a request may, but reports or asks. */
const KOREAN_REPORT =
  /(?:안\s*(?:해|돼|나와|보여)|실패해|발생해|이상해|필요해|궁금해|느려|걸려|[었았했됐겠있없싶]어|같아|않아|깨져|죽어|보여|생겨|어떡해|어때|감사해|고생해|미안해|잘\s*부탁해|(?:시작|진행)(?:하자|해\s?줘|해)|해\s?보자)요?[\s.!~?]*$|뭐|무슨|어떻게|왜|언제\s|계획|일정|할\s*일|로드맵|예정/;
const KOREAN_PRODUCT =
  /(?:보이|되|뜨|나오|열리|오|있)(?:게|도록)|(?:게|도록)\s*(?:바꿔|만들어|수정|고쳐)|기본적으로.*설정|(?:토스트|팝업|알림|배너|스피너).*(?:띄워|보여|표시)|(?:버튼|화면|페이지|모달|사용자|유저)[이가은는]/;
const KOREAN_HENCEFORTH =
  /(?:앞으로(?:는|도|부터)?(?!\s*(?:가기|가는|이동|당겨|옮겨|보내|빼|남은|\d|의|버튼))|앞으론|이제부터는?|이제부턴|지금부터는?|다음부터는?|다음부턴|담부터|이후로는|다음에는|다음엔)(?=[\s,]|$)/;
const KOREAN_ALWAYS =
  /(?:^|\s)(?:항상|언제나|늘|매번|무조건|원칙적으로|기본적으로|웬만하면|가급적|되도록)\s|절대로?\s(?!경로|값|좌표|위치|시간).*(?:지\s*마|지\s*말|금지|안\s*돼|말\s*것)|때마다|(?:때는|땐|전에는|전엔|후에는).*(?:꼭|반드시)|(?:작성할|쓸|만들|짤|올릴|커밋할|답할|추가할)\s*(?:때는|땐)|\S\s*금지(?:야|다|입니다)?[.!]*$|(?:이|우리|저희)\s*(?:프로젝트|레포|저장소|팀|코드베이스)(?:에서는|에선|는|은)\s/;

/** In speech, what is not wanted often comes last: "yarn 써, npm 말고". */
const KOREAN_ADDENDUM = /,?\s\S+\s(?:말고|대신)[.!~]*$/;

const asksInKorean: Trait = ({ text }) =>
  KOREAN_REQUEST.test(text.replace(KOREAN_ADDENDUM, '')) &&
  (!KOREAN_REPORT.test(text) || /면\s*안\s*돼/.test(text)) &&
  !KOREAN_PRODUCT.test(text);

export const OTHER_FRAMES = [
  new RegExp(`^(?:그리고 |아 |참 )?${KOREAN_HENCEFORTH.source},?\\s*`),
  /^(?:(?:꼭 )?(?:기억|명심)해\s?(?:줘|둬|주세요|두세요)?[:,]|(?:새 )?(?:규칙|원칙):)\s*/,
  /[,.]?\s*(?:꼭 )?(?:기억|명심)해\s?(?:줘|둬|주세요|두세요)?[.!]*$(?<!(?:거|걸|것을?|점을?)\s.*)/,
];

export const OTHER_ONE_OFF =
  /이번(?:만|엔|에는|에만|\s*(?:한\s*번|작업|건|세션|커밋|pr))|일단|지금은|오늘[은만]|당분간|잠깐|por ahora|esta vez|diesmal|vorerst|cette fois|pour l'instant|今回|这次|暂时/i;

export const OTHER_EXCEPTION = /^(?:단,? |다만 )|(?:제외|예외|빼고)(?:야|하고|입니다)?[.!]*$/;

export const OTHER_RETRACTION = /^(?:아니다|아니야|취소|농담|방금 (?:건|거|말) (?:취소|무시))/;

export const OTHER_AFTERTHOUGHT =
  /^(?:이거 |이건 |꼭 |앞으로도? )*(?:(?<=앞으로도? )(?:계속|쭉)|(?:기억|명심)(?:해|하세요)\s?(?:줘|둬|주세요|두세요)?|잊지\s?마(?:세요)?)[.!~]*$/;

const matching =
  (pattern: RegExp): Trait =>
  ({ text }) =>
    pattern.test(text);

const KEEP_IN_MIND = '(?:기억|명심)해\\s?(?:줘|둬|주세요|두세요)';

const KOREAN: PreferenceForm[] = [
  {
    name: 'korean-from-now-on',
    strength: 'explicit',
    hints: ['앞으', '부터', '부턴', '이후로', '다음에', '다음엔'],
    needs: [matching(KOREAN_HENCEFORTH), asksInKorean],
    unless: [says('(?:맨|제일|가장|[을를]|\\d\\S*)\\s앞으로\\s\\S+$')],
    matches: ['앞으로는 테스트 먼저 작성해 주세요.'],
    rejects: ['이 버튼을 맨 앞으로 옮겨줘'],
  },
  {
    name: 'korean-rule-or-remember',
    strength: 'explicit',
    hints: ['기억', '명심', '잊지', '규칙', '원칙'],
    needs: [
      says(
        '^(?:새 )?(?:규칙|원칙):\\s*\\S',
        '(?:팀|우리|내)\\s*(?:규칙|원칙)은\\s',
        '^잊지\\s?마(?:세요)?[,:]\\s*\\S',
        `${KEEP_IN_MIND}?[:,]\\s*\\S`,
        `\\S\\s+\\S+\\s+(?:꼭 )?(?:${KEEP_IN_MIND}|명심해|(?:거|걸|것)\\s*(?:기억해|잊지\\s?마))[.!]*$`,
      ),
    ],
    matches: ['기억해줘: 배포는 금요일에 안 해'],
    rejects: ['어제 고친 거 기억해?'],
  },
  {
    name: 'korean-always',
    strength: 'implied',
    hints:
      '항상 언제나 늘 매번 무조건 적으로 웬만 가급적 되도록 절대 때마다 꼭 반드시 프로젝트 레포 저장소 팀 코드베이스 때는 땐 금지'.split(
        ' ',
      ),
    needs: [matching(KOREAN_ALWAYS), asksInKorean],
    unless: [says('^(?!.*(?:항상|때마다|매번)).*(?:찾아|알려|보여|정리해|설명해)\\s?(?:줘|주세요)')],
    matches: ['항상 한국어로 답변해줘'],
    rejects: ['이 프로젝트에서 로그인 코드 찾아줘'],
  },
  {
    name: 'korean-taste',
    strength: 'implied',
    hints: ['좋', '선호'],
    needs: [
      says(
        '^(?:난 |나는 |저는 )?(?:커밋|주석|답변|설명|함수|테스트|pr)[은는].*게\\s*좋(?:아요?|습니다)[.!]*$',
        '[을를걸]\\s*(?:더\\s*)?선호(?:해요?|합니다|한다)[.!]*$',
      ),
    ],
    matches: ['나는 함수형 스타일을 선호해'],
    rejects: ['이 방법이 더 좋아'],
  },
  {
    name: 'korean-alternative',
    strength: 'implied',
    hints: ['말고', '대신'],
    needs: [
      says('^\\w+ ?(?:말고|대신) \\w+[을를]? (?:써|쓰|사용)'),
      asksInKorean,
      ({ text }) => picksAlternative(text),
    ],
    matches: ['pip 말고 uv 써'],
    rejects: ['red 말고 blue 써'],
  },
  {
    name: 'korean-prohibition',
    strength: 'tentative',
    hints: ['지 마', '지마', '말고', '대신'],
    needs: [says('\\S+\\s+\\S+.*지\\s*마', '\\S\\s*(?:말고|대신)\\s+\\S+\\s+\\S'), asksInKorean],
    unless: [says('[이그저]거|여기|아직')],
    matches: ['생성된 파일은 고치지 마'],
  },
];

/** "From now on", where the phrase alone is enough. */
const HENCEFORTH = [
  ...['a partir de ahora', 'en adelante', 'tenlo en cuenta', 'tenlo siempre en cuenta'],
  ...['a partir de agora', 'a partir de hoy', 'daqui pra frente', 'daqui para frente', 'de agora em diante'],
  ...['ab jetzt', 'ab sofort', 'von nun an', 'von jetzt an', 'künftig', 'zukünftig', 'in zukunft'],
  ...['désormais', 'dorénavant', 'à partir de maintenant', "à l'avenir", "d'ora in poi"],
  ...['отныне', 'впредь', 'с этого момента'],
];

const ELSEWHERE: PreferenceForm[] = [
  {
    name: 'european-from-now-on',
    strength: 'explicit',
    hints: HENCEFORTH,
    needs: [matching(new RegExp(`(?<!\\p{L})(?:${HENCEFORTH.join('|')})(?!\\p{L})`, 'u'))],
    matches: ['Désormais, réponds en français.'],
  },
  {
    name: 'spanish-and-portuguese-always',
    strength: 'explicit',
    hints: ['nunca', 'jamás', 'siempre', 'sempre', 'recuerda'],
    needs: [
      says(
        '^(?:por favor,? )?(?:nunca|jamás) (?:uses|hagas|subas|borres|modifiques|toques|ejecutes)\\b',
        '^(?:por favor,? )?(?:siempre|sempre|nunca) (?:usa|use|ejecuta|escribe|escreva|responde|responda|faça|pregunta)\\b',
        '^(?:por favor,? )?(?:usa|use|ejecuta|escribe|responde) (?:siempre|sempre)\\b',
        '^recuerda(?: que|:)',
        'en este (?:proyecto|repo) (?:nunca|siempre)',
      ),
    ],
    matches: ['nunca hagas commit sin preguntar'],
    rejects: ['siempre falla en producción'],
  },
  {
    name: 'german-always',
    strength: 'explicit',
    hints: [' immer', ' nie', 'grundsätzlich', 'merk dir'],
    needs: [
      says(
        '^(?:bitte )?(?:verwende|benutze|nutze|schreibe?|antworte|frage?) (?:bitte )?(?:immer|nie|niemals)\\b',
        '\\bbitte (?:immer|nie|niemals|grundsätzlich)\\b',
        '^(?:bitte )?merk dir\\b',
      ),
    ],
    matches: ['Commit-Messages bitte immer auf Englisch.'],
    rejects: ['das klappt nie'],
  },
  {
    name: 'french-always',
    strength: 'explicit',
    hints: ['toujours', 'jamais'],
    needs: [
      says(
        '^(?:utilise|écris|réponds) toujours\\b',
        "^n(?:e |')(?:utilise|fais|pousse|modifie|touche|mets|supprime)z? jamais\\b",
      ),
    ],
    matches: ['ne fais jamais de force push'],
    rejects: ['ça plante toujours'],
  },
  {
    name: 'russian-always',
    strength: 'explicit',
    hints: ['запомни', 'всегда', 'никогда'],
    needs: [matching(/^(?:запомни|(?:всегда|никогда не) \p{L}+(?:й|и|йте|ите))(?!\p{L})/u)],
    matches: ['всегда пиши тесты'],
    rejects: ['всегда падает'],
  },
  {
    name: 'chinese',
    strength: 'explicit',
    hints: ['从现在', '以后', '今后', '记住', '永远', '每次', '一律', '始终'],
    needs: [
      says(
        '从现在(?:开始|起)',
        '(?:^|[，,])(?:以后|今后)(?!再|的|可能|会)',
        '^请?记住[，,：:]',
        '永远(?:不要|别)|每次.*都要|一律|始终(?:使用|用)',
      ),
    ],
    matches: ['永远不要直接推送到 main'],
    rejects: ['以后再说吧'],
  },
  {
    name: 'japanese',
    strength: 'explicit',
    hints: ['今後', 'これから', '次回', '次から', '常に', '必ず', '毎回', '絶対'],
    needs: [
      says(
        '今後は|これからは|次回から|次からは',
        'これから(?=.*[てで](?:ください)?。?$)(?!.*(?:始め|行き))(?=.+は)',
        '(?<!非)(?:常に|必ず|毎回|絶対に).*(?:ください|こと|ないで)。?$',
      ),
    ],
    matches: ['毎回コミット前にテストを実行してください'],
    rejects: ['毎回エラーになります', '非常に遅いので直してください'],
  },
];

export const OTHER_LANGUAGES = [...KOREAN, ...ELSEWHERE];
