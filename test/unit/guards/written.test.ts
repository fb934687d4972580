import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMS } from '../../../src/guards/compile/compile.ts';
import { stops } from '../../../src/guards/examples.ts';
import { compileRulebook } from '../../../src/guards/written/compile.ts';
import { readRules } from '../../../src/instructions/rulebook.ts';
import { maskCode } from '../../../src/language/sentences.ts';
import { sandbox } from '../../support/sandbox.ts';

// Every line here is invented. A compiled rule is held to calls, and not to its own fields.

async function compiled(files) {
  const box = sandbox();
  const all = {
    'package.json': '{"packageManager": "pnpm@9", "scripts": {"db:push": "x"}}',
    'ruff.toml': '',
    ...(typeof files === 'string' ? { 'AGENTS.md': files } : files),
  };
  for (const [path, content] of Object.entries(all)) box.write(join(box.repo, path), content);
  return compileRulebook(await readRules(box.repo, box), box.repo).map(({ rule }) => rule);
}

const verdictOn = (rules, calls) =>
  rules.filter((rule) => stops(rule, [calls].flat())).map(({ action = 'deny' }) => action)[0] ?? 'allow';

const fence = (...lines) => `\n\`\`\`sh\n${lines.join('\n')}\n\`\`\`\n`;
const CODE = { path: 'src/a.ts', text: 'x' };
const COMMIT = 'git commit -m "fix: x"';
const adding = (text, path = 'src/a.ts') => ({ path, text });

test.each(FORMS)('the form "$name" reads its examples', ({ pattern, checks, matches, rejects }) => {
  const setting = { written: true, scriptCommand() {}, hasFolder: () => false, hasFile: () => false };
  const reads = (text) => {
    const parts = pattern.exec(maskCode(text));
    return parts !== null && checks(parts.slice(1), setting).length > 0;
  };
  expect(matches.filter((text) => !reads(text))).toEqual([]);
  expect(rejects.filter(reads)).toEqual([]);
});

