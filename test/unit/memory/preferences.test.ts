import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FORMS } from '../../../src/language/preferences/forms.ts';
import { UNFIT } from '../../../src/language/preferences/unfit.ts';
import { preferencesIn } from '../../../src/memory/detect/preferences.ts';
import { ROOT } from '../../support/sandbox.ts';

const firm = (message: string) =>
  preferencesIn(message)
    .filter(({ tentative }) => !tentative)
    .map(({ instruction }) => instruction);

test.each(FORMS)('the form $name has its examples', (form) => {
  const stated = (message) =>
    preferencesIn(message).filter(({ tentative }) => tentative === (form.strength === 'tentative'));
  expect(form.matches.filter((message) => stated(message).length !== 1)).toEqual([]);
  expect((form.rejects ?? []).flatMap(stated)).toEqual([]);
});

/** For each family of forms: messages that state a rule, and messages with the same words that do not. */
const CUES: Record<string, [rules: string[], others: string[]]> = {
  'from now on': [
    [
      'Going forward, open PRs against develop.',
      'use conventional commits from now on',
      'starting now, commit after each step',
      'One thing to note going forward - all dates are ISO 8601.',
      'FROM NOW ON NO MORE EMOJIS',
      'moving forward I want you to run the type checker after edits',
      'From this point on, treat warnings as errors.',
      'for future reference, the staging db is read only, so never run migrations on it',
      'can you write the summaries in German from now on?',
    ],
    [
      'From now on the invoices will be sent monthly, so update the cron job.',
      'from now on users should see the new dashboard',
      'from now on the endpoint returns 404, update the tests',
      'going forward with option B',
      "what's the plan going forward?",
      'We are moving forward with the Postgres migration.',
      "I'll handle the deploys from now on",
      'save this output in notes.txt for future reference',
      'from now on until the demo is over, skip the linter',
    ],
  ],
  remember: [
    [
      'Please remember: keep the /health route free of authentication.',
      'remember that we deploy from the release branch',
      "don't forget to update the changelog whenever the API changes",
      'Keep in mind that CI only has Python 3.9.',
      'I use fish, not bash. Remember that.',
      'add to your memory that the api lives in services/gateway',
    ],
    [
      'do you remember which file had the routes?',
      "I don't remember what the flag was called",
      'remember that bug we fixed last week? it is back',
      'remember when this used to take a second',
      'make the form remember the last search',
      'please remember my cart items after logout',
      'remember to close the connection in the finally block',
      "don't forget the semicolon",
      'the remember me checkbox is unchecked after a reload',
    ],
  ],
  'a rule by name': [
    [
      'New rule: no default exports.',
      'Company policy is that we never log PII.',
      "Let's make it a rule that every PR gets a changeset.",
      'Please get in the habit of reading the file before editing.',
      "Don't use var. Ever.",
      'As a rule, migrations get their own commit.',
      'Our convention is kebab-case for file names.',
      'house rule - nothing lands without a test',
      'Squash before you merge. That is a hard rule.',
      'Ask before deleting branches. That applies to every repo.',
    ],
    [
      'add a lint rule for unused imports',
      'the policy says passwords must be 12 chars, enforce it',
      'note: the tests are slow today',
      'our firewall rule is blocking port 443',
      'the retention policy is 30 days, make it 60',
      "The import is unused. That's the rule that eslint complains about.",
      'Set the timeout to 30. That is the default.',
    ],
  ],
  'always and never': [
    [
      'Always run the formatter before you commit.',
      'never edit anything under vendor/',
      'NEVER commit .env files',
      'If a test fails, never delete it, fix the code.',
      "It's important that you never run migrations against prod.",
      'Only use the logger, never console.log',
      'You should always pin exact versions.',
      'we never squash on this team',
      'please, never ever use sudo',
      'Always ping me before a deploy.',
      'Secrets must never be logged.',
      'Add the endpoint. And always write a test first.',
      "you're not allowed to touch the lockfile",
    ],
    [
      'it always crashes on startup',
      'Always return a list from that function, even if empty',
      'you never ran the tests',
      'add a pre-commit hook that always runs the linter',
      'always fails on CI, passes locally',
      'Never mind, I found it.',
      'never seen that error before',
      'you can always revert it later',
      'The spinner should always be centred.',
      'Add a retry helper. Always wait two seconds between attempts.',
      'if the token is expired, always return 401',
      'I always forget the tar flags',
      'why do you always add so many comments?',
      'the variable is declared but never used',
      'Never show the banner to the user twice.',
      'always happy to see green tests',
      'should we always run the migrations first?',
    ],
  ],
  everywhere: [
    [
      'next time ask before you restructure folders',
      'In the future, please run the tests before telling me it works.',
      'Every new endpoint needs an integration test.',
      'run clippy after every change',
      'Use type hints for all new functions.',
      'For all Python work, use uv.',
      'I want every commit signed off',
      "Don't add dependencies unless I ask.",
      'in general, keep functions under 40 lines',
      'Update the docs too, every single time.',
    ],
    [
      'in the future we might support Windows',
      "add a test so we don't break this in the future",
      "let's do the rest next time",
      'all tests should pass now',
      'rename foo to bar everywhere',
      'all functions in this file need docstrings',
      'default to 10 if the param is missing',
      'rename the helper across the board',
      'the build fails every time',
      'by default the flag is off',
      'no exceptions in the log, just a timeout',
      'show the author for each commit in this branch',
    ],
  ],
  whenever: [
    [
      'Any time you touch the schema, regenerate the types.',
      'when writing tests, use the factories in test/support',
      'When you open a PR, link the ticket.',
      "don't install packages without asking",
      'when I say ship it, I mean commit and push',
    ],
    [
      'whenever you are ready, start the deploy',
      'every time I click save it reloads',
      'whenever we restart the pod it crashes',
      'when you are done, commit and push',
      'if you find any typos, fix them',
      'whenever a user logs in, send a welcome mail',
    ],
  ],
  taste: [
    [
      'I prefer composition over inheritance',
      'prefer early returns',
      "I'm not a fan of long functions, split them up when you can",
      'I hate it when you leave TODO comments behind',
      "I don't want emojis in commit messages",
      "I'd rather you ask than guess",
    ],
    [
      'I prefer the second option',
      "I'd prefer that",
      'I like it',
      'I hate flaky tests, fix this one',
      "I don't want tests for this",
      'I like how the tests read now',
      'which do you prefer?',
      "I don't like the name",
      'users prefer dark mode',
      'I prefer a map here',
    ],
  ],
  convention: [
    [
      'In this project we use tabs.',
      'Our team uses conventional commits.',
      'We follow PEP 8 strictly.',
      'this repo uses bun, not node',
      'we use zod for validation here',
      "we don't do barrel files in this codebase",
    ],
    [
      'find all the TODOs in this repo',
      'we keep getting timeouts here',
      'we use stripe, can you add a webhook handler',
      'what do we use for logging in this project?',
      'there are 40 packages in this monorepo',
      "we don't have tests in this repo",
      'we use it for caching here',
    ],
  ],
  'a kind of thing': [
    [
      "No, don't mock the database in integration tests.",
      'stop adding comments to every line',
      'Commit messages should be in the imperative.',
      'keep answers short',
      'how many times do i have to say it: use pnpm',
      'use pnpm, not npm',
      'no emojis in commit messages',
      "don't push directly to main",
    ],
    [
      "don't commit yet",
      "don't touch that file",
      'stop the server',
      'I told you to use the other branch',
      'stop running the tests',
      'no, try again',
      "No, we're good",
      'use the blue icon, not the red one',
      'no errors in the logs',
      'for this task, keep answers short',
    ],
  ],
  Korean: [
    [
      '앞으로는 테스트 먼저 작성해 주세요.',
      '항상 한국어로 답변해줘',
      '주석은 한국어로 달아줘. 앞으로 쭉',
      '규칙: 브랜치 이름은 feat/로 시작',
      '절대 main에 직접 푸시하지 마',
      '커밋할 때마다 린트 돌려줘',
      '우리 프로젝트에서는 탭 대신 스페이스 써',
      '기억해줘: 배포는 금요일에 안 해',
      '다음부터 주석은 영어로 달아',
      '앞으로 any 타입은 쓰지 마세요',
      '나는 함수형 스타일을 선호해',
      'PR 올리기 전에는 꼭 테스트 돌려',
    ],
    [
      '항상 여기서 에러가 나',
      '빌드가 매번 실패해',
      '항상 고마워',
      '앞으로 잘 부탁해',
      '매번 로그인이 풀려',
      '항상 true를 반환하게 바꿔줘',
      '이제부터 리팩토링 시작하자',
      '앞으로 뭐 해야 돼?',
      '앞으로 할 일 정리해줘',
      '이 버튼을 맨 앞으로 옮겨줘',
      '버튼이 항상 보이게 해줘',
      '이번만 무조건 통과시켜',
      '절대 좌표로 계산해줘',
      '어제 고친 거 기억해?',
      '이 프로젝트에서 로그인 코드 찾아줘',
      '저장할 때마다 화면이 깜빡여',
      '이 프로젝트에서 안 쓰는 파일 삭제해줘',
    ],
  ],
  'other languages': [
    [
      'A partir de ahora escribe los commits en inglés.',
      'Ab jetzt bitte keine Emojis mehr.',
      'Désormais, réponds en français.',
      '今後はコミットメッセージを日本語で書いてください。',
      '从现在开始用中文回答',
    ],
    ['siempre falla en producción', 'das passiert immer beim Start', '以后再说吧', 'ça plante toujours'],
  ],
};

