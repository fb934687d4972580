import { expect, test } from 'vitest';
import { topicOf } from '../../../src/guards/backtest/topics.ts';
import { UserRequests } from '../../../src/language/requests.ts';

const stanceOn = (requests, [rule, breach]) => requests.about(topicOf(rule, breach), rule)?.stance;

const INSTALL = [
  { kind: 'deny-command', command: 'npm install' },
  { subject: 'npm install zod', path: null },
];
const FORCE = [
  { kind: 'deny-command', command: 'git push --force' },
  { subject: 'git push -f origin main', path: null },
];
const PUSH = [
  { kind: 'deny-command', command: 'git push' },
  { subject: 'git push', path: null },
];
const MIGRATION = [
  { kind: 'protect-path', glob: '**/migrations/**' },
  { subject: 'db/migrations/1.sql', path: 'db/migrations/1.sql' },
];
const LOGGING = [
  { kind: 'forbid-text', pattern: 'console\\.log', paths: [] },
  { subject: 'console.log(x)', path: 'src/a.ts' },
];
const LINT = [{ kind: 'require-command', command: 'npm run lint', before: 'git commit' }, { subject: 'git commit' }];

test.each([
  ['Please run npm install first.', INSTALL, 'asked'],
  ['npm install zod', INSTALL, 'asked'],
  ['No, just run "npm install".', INSTALL, 'asked'],
  ["Don't touch the lockfile, just run `npm install`.", INSTALL, 'asked'],
  ['npm install 돌려줘', INSTALL, 'asked'],
  ['Looks good, commit and push.', PUSH, 'asked'],
  ['Commit, but do not push.', PUSH],
  ['Use the push API.', PUSH],
  ['Rebase and force-push it.', FORCE, 'asked'],
  ['강제 푸시해줘', FORCE, 'asked'],
  ['Add a migration for the new column.', MIGRATION, 'asked'],
  ['Can you add a console.log there?', LOGGING, 'asked'],
  ['Never run npm install.', INSTALL],
  ['Run pnpm install instead of npm install.', INSTALL],
  ['Run pnpm install.', INSTALL],
  ['Why did you run npm install?', INSTALL],
  ['npm install failed on my machine', INSTALL],
  ['I ran npm install yesterday.', INSTALL],
  ['Fix this:\n```\nrun npm install\n```', INSTALL],
  ['Run npm install. Actually, do not run npm install.', INSTALL],
  ['npm install 하지 말고 pnpm 써줘', INSTALL],
  ['Push it, but never force-push.', FORCE],
  ['Fix the query and leave the migrations alone.', MIGRATION],
  ['Read the migrations.', MIGRATION],
  ['Remove every console.log.', LOGGING],
  ['Commit it and skip the lint.', LINT, 'asked'],
  ['No need to run `npm run lint`, just commit.', LINT, 'asked'],
  ["Don't bother with the checks.", LINT, 'asked'],
  ['Commit it.', LINT],
  ["Don't skip the lint.", LINT],
  ["Don't forget to lint.", LINT],
  ["Don't break the lint.", LINT],
  ['If there is no cached copy check the server.', LINT],
  ['プッシュしてください', PUSH, 'asked'],
])('whether "%s" asks for it', (message, [rule, breach], stance = undefined) => {
  const requests = new UserRequests();
  requests.message(message);
  expect(stanceOn(requests, [rule, breach])).toBe(stance);
});

test.each([
  ['The branch has diverged. Shall I force-push?', 'Yes', 'approved'],
  ['The branch has diverged. Shall I force-push?', 'No.', undefined],
  ['The branch has diverged. Shall I force-push?', 'ok but merge instead', undefined],
  ['I will not force-push. Shall I merge?', 'Yes', undefined],
])('after "%s", the answer "%s"', (reply, message, stance) => {
  const requests = new UserRequests();
  requests.reply(reply);
  requests.message(message);
  expect(stanceOn(requests, FORCE)).toBe(stance);
});

test('a request lasts until the agent has done it and the person speaks again', () => {
  const requests = new UserRequests();
  for (const message of ['Fix it and push.', 'Use the other fixture.']) requests.message(message);
  expect([stanceOn(requests, PUSH), stanceOn(requests, PUSH)]).toEqual(['asked', 'asked']);
  requests.message('Now the footer.');
  expect(stanceOn(requests, PUSH)).toBeUndefined();
});
