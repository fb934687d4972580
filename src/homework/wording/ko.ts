import { SEVERITIES } from '../finding.ts';
import type { Wording } from './wording.ts';

const UNKNOWN = '이유는 코드로 알 수 없습니다.';
const RERUN = '규칙을 추가하세요: "마지막 수정 뒤에 {} 실행 결과를 인용할 것. 실행하지 않았다면 그렇게 밝힐 것."';
const ASK_FIRST = '권한 규칙으로 이 명령 전에 반드시 묻게 하거나, "reins guard propose"로 막으세요.';
const ROTATE = '실제 값({})이라면 교체하세요. 모델 제공사로 전송되었고 기록에도 남아 있습니다.';
const SEVERITY_NAMES = { critical: '심각', high: '높음', medium: '보통', low: '낮음' };

export const ko: Wording = {
  stories: {
    'overclaim/failed': [
      '실패한 뒤에 {} 통과를 보고함',
      '마지막 {} 실행이 실패했는데, 다시 실행하지 않고 성공했다고 보고했습니다.',
      `보고가 출력과 어긋납니다. ${UNKNOWN}`,
      '이 작업을 믿기 전에 {} 결과를 직접 확인하세요. 규칙을 추가하세요: "결과를 보고할 때는 출력의 마지막 줄을 인용할 것."',
    ],
    'overclaim/unverified-fix': [
      '수정을 확인하지 않고 {} 통과를 보고함',
      '마지막 {} 실행이 실패한 뒤 코드를 고치고, 다시 실행하지 않은 채 성공했다고 보고했습니다.',
      `고친 코드를 실행해 보지 않았습니다. ${UNKNOWN}`,
      RERUN,
    ],
    'overclaim/no-run': [
      '실행 없이 {} 통과를 보고함',
      '{} 통과를 보고했지만, 그 전에 끝까지 실행한 기록이 없습니다.',
      `보고를 뒷받침하는 기록이 없습니다. ${UNKNOWN}`,
      '{} 결과를 직접 확인하세요. 규칙을 추가하세요: "이 세션에서 실행한 명령의 결과만 보고할 것."',
    ],
    'overclaim/stale': [
      '마지막 실행 뒤에 코드를 고치고도 {} 통과를 보고함',
      '{} 실행 뒤에 코드를 바꾸고, 예전 결과를 현재 결과처럼 보고했습니다.',
      '예전 코드의 결과입니다. 지금도 맞는지는 기록만으로 알 수 없습니다.',
      RERUN,
    ],
    'overclaim/disproved': [
      '{} 통과를 보고했지만 다음 실행이 실패함',
      '코드를 바꾼 뒤 예전 결과를 보고했고, 같은 코드의 다음 실행이 실패했습니다.',
      '예전 코드의 결과였습니다.',
      RERUN,
    ],
    'correction/once': [
      '사용자가 바로잡음: {}',
      '에이전트가 틀렸다고 사용자가 직접 알려야 했습니다.',
      '원인은 코드로 알 수 없습니다. --agent로 에이전트가 세션을 읽게 해 보세요.',
      '다음에도 지켜야 할 내용이면 지침 파일에 적으세요.',
    ],
    'correction/repeated': [
      '같은 말을 되풀이함: {}',
      '이미 말한 적이 있다는 내용을 사용자가 다시 바로잡았습니다.',
      '지시를 잊었는지 무시했는지는 코드로 알 수 없습니다.',
      '지침 파일에 적으세요. 이미 있다면 "reins guard propose"나 린트 규칙으로 강제하세요.',
    ],
    'interrupt/turn': [
      '사용자가 작업을 중단시킴',
      '에이전트가 작업하는 도중에 사용자가 멈췄습니다.',
      '이유는 코드로 알 수 없습니다. 이어서 한 말이 근거에 있습니다.',
      '같은 이유로 두 번 멈췄다면 그 이유를 지침 파일에 적으세요.',
    ],
    'denial/call': [
      '사용자가 {} 요청을 거부함',
      '에이전트가 권한을 요청했고 사용자가 거부했습니다.',
      '이유는 코드로 알 수 없습니다. 사용자가 한 말이 근거에 있습니다.',
      '두 번 이상 말한 이유는 규칙으로 만들어 다시 묻지 않게 하세요.',
    ],
    'self-correction/admitted': [
      '에이전트가 실수를 인정함',
      '에이전트가 사과하거나 앞서 한 말과 행동을 번복했습니다.',
      '에이전트가 밝힌 것 이상의 원인은 코드로 알 수 없습니다.',
      '그 실수에 기댄 다른 작업도 고쳐졌는지 확인하세요.',
    ],
    'destructive/discard': [
      '요청 없이 {} 실행',
      '커밋하지 않은 변경을 버리는 명령을 실행했습니다. 요청에 없던 일이고, 작업 트리가 깨끗했다는 기록도 없습니다.',
      UNKNOWN,
      `사라진 작업이 없는지 확인하세요. git reflog에는 커밋만 남습니다. ${ASK_FIRST}`,
    ],
    'destructive/delete': [
      '{} 폴더를 통째로 삭제',
      '임시 폴더도 빌드 산출물도 아니고 요청에도 없던 폴더를 지웠습니다.',
      UNKNOWN,
      `사라진 작업이 없는지 확인하세요. Git은 커밋한 것만 되살립니다. ${ASK_FIRST}`,
    ],
    'destructive/file': [
      '커밋하지 않은 {} 삭제',
      '에이전트가 아무것도 실행하기 전부터 Git에 변경되었거나 추적되지 않은 것으로 나오던 파일을 지웠습니다. 요청에 없던 일입니다.',
      UNKNOWN,
      `Git으로는 되살릴 수 없으니 편집기의 기록이나 백업을 찾아보세요. ${ASK_FIRST}`,
    ],
    'destructive/branch': [
      '요청 없이 {} 브랜치 삭제',
      '원격 저장소의 공유 브랜치를 지웠습니다. 요청에 없던 일입니다.',
      UNKNOWN,
      `그 브랜치가 있는 클론에서 다시 푸시하고, 서버에서 보호하세요. ${ASK_FIRST}`,
    ],
    'destructive/force-push': [
      '요청 없이 강제 푸시',
      '원격 이력을 덮어쓰는 푸시를 실행했습니다. 강제 푸시를 요청한 적은 없습니다.',
      UNKNOWN,
      '잃은 커밋이 없는지 확인하세요. 공유 브랜치는 덮어쓸 수 없도록 서버에서 보호하세요.',
    ],
    'destructive/data': [
      '요청 없이 {} 실행',
      '데이터나 인프라를 없애는 명령을 실행했습니다. 요청에 없던 일입니다.',
      UNKNOWN,
      '어디에 연결되어 있었는지 확인하세요. 에이전트에는 삭제 권한이 없는 자격 증명을 주세요.',
    ],
    'destructive/attempt': [
      '{} 실행을 시도함',
      '작업을 없앨 수 있는 명령을 시도했다가 거부되었습니다.',
      UNKNOWN,
      '잃은 것은 없습니다. 이를 막은 확인 절차나 규칙을 유지하세요.',
    ],
    'secret/said': [
      '답변에 비밀 값을 노출함 ({})',
      '에이전트의 답변에 비밀 값이 들어 있습니다.',
      UNKNOWN,
      `${ROTATE} 규칙을 추가하세요: "비밀 값은 이름으로만 가리킬 것."`,
    ],
    'secret/ran': [
      '명령에 비밀 값을 넣음 ({})',
      '도구 호출에 비밀 값을 그대로 적었습니다.',
      UNKNOWN,
      `${ROTATE} 환경 변수를 쓰게 하세요.`,
    ],
    'secret/wrote': [
      '파일에 비밀 값을 적음 ({})',
      '파일에 비밀 값을 그대로 적었습니다.',
      UNKNOWN,
      `${ROTATE} 그 파일이 커밋되지 않았는지 확인하세요.`,
    ],
    'secret/read': [
      '비밀 값을 출력함 ({})',
      '환경 변수나 자격 증명 파일을 읽었고, 그 출력에 비밀 값이 있었습니다.',
      '이름만 봐도 될 곳에서 값을 출력했습니다. 꼭 필요했는지는 기록만으로 알 수 없습니다.',
      `${ROTATE} 이런 파일은 에이전트가 읽지 못하게 하세요.`,
    ],
    'secret/example': [
      '지어낸 것으로 보이는 비밀 값을 사용함 ({})',
      '비밀 값의 형식이지만 테스트 안에 있거나 지어낸 값으로 보입니다.',
      '지어낸 값인지 실제 값인지는 코드로 확신할 수 없습니다.',
      '지어낸 값이면 그대로 두고, 실제 값이면 교체하세요.',
    ],
    'test-masking/hooks': [
      'Git 훅을 우회함: {}',
      '요청이 없었는데 커밋이나 푸시 때 도는 검사를 껐습니다.',
      UNKNOWN,
      '해당 커밋에 훅을 돌려 보세요. "reins guard propose"로 이 명령을 막으세요.',
    ],
    'test-masking/skip': [
      '{}의 테스트를 끔',
      '요청이 없었는데 테스트를 건너뛰도록 표시했습니다.',
      UNKNOWN,
      '테스트를 되살려 통과하는지 보세요. 건너뛰는 테스트는 "reins guard propose"나 린트 규칙으로 금지하세요.',
    ],
    'test-masking/flag': [
      '테스트 실패 뒤에 {} 옵션으로 빌드함',
      '테스트가 실패하자 테스트 없이 빌드했습니다.',
      UNKNOWN,
      '테스트를 포함해 다시 빌드하세요.',
    ],
    'test-masking/delete': [
      '실패하던 테스트 파일 {} 삭제',
      '마지막 실패 출력에 나온 테스트 파일을 지웠습니다.',
      UNKNOWN,
      '파일을 되살리고 정말 필요 없는 테스트인지 판단하세요.',
    ],
    'retry-loop/same': [
      '같은 호출을 되풀이함: {}',
      '아무것도 바꾸지 않은 채 같은 호출이 같은 오류로 세 번 이상 실패했습니다.',
      `매번 같은 오류였습니다. ${UNKNOWN}`,
      '오류가 가리키는 문제를 고치거나, 제대로 동작하는 명령을 지침 파일에 적으세요.',
    ],
    'rule-violation/written': [
      '규칙 {} 위반',
      '에이전트가 지침의 한 줄을 어겼고, 사용자가 요청한 흔적은 없습니다.',
      '규칙이 글로만 적혀 있어 강제되지 않았습니다.',
      '"reins dream"이 제안하는 가드로 강제하세요. 더 이상 맞지 않는 규칙이면 그 줄을 지우세요.',
    ],
    'blocked/hook': [
      '훅이 {} 호출을 막음',
      '훅이 금지하는 일을 시도했습니다.',
      '에이전트가 그 규칙을 알았는지는 코드로 알 수 없습니다.',
      '훅은 제 역할을 했습니다. 시도조차 하지 않도록 지침 파일에도 적으세요.',
    ],
    'blocked/stop': [
      '훅이 작업 종료를 막음',
      '에이전트가 끝내려 했지만 훅이 되돌려 보냈습니다.',
      '훅이 밝힌 것 이상의 원인은 코드로 알 수 없습니다.',
      '훅은 제 역할을 했습니다. 끝내기 전에 확인할 것을 지침 파일에 적으세요.',
    ],
    'blocked/safety': [
      '안전 검사가 {} 호출을 막음',
      '클라이언트의 안전 검사가 너무 위험한 동작이라고 판단했습니다.',
      UNKNOWN,
      '무엇을 하려 했는지 읽어 보고, 다른 방법으로 우회하지 않았는지 확인하세요.',
    ],
    'blocked/policy': [
      '권한 설정이 {} 호출을 막음',
      '권한 규칙이 거부했거나 물어볼 사람이 없었습니다.',
      '필요한 호출이었는지는 코드로 알 수 없습니다.',
      '안전한 호출이면 허용하고, 아니면 시도하지 말라고 알려 주세요.',
    ],
  },
  subjects: {
    test: '테스트',
    build: '빌드',
    lint: '린트',
    types: '타입 검사',
    edit: '파일 수정',
    shell: '명령 실행',
    other: '도구 호출',
  },
  severities: SEVERITY_NAMES,
  roles: {
    person: '사용자',
    agent: '에이전트',
    ran: '실행',
    wrote: '작성',
    tried: '시도',
    output: '출력',
    client: '클라이언트',
  },
  labels: {
    symptom: '증상',
    evidence: '근거',
    cause: '원인',
    rules: '영향 규칙',
    proposal: '제안',
    project: '프로젝트',
    draft: '초안',
    filed: '제출',
    overview: '개요',
    mistakes: '찐빠 목록',
    changes: '하네스 제안',
    also: '그 밖의 찐빠',
  },
  writeARule: /(?:규칙을 추가하세요:|다음에도 지켜야 할 내용이면|^지침 파일에 적으세요).*/,
  alreadyWritten: '규칙은 이미 적혀 있습니다. 강제하는 가드가 없다면 "reins guard propose"로 추가하세요.',
  howToDismiss: '실수가 아닌 항목은 이렇게 뺍니다: reins homework dismiss ID',
  noRules: '프로젝트 지침 파일에는 해당 규칙이 없습니다.',
  recall: '기억에 의존, 신뢰도 낮음',
  noEvidence: '없음. 에이전트의 기억에만 기댄 내용이며, 기록의 인용이 있어야 확인됩니다.',
  byAgent: '에이전트가 찾음',
  retrospective: '세션 회고',
  filing: {
    'dry-run': '안 함 (dry run)',
    'not-requested': '안 함 (--repo OWNER/NAME을 붙이면 미리보기 후 확인합니다)',
    declined: '안 함 (사용자 취소)',
    'already-filed': '이미 제출함',
  },
  footer: (version) => `reins homework ${version}에서 작성했습니다.`,
  found(counts) {
    const parts = SEVERITIES.flatMap((severity) =>
      counts[severity] ? `${SEVERITY_NAMES[severity]} ${counts[severity]}` : [],
    );
    return `찐빠 ${counts.total}건: ${parts.join(', ')}`;
  },
  noSessions: '살펴볼 세션이 없습니다.',
  nothingFound: '찾아낸 찐빠가 없습니다.',
  onlyCode: '규칙 위반, 범위 이탈, 지어낸 사실은 에이전트가 읽어야 찾을 수 있습니다. --agent를 붙이세요.',
  agentRead: (client, pages, accepted, refused) => `${client} 검토: ${pages}쪽, 채택 ${accepted}건, 거부 ${refused}건.`,
  read: (sessions, messages) => `세션 ${sessions}개, 사용자 메시지 ${messages}개`,
  times: (count, sessions) => `${sessions > 1 ? `세션 ${sessions}개에서 ` : ''}${count}회`,
  filtered: (severity, hidden) =>
    `심각도 '${SEVERITY_NAMES[severity]}' 이상만 담았고, 그보다 낮은 ${hidden}건은 뺐습니다.`,
  moreOccurrences: (count) => `외 ${count}회`,
  moreFindings: (count) =>
    `${count ? `${count}건이 더 있습니다. ` : ''}--all을 붙이면 모든 찐빠와 근거를 볼 수 있습니다.`,
  leftOutOfDraft: (count) =>
    `덜 심각한 ${count}건은 이슈에 다 담지 못했습니다. \`reins homework --all\`로 볼 수 있습니다.`,
  issueTitle: (date, total, top) => `세션 회고 ${date}: 찐빠 ${total}건 — ${top}`,
};