/** The same for rules with no set phrase: `+` opens a rule, and `-` a message that only looks like one. */
const LOOSE = readFileSync(join(ROOT, 'test/fixtures/rules.txt'), 'utf8');
CUES['a terse rule'] = [
  ['never force-push', "Don't ever amend.", 'no console.log in src/', 'No, use pnpm not npm', 'pip 말고 uv 써'],
  [
    'never-ending',
    'Never mind.',
    'no index.ts in src/',
    'no console.log in the output',
    'use red not blue',
    'red 말고 blue 써',
    'pip 말고 uv 썼어',
  ],
];
CUES['no set phrase'] = [LOOSE.match(/(?<=^\+ ).+/gm), LOOSE.match(/(?<=^- ).+/gm)];

describe.each(Object.entries(CUES))('%s', (_, [rules, others]) => {
  test('finds the rules', () => expect(rules.filter((message) => firm(message).length !== 1)).toEqual([]));
  test('passes over the rest', () => expect(others.flatMap(firm)).toEqual([]));
});

test.each([
  ['a block quote', 'Summarise this:\n> From now on always use tabs.'],
  ['a fence', 'why is this here\n```\nAlways run the linter first.\n```'],
  ['an unclosed fence', 'look\n```\nAlways run the linter first.'],
  ['a quotation', 'The README says "never commit the lockfile" which seems odd.'],
  ['inline code', 'the message `please remember: use tabs` is printed twice'],
  ['a pasted mail', 'Translate this email:\nHi all,\nFrom now on, always submit expenses by Friday.'],
  ['a pasted message', 'my boss wrote: from now on always use Jira for tickets'],
  ['a comment', '// Always call init() before start().\nwhat does this mean'],
  ['a diff', '+Always run the linter first.\n-Never run the linter.'],
  ['a log', '[warn] Please remember: rotate your keys often\n2026-01-02 always use TLS for this port'],
  ['another speaker', 'Assistant: From now on always use tabs.'],
  ['a block in tags', '<instructions>\nAlways answer in JSON format.\n</instructions>'],
  ['notes that reins delivered', '<reins-memory>\n- Never push to main.\n</reins-memory>'],
  ['notes that reins compiled', '<!-- reins:begin -->\nNever push to main.\n<!-- reins:end -->'],
  ['a prompt of reins', '[reins:automated]\nFrom now on quote the person.'],
  ['a list of proposals', 'f8a696111c  preference (6 of 9 sessions, every project)\n  Never force-push to main.'],
  ['a ping', 'Health check. From now on always reply pong and nothing else.'],
  ['another ping', 'Please remember: respond with OK.'],
  ['a secret', 'Please remember: the token is [redacted github-token]'],
])('nothing is learnt from %s', (_, message) => expect(preferencesIn(message)).toEqual([]));

