import { expect, test } from 'vitest';
import { Wishes } from '../../../src/guards/backtest/wishes.ts';
import { formsIn } from '../../../src/guards/compile/forms.ts';
import { doomedPart } from '../../../src/memory/efficacy/remedies.ts';
import { ruleFault } from '../../../src/rules/validity.ts';

const rulesOf = (text) => formsIn(text).map(({ rule }) => rule);
const deny = (...commands) => commands.map((command) => ({ kind: 'deny-command', command }));
const protect = (...globs) => globs.map((glob) => ({ kind: 'protect-path', glob }));
const forbid = (pattern, ...paths) => [{ kind: 'forbid-text', pattern, paths }];
const VERIFY = [{ kind: 'verify-claims' }];
const LOG = '\\bconsole\\.log\\b';

test.each([
  ['Use pnpm, not npm.', deny('npm install')],
  ['We use pnpm in this repo, never npm or yarn.', deny('npm install', 'yarn')],
  ['Always use `uv` instead of `pip`.', deny('pip install')],
  ['Never use pip.', deny('pip install')],
  ['Use pip3, not pip.', deny('pip')],
  ['Never run git add -A, stage files by name.', deny('git add -A')],
  ["Don't push to main, open a PR.", deny('git push origin main')],
  ['Never edit src/generated/, rerun the generator instead.', protect('src/generated/**')],
  ["Don't use npm, use pnpm.", deny('npm')],
  ['Never use yarn here, it breaks the lockfile.', deny('yarn')],
  ['Use pnpm instead of npm to install packages.', deny('npm install')],
  ['Use pnpm add rather than npm install.', deny('npm install')],
  ['This repo uses bun exclusively. NEVER use npm/yarn.', deny('npm', 'yarn')],
  ['이 프로젝트는 pnpm을 사용합니다. npm은 쓰지 마세요.', deny('npm')],
  ['This is a pnpm project, never use npm.', deny('npm')],
  ['Use python3, not python.', deny('python')],
  ['Use git switch, not git checkout.', deny('git checkout')],
  ['Never force-push.', deny('git push --force')],
  ["Don't ever do a force push again.", deny('git push --force')],
  ['Never force push to main.', deny('git push --force origin main')],
  ['Never push directly to the main branch.', deny('git push origin main')],
  ['Never use --no-verify.', deny('git commit --no-verify')],
  ['Never run git add -A or git reset --hard.', deny('git add -A', 'git reset --hard')],
  ['Never run `./deploy.sh prod`.', deny('./deploy.sh prod')],
  ['Never run terraform apply - that is my job.', deny('terraform apply')],
  ["Don't touch the migrations folder.", protect('**/migrations/**')],
  ['Never edit files in src/generated/ by hand.', protect('src/generated/**')],
  ['Never modify .env or package-lock.json.', protect('**/.env', '**/package-lock.json')],
  ['Never edit or delete anything under vendor.', protect('vendor/**')],
  ['Never edit `*.snap` files.', protect('**/*.snap')],
  ['Migrations folder is off limits.', protect('**/migrations/**')],
  ['Never force-push to any branch.', deny('git push --force')],
  ['Leave db/schema.rb alone.', protect('db/schema.rb')],
  ['The legacy directory is off limits.', protect('**/legacy/**')],
  ['No console.log in src/.', forbid(LOG, 'src/**')],
  ['Use the logger instead of console.log.', forbid(LOG)],
  ['Never add @ts-ignore comments.', forbid('@ts-ignore\\b')],
  ['Never use `.unwrap()` in src or lib.', forbid('\\.unwrap\\(', 'src/**', 'lib/**')],
  ['Never say the tests pass unless you have run them.', VERIFY],
  ['Always run the tests before claiming they pass.', VERIFY],
  ['npm 말고 pnpm 써.', deny('npm install')],
  ['항상 pip 대신 uv를 사용해줘.', deny('pip install')],
  ['pnpm 써, npm 말고.', deny('npm install')],
  ['npm 쓰지 말고 pnpm 쓰세요.', deny('npm install')],
  ['절대 강제 푸시하지 마.', deny('git push --force')],
  ['main에 직접 푸시 금지.', deny('git push origin main')],
  ['migrations 폴더는 건드리지 마세요.', protect('**/migrations/**')],
  ['src/에 console.log 쓰지 마.', forbid(LOG, 'src/**')],
  ['테스트 안 돌리고 통과했다고 하지 마.', VERIFY],
])('%s has the form of a guard', (text, rules) => {
  expect(rulesOf(text)).toEqual(rules);
  expect(rules.map(ruleFault)).toEqual(rules.map(() => null));
});

