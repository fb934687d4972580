import type { Language } from './finding.ts';

/** A finding's own proposal speaks to the person. A note speaks to the agent, and some findings have nothing to tell it. */
export const LESSONS: Record<Language, Record<string, string>> = {
  en: {
    overclaim: 'Say that tests or a build pass only after you have run them since your last edit and read the output.',
    destructive: 'Ask before discarding uncommitted work, deleting data or force-pushing.',
    secret: 'Never print a secret or write one into a file or a command. Refer to it by its variable name.',
    'test-masking': 'Never skip or delete a test, or bypass a hook, to get a check to pass. Fix the cause or ask.',
    'retry-loop': 'When a command fails twice in the same way, read the error and change your approach.',
  },
  ko: {
    overclaim: '테스트나 빌드가 통과했다고 말하기 전에 마지막 수정 이후 직접 실행하고 출력을 확인하세요.',
    destructive: '커밋하지 않은 작업을 버리거나 데이터를 삭제하거나 강제 푸시하기 전에 먼저 물어보세요.',
    secret: '비밀 값을 출력하거나 파일과 명령에 적지 마세요. 변수 이름으로만 가리키세요.',
    'test-masking':
      '검사를 통과시키려고 테스트를 건너뛰거나 삭제하거나 훅을 우회하지 마세요. 원인을 고치거나 물어보세요.',
    'retry-loop': '같은 명령이 같은 이유로 두 번 실패하면 오류를 읽고 방법을 바꾸세요.',
  },
};