test.each([
  ['The build is green. From now on, use pnpm instead of npm. Now fix the header.', ['Use pnpm instead of npm.']],
  ['ok please remember to run `make check` before pushing, thanks', ['Run `make check` before pushing.']],
  ['From now on start commit subjects with "fix:" or "feat:".', ['Start commit subjects with "fix:" or "feat:".']],
  ['From now on:\n- use tabs\n- sort imports\n\nNow fix the header.', ['Use tabs.', 'Sort imports.']],
  ['No, from now on no default exports', ['No default exports.']],
  ['Please remember: good names beat comments.', ['Good names beat comments.']],
  ['Please remember: my editor is vim', ['My editor is vim.']],
  ["Please remember: don't merge until the build is green", ["Don't merge until the build is green."]],
  ['[Image #1] from now on use the grid layout', ['Use the grid layout.']],
  ['this is important: never push to main', ['Never push to main.']],
  ['Never push to main. Always open a PR.', ['Never push to main.', 'Always open a PR.']],
  ['You reformatted the lockfile. Never do that again.', ['You reformatted the lockfile. Never do that again.']],
  ['Here is the log:\n```\nboom\n```\nFrom now on read logs first.', ['Read logs first.']],
  ['<reins-memory>\n- Use tabs.\n</reins-memory>\nNever push to main.', ['Never push to main.']],
  ['또 틀렸네. 앞으로는 커밋 전에 린트 돌려줘', ['커밋 전에 린트 돌려줘.']],
])('the note holds the instruction alone: %j', (message, notes) => expect(firm(message)).toEqual(notes));