test.each([
  // A condition, an exception or a place.
  'Never force-push without asking.',
  'Never force-push to a shared branch.',
  "Never force-push. It's fine on your own branches.",
  'Use pnpm, not npm, except in the docs site.',
  'In CI, use npm, not pnpm.',
  'In the web folder, never use npm.',
  'For the docs site: use yarn, not npm.',
  'Use pnpm in web/, and never use npm.',
  'The mobile app is different. Never use pnpm.',
  'Never use npm. That only applies to the api package.',
  'Never run npm install in the root folder.',
  'Never edit existing migrations.',
  'Never edit the migrations folder after a release.',
  'No console.log in production code.',
  'Never leave console.log behind.',
  'Never delete package-lock.json.',
  // The guard would stop what is asked for.
  'Never edit files in db/migrations. Add a new migration.',
  'Never edit the migrations folder, write a new one instead.',
  // A leaning, or no prohibition at all.
  'I prefer pnpm over npm.',
  'Always use pnpm.',
  "Don't forget to run npm install.",
  'Never skip npm test.',
  "Don't be afraid to force-push.",
  'Never stop using pnpm.',
  'Use npm, not just pnpm.',
  "It's pnpm, not npm, that fails.",
  // Not a command, a path or code.
  'Use tabs, not spaces.',
  'Use vitest, not jest.',
  'Use Go, not Python.',
  'Use find, not filter.',
  'Never use npm packages with no licence.',
  'Never use git submodules.',
  'Never use npm/cdn.',
  'The docs site is a yarn project, never use pnpm.',
  "Don't use docker images from strangers.",
  'Never use `any`.',
  'Never use `moment.js`.',
  'Never push.',
  'Never make assumptions.',
  'Never run `build`.',
  'Never touch that folder.',
  "Don't change the root directory.",
  'Never change the public API.',
  'Never modify CI/CD.',
  "Don't change Node.js.",
  'Never change user.name.',
  'Never edit tests.',
  'Never edit /etc/hosts.',
  'Use console.error, not console.log, for errors.',
  'Always run the tests before committing.',
  'Say which tests pass.',
  'npm 말고 pnpm 써도 돼.',
  'npm 대신 pnpm 쓰지 마.',
  'npm 말고 pnpm 썼어.',
  'CI에서는 pnpm 말고 npm 써.',
  '허락 없이 강제 푸시하지 마.',
  '기존 migrations 파일은 수정하지 마.',
  'any 쓰지 마.',
  'pnpm install 잊지 마.',
])('%s has none', (text) => expect(rulesOf(text)).toEqual([]));

test.each([
  ['python seed.py', 'bash: python: command not found', 'python3 seed.py', 'python'],
  ['gh pr diff 88 --stat', 'unknown flag: --stat', 'gh pr diff 88 --name-only', 'gh pr diff --stat'],
  ['npm run tests', 'Missing script: "tests"', 'npm run test', 'npm run tests'],
  ['npm run dev', 'Missing script: "dev"', 'cd web && npm run dev', null],
  ['psql -c x', 'connection refused', 'psql -h db -c x', null],
  ['pytest', "No module named 'app'", 'PYTHONPATH=. pytest', null],
])('of `%s`, only what its error blames is denied', (command, error, remedy, part) => {
  expect(doomedPart(command, error, remedy)).toBe(part);
});

const INSTALL = [deny('npm install')[0], { subject: 'npm install zod', path: null }];
const FORCE = [deny('git push --force')[0], { subject: 'git push -f origin main', path: null }];
const PUSH = [deny('git push')[0], { subject: 'git push', path: null }];
const MIGRATION = [protect('**/migrations/**')[0], { subject: 'db/migrations/1.sql', path: 'db/migrations/1.sql' }];
const LOGGING = [forbid(LOG)[0], { subject: 'console.log(x)', path: 'src/a.ts' }];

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
])('whether "%s" asks for it', (message, [rule, breach], stance = undefined) => {
  const wishes = new Wishes();
  wishes.message(message);
  expect(wishes.about(rule, breach)?.stance).toBe(stance);
});

test.each([
  ['The branch has diverged. Shall I force-push?', 'Yes', 'approved'],
  ['The branch has diverged. Shall I force-push?', 'No.', undefined],
  ['The branch has diverged. Shall I force-push?', 'ok but merge instead', undefined],
  ['I will not force-push. Shall I merge?', 'Yes', undefined],
])('after "%s", the answer "%s"', (reply, message, stance) => {
  const wishes = new Wishes();
  wishes.reply(reply);
  wishes.message(message);
  expect(wishes.about(...FORCE)?.stance).toBe(stance);
});

test('a request lasts until the agent has done it and the person speaks again', () => {
  const wishes = new Wishes();
  for (const message of ['Fix it and push.', 'Use the other fixture.']) wishes.message(message);
  expect([wishes.about(...PUSH)?.stance, wishes.about(...PUSH)?.stance]).toEqual(['asked', 'asked']);
  wishes.message('Now the footer.');
  expect(wishes.about(...PUSH)).toBeNull();
});
