import { expect, test } from 'vitest';
import { matchConcept } from '../../../src/own/matching.ts';
import { creditsAgent } from '../../../src/own/survey/commits.ts';
import { rephrased, volatileReference } from '../../../src/own/wording.ts';
import { concept, event } from './support.ts';

const matches = (known, name, description = 'Something else entirely') =>
  matchConcept(
    new Map([['key', { ...concept(known), description: 'Failed deliveries wait twice as long' }]]),
    { name, description },
    false,
  ) !== undefined;

test.each([
  ['Retry backoff', 'retry-backoff'],
  ['Retry backoff', 'retryBackoff'],
  ['Retry backoff', 'Retries with back-off'],
  ['Retry backoff', 'Backoff for the retries'],
  ['Retry backoff', 'Retry backof'],
  ['Session caching', 'Session cache'],
  ['Rate limiting', 'Rate limiter'],
  ['Cache invalidation', 'Cache invalidaiton'],
  ['Job serialisation', 'Job serialization'],
  ['Café menu', 'cafe menu'],
  ['재시도 정책', '재시도 정책'.normalize('NFD')],
  ['재시도 정책', '재시도정책'],
  ['Очередь задач', 'очередь ЗАДАЧ'],
])('"%s" is also "%s"', (known, fresh) => {
  expect(matches(known, fresh)).toBe(true);
});

test.each([
  ['Token encoding', 'Token decoding'],
  ['Page reader', 'Page render'],
  ['Sync queue', 'Async queue'],
  ['Author check', 'Authorization check'],
  ['CSV to JSON', 'JSON to CSV'],
  ['Migration 11', 'Migration 12'],
  ['Plan A', 'Plan B'],
  ['C++ bindings', 'C# bindings'],
  ['Cache', 'Cache invalidation'],
  ['Retry backoff', 'Webhook retry backoff'],
  ['재시도 정책', '결제 정책'],
  ['🔥', '🧊'],
])('"%s" is not "%s"', (known, fresh) => {
  expect(matches(known, fresh)).toBe(false);
});

test('a name with one more word matches when the descriptions agree', () => {
  expect(matches('Retry backoff', 'Webhook retry backoff', 'A failed delivery waits twice as long')).toBe(true);
});

const isRephrase = (earlier, question) =>
  rephrased(
    question,
    concept('Token refresh', event('pass', 9, { question: earlier }), event('fail', 2, { question: 'Other?' })),
  ) === earlier;

test.each([
  ['What happens when the token expires?', 'what happens when the token expires'],
  ['What happens when the token expires?', 'Can you explain what occurs once a token has expired?'],
  ['Why does the retry loop use jitter?', "What's the reason for the jitter in the retry loop?"],
  ['What does the worker do if the queue is empty?', 'If the queue is empty, what will the worker do then?'],
  [
    'Two browser tabs renew the session at once. Which one is logged out?',
    'Which browser tab gets signed out when two renew the session at once?',
  ],
  ['如果写入之后进程崩溃，下一次读取会得到什么？', '如果进程在写入之后崩溃，下一次读取会得到什么呢？'],
  ['토큰이 만료되면 요청은 어떻게 되나요?', '요청이 토큰 만료되면 어떻게 되나요?'],
  ['Что увидит клиент, если токен истечёт?', 'Если токен истечёт, что клиент увидит?'],
  ['What happens when the request fails twice?', 'What happens when the request errors two times?'],
  ['토큰이 만료되면 어떻게 되나요?', '토큰이 만료되면 어떻게 되나요'],
  ['Why?', 'Why'],
])('"%s" is only rephrased by "%s"', (earlier, question) => {
  expect(isRephrase(earlier, question)).toBe(true);
});

test.each([
  ['What happens when the token expires?', 'What happens when the token is revoked?'],
  ['What happens when the token expires?', 'The token expires during an upload. What does the caller see?'],
  ['What does the caller see when the database hangs?', 'What does the caller see when the database restarts?'],
  ['A client calls close() before flush(). What is lost?', 'A client calls flush() before close(). What is lost?'],
  ['Two writers start at once. What does the second see?', 'Two readers start at once. What does the second see?'],
  ['如果写入之后进程崩溃，下一次读取会得到什么？', '如果磁盘已满，调用方会看到什么？'],
  ['How long is the wait before attempt 3?', 'How long is the wait before attempt 9?'],
  [
    'What does the caller see if the lock is taken before the write?',
    'What does the caller see if the lock is not taken before the write?',
  ],
  [
    'Two tabs renew the session at once. Which one is logged out?',
    'A user is logged out every hour. Where do you look?',
  ],
  ['토큰이 만료되면 어떻게 되나요?', '두 탭이 동시에 갱신하면 어느 쪽이 로그아웃되나요?'],
])('"%s" is transformed by "%s"', (earlier, question) => {
  expect(isRephrase(earlier, question)).toBe(false);
});

test.each([
  ['The loop in src/hooks/retry.ts:42', 'src/hooks/retry.ts:42'],
  ['See retry.py', 'retry.py'],
  ['Everything under internal/queue', 'internal/queue'],
  ['The check on lines 10-20', 'lines 10'],
  ['Read/write locks for TCP/IP in Node.js, e.g. at 10:30', undefined],
  ['POST /api/orders takes a key for each order line', undefined],
])('"%s" leans on %s', (description, reference) => {
  expect(volatileReference(description)).toBe(reference);
});

test.each([
  ['Co-Authored-By: Claude <noreply@anthropic.com>', true],
  ['* Fix\n\n  Co-authored-by: Cursor Agent <cursoragent@cursor.com>\n\n* More', true],
  ['Co-authored-by: Copilot <223556219+Copilot@users.noreply.github.com>', true],
  ['Assisted-by: Claude', true],
  ['Co-authored-by: Claude <claude@example.invalid>', false],
  ['Co-authored-by: Test <test@anthropic.com>', false],
  ['Support the Codex and Copilot readers', false],
])('%j credits an agent: %s', (message, expected) => {
  expect(creditsAgent('Test <test@example.invalid>', message)).toBe(expected);
});