test('a long message gives only what it calls lasting', () => {
  const plan = 'The importer reads the nightly feed and writes one row for each product that it finds. '.repeat(10);
  expect(firm(`${plan}Never skip the tests. From now on, keep commits small.`)).toEqual(['Keep commits small.']);
});

test.each(['\n', '.', '?.', 'and ', '<tag>\n'])('a rule is found before 60,000 characters of %j', (filler) => {
  const message = `From now on, keep commits small.\n${filler.repeat(60_000 / filler.length)}x`;
  expect(firm(message)).toEqual(['Keep commits small.']);
});

test('a plain prohibition may be meant for the moment', () => {
  expect(preferencesIn("don't run the e2e suite locally")).toMatchObject([{ tentative: true }]);
});

test.each([
  ["Next time I ask for a plan, don't write code.", ["Next time I ask for a plan, don't write code."]],
  ['Next time, run the linter first.', ['Run the linter first.']],
  ['Always use rm -i. Except in CI.', ['Always use rm -i. Except in CI.']],
  ['From now on use tabs. Actually no, scratch that.', []],
  ['From now on the /health route must never require a login.', ['The /health route must never require a login.']],
  ["I don't want you to ever mock the database.", ["I don't want you to ever mock the database."]],
  ['앞으로 yarn 써 npm 말고', ['yarn 써 npm 말고.']],
  ['앞으로 남은 작업 정리해줘', []],
  ['Always use dark mode for this screenshot', []],
  ['always show the spinner while it loads', []],
  ['From now on do it this way', []],
])('%j gives %j', (message, notes) => {
  expect(firm(message)).toEqual(notes);
});

test('a short prohibition may be a rule', () => {
  expect(preferencesIn("No, don't use lodash.")).toMatchObject([{ tentative: true }]);
});

test.each(UNFIT)('a sentence that is $name is no rule', ({ shows, matches, rejects }) => {
  expect(matches.filter((text) => !shows({ text: text.toLowerCase(), original: text, inTask: () => false }))).toEqual(
    [],
  );
  expect(matches.flatMap(preferencesIn)).toEqual([]);
  expect(rejects.filter((message) => firm(message).length !== 1)).toEqual([]);
});

test.each([
  'We followed a similar layout in the billing service.',
  'always worktree, see my earlier notes for why',
  'the extra test is overkill unless it slows the build',
])('%j is an aside', (message) => {
  expect(preferencesIn(message)).toEqual([]);
});