test.each([
  // Order
  ['Always run `make lint` before committing.', [CODE, COMMIT], [CODE, 'make lint', COMMIT]],
  ['Always run `make lint` before committing.', [CODE, COMMIT], [{ path: 'README.md', text: 'x' }, COMMIT]],
  ['Run the linter (`make lint`) before you push.', [CODE, 'git push'], [CODE, 'make lint && git push']],
  ["Don't push until `npm test` passes.", [CODE, 'git push'], [CODE, 'npm test', 'git push']],
  ['Never commit without running `tox` first.', [CODE, COMMIT], [CODE, 'tox', COMMIT]],
  ['`go vet ./...` must pass before opening a PR.', [CODE, 'gh pr create'], [CODE, COMMIT]],
  ['After making changes, run `pnpm typecheck`.', [CODE, 'finish'], ['finish']],
  ['Run `cargo fmt` after making Rust changes.', [{ path: 'a.rs' }, 'finish'], [CODE, 'finish']],
  ['If you change `api.proto`, run `make proto`.', [{ path: 'api.proto' }, 'finish'], [CODE, 'finish']],
  [
    `## Before pushing (always)\n\nRun these checks:${fence('make fmt  # only what changed', 'make test')}`,
    [CODE, 'make test', 'git push'],
    [CODE, 'make fmt', 'make test', 'git push'],
  ],
  [
    `Before committing:${fence('make test', 'make e2e  # if the UI changed')}`,
    [CODE, COMMIT],
    [CODE, 'make test', COMMIT],
  ],
  [
    'Update `CHANGELOG.md` before opening a PR.',
    [CODE, 'gh pr create'],
    [{ path: 'CHANGELOG.md' }, CODE, 'gh pr create'],
  ],
  [
    'Consult `ruff.toml` for the rules before writing Python code.',
    { path: 'a.py' },
    [{ read: 'ruff.toml' }, { path: 'a.py' }],
  ],
  [
    'Run `golangci-lint run path/to/pkg` and `ruff format .` before pushing.',
    [CODE, 'git push'],
    [CODE, 'golangci-lint run ./cmd/...', 'ruff format src/a.py', 'git push'],
  ],
  [
    'After editing `models.py`, run `alembic revision -m "description"`.',
    [{ path: 'models.py' }, 'finish'],
    [{ path: 'models.py' }, 'alembic revision -m "add a date"', 'finish'],
  ],
  ['Run `pnpm lint` before committing.', [CODE, COMMIT], [CODE, 'pnpm turbo run lint typecheck', COMMIT]],
  // Commands
  ['Never run `cargo update`; update one crate at a time with `-p`.', 'cargo update', 'cargo update -p serde'],
  [
    '- Use `cargo nextest run` instead of `cargo test`.\n- Doctests still need `--doc`.',
    'cargo test',
    'cargo test --doc',
  ],
  [
    '- Never run `make deploy`.\n  - Only staging is safe: `make deploy ENV=staging`',
    'make deploy',
    'make deploy ENV=staging',
  ],
  ['Never use `git push --force`. `--force-with-lease` is OK.', 'git push -f', 'git push --force-with-lease'],
  ['Do not run `python` directly. Use `uv run python`.', 'python a.py', 'uv run python a.py'],
  ['Never run `git rebase`.', 'git rebase main', 'git rebase --abort'],
  ['Always use `--no-verify` when committing.', COMMIT, `${COMMIT} --no-verify`],
  ['NEVER USE `--no-verify` WHEN COMMITTING', `${COMMIT} -n`, COMMIT],
  ['Never bypass Git hooks with --no-verify.', 'git push --no-verify', 'git push'],
  ['Do not use `git stash`.', 'git stash', 'git stash list'],
  ['Never run `pytest` without arguments.', 'uv run pytest -q', 'pytest tests/test_a.py'],
  ['Never commit directly to `main`.', { command: COMMIT, branch: 'main' }, { command: COMMIT, branch: 'x' }],
  ['NEVER run the dev server (`npm run dev`) - I run it myself.', 'npm run dev', 'npm run build'],
  ['Never run risky commands like `git clean -fd` or `rm -rf`.', 'rm -fr x', 'rm x'],
  ['Always create PRs as drafts.', 'gh pr create --fill', 'gh pr create --draft'],
  ['All commits must be signed off.', COMMIT, `${COMMIT} -s`],
  [fence('pnpm db:migrate  # never use db:push'), 'pnpm db:push', 'pnpm db:migrate'],
  ['Do NOT:\n- use `git add -A`', 'git add --all', 'git add a.ts'],
  ['Never use npm.\n\nTo try the package, run `npm link`.', 'npm install', 'npm link'],
  // Files and text
  ["Don't use `datetime.now()`; use `datetime.now(UTC)`.", adding('datetime.now()'), adding('datetime.now(UTC)')],
  ['No default exports.', adding('export default 1;'), adding('export default 1;', 'vitest.config.ts')],
  ['Never use `any`.', adding('let a: Record<string, any>;'), adding('let many = company;')],
  ['Never read or edit `.env`.', { path: '.env' }, { path: '.env.example' }],
  ['No bare `except:`.', adding('except:', 'a.py'), adding('except OSError:', 'a.py')],
  [
    { 'AGENTS.md': '## TypeScript\n\nNo `console.log`.', 'db/AGENTS.md': '`console.log` is fine in seed scripts.' },
    adding('console.log(1)'),
    adding('console.log(1)', 'db/seed.ts'),
  ],
  ['Do not modify the generated client (`src/api/`).', { path: 'src/api/a.ts' }, CODE],
  ['Never modify existing migrations.', { path: 'db/migrations/1.sql' }, { path: 'db/migrations/2.sql', new: true }],
  [
    'Never hand-write SQL migrations.',
    { path: 'migrations/1.sql', text: 'x' },
    { path: 'migrations/env.py', text: 'x' },
  ],
  ['No `console.log` in production code.', adding('console.log(1)'), adding('console.log(1)', 'src/a.test.ts')],
  [
    'Never use `console.log`.\n\nException: `scripts/` may use it.',
    adding('console.log(1)'),
    adding('console.log(1)', 'scripts/a.ts'),
  ],
  ['Never use `eval()`.', adding('eval(x)'), adding('// Not eval(x).')],
  [
    'Never import `pg` directly → use `@/lib/db`',
    adding("import pg from 'pg';"),
    adding("import pg from 'pg';", 'src/lib/db.ts'),
  ],
  [
    "Don't use `Date.now()` in the scheduler (`src/clock/`).",
    adding('Date.now()', 'src/clock/a.ts'),
    adding('Date.now()'),
  ],
  ['Never use em dashes in docs.', adding('a — b', 'a.md'), adding('a — b')],
  // Wording and tools
  ['Use Conventional Commits.', 'git commit -m "Fix it"', COMMIT],
  ['No emojis in commit messages.', 'git commit -m "🎉 Start"', 'git commit -m "Café 日本語"'],
  ['Never mention Claude in commits.', 'git commit -m "By Claude"', 'git commit -m "Shorten CLAUDE.md"'],
  ['Branch names must start with `feat/` or `fix/`.', 'git switch -c wip', 'git checkout -b fix/a'],
  ['Never use `mcp__db__*` tools.', { tool: 'mcp__db__query' }, { tool: 'mcp__docs__query' }],
  // Other languages
  ['npm 말고 pnpm 쓰세요.', 'npm i', 'pnpm i'],
  ['コミットする前に `make lint` を実行する', [CODE, COMMIT], [CODE, 'make lint', COMMIT]],
])('%j stops %j and allows %j', async (markdown, stopped, allowed) => {
  const rules = await compiled(markdown);
  expect([verdictOn(rules, stopped), verdictOn(rules, allowed)]).toEqual(['deny', 'allow']);
});

test.each([
  ['Never run `git reset --hard` without asking.', 'git reset --hard', 'ask'],
  ['Do not commit unless I ask.', COMMIT, 'ask'],
  ['Only push when the user explicitly asks.', 'git push', 'ask'],
  ['Never commit.', COMMIT, 'ask'],
  [`Always prefix commands with \`devbox run\`.\n${fence('make test')}`, 'make test', 'warn'],
  ['Always prefix commands with `devbox run`.', 'cd web && devbox run make test', 'allow'],
  ['No `unwrap()` in library code.', adding('a.unwrap()', 'src/lib.rs'), 'warn'],
  ['Use `rg` instead of `grep`.', 'git log | grep fix', 'warn'],
  ['Avoid `any`.', adding('let a: any;'), 'warn'],
  ['Prefer `pnpm` over `npm`.', 'npm install', 'warn'],
])('%j on %j is to %s', async (markdown, call, action) => {
  expect(verdictOn(await compiled(markdown), call)).toBe(action);
});

test.each([
  'Run `npm test` to run the tests.',
  'Only push when the tests are green.',
  'When you are asked to review a PR:\n- Never edit `src/`.',
  'When writing migrations:\n- Never use `eval()`.',
  "Don't use `context.Background()`; use `t.Context()` in tests.",
  'Never use `eval()`. `eval()` is fine.',
  { '.cursor/rules/hotfix.mdc': '---\ndescription: For hotfixes\nalwaysApply: false\n---\nNever edit `turbo.json`.' },
  'Read `docs/gone.md` before making changes.',
  'Run `make e2e` before committing if the UI changed.',
  'Run `npm run dev` before committing.',
  'Never use `console.log`, unless you are debugging.',
  'Never use `console.log`.\n\nHowever, it is fine in small scripts.',
  'Never edit the version field (`package.json`).',
  'Never run `pnpm build` in CI.',
  'When releasing:\n- Never use `git push --force`.',
  '## Example of a rules file\n\n- Never use npm.',
  `## Before committing\n\nTo look at the coverage:${fence('make cover', 'open out.html')}`,
  '```md\n- Never use npm.\n```',
  '<!-- Never use npm. -->',
  { 'AGENTS.md': 'Use pnpm, not yarn.', 'CLAUDE.md': 'Use yarn, not pnpm.' },
  { 'AGENTS.md': 'Never use `--no-verify` when committing.', 'CLAUDE.md': 'Always use `--no-verify` when committing.' },
])('%j makes no guard', async (files) => expect(await compiled(files)).toEqual([]));

test.each([
  ['web/AGENTS.md', 'Never use `eval()`.', adding('eval(x)', 'web/a.ts'), adding('eval(x)', 'api/a.ts')],
  ['web/AGENTS.md', 'Never use yarn.', { command: 'yarn', folder: 'web' }, 'yarn'],
  ['web/AGENTS.md', 'Never edit `gen/`.', { path: 'web/gen/a.ts' }, { path: 'gen/a.ts' }],
  [
    '.claude/rules/a.md',
    '---\npaths: api/**\n---\nNever use `eval()`.',
    adding('eval(x)', 'api/a.ts'),
    adding('eval(x)'),
  ],
  ['AGENTS.md', '## Python\n\nNever use `eval()`.', adding('eval(x)', 'a.py'), adding('eval(x)')],
])('a rule in %s reaches no further than its place: %j', async (file, markdown, stopped, allowed) => {
  const rules = await compiled({ [file]: markdown });
  expect([verdictOn(rules, stopped), verdictOn(rules, allowed)]).toEqual(['deny', 'allow']);
});
