import { expect, test } from 'vitest';
import { openRepository } from '../../../../src/git/repository.ts';
import { scriptChanges } from '../../../../src/tasks/gate/scripts.ts';
import { JOBS, project } from '../../../support/tasks.ts';

const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
const SCRIPTS = { test: 'npm run unit && run-s lint:*', unit: 'jest', 'lint:a': 'eslint .', dev: 'vite' };
const npm = (scripts, more) => ({ 'package.json': manifest({ ...SCRIPTS, ...scripts }, more) });
const MAKEFILE = 'RUN = pytest\n\ndocs:\n\tmkdocs build\n\ntest: lint\n\t$(RUN)\n\nlint:\n\t@./scripts/lint\n';
const make = (from, to) => ({ Makefile: MAKEFILE.replace(from, to) });
const PYPROJECT = '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-q"\n';

test.each([
  ['npm test', npm({ test: 'true' }), ['the script test in package.json']],
  ['pnpm test', npm({ unit: 'true' }), ['the script unit in package.json']],
  ['yarn test', npm({ 'lint:a': 'true' }), ['the script lint:a in package.json']],
  ['npm test', npm({ pretest: 'rm -r test' }), ['the script pretest in package.json']],
  ['npm test', npm({}, { jest: { testMatch: [] } }), ['the settings of jest']],
  ['npm test', { 'jest.config.js': 'module.exports = {}' }, ['the settings of jest']],
  ['npm test', npm({ dev: 'serve', other: 'x' }, { version: '2.0.0', dependencies: { a: '1' } }), []],
  ['cd web && npm test', { 'web/package.json': manifest({}) }, ['the script test in web/package.json']],
  ['pnpm -r test', { 'web/package.json': manifest({ test: ':' }) }, ['the script test in web/package.json']],
  ['pnpm -r test', { 'new/package.json': manifest({ test: 'jest' }) }, []],
  ['make test', make('pytest', 'true'), ['the recipes of "make test"']],
  ['make test', make('test: lint', 'test:'), ['the recipes of "make test"']],
  ['make test', make('mkdocs build', 'sphinx'), []],
  ['make test', { 'scripts/lint': 'true' }, ['scripts/lint']],
  ['just test', { justfile: 'test *args:\n  true\n' }, ['the recipes of "just test"']],
  ['sh t.sh', { 't.sh': 'true' }, ['t.sh']],
  ['./t.sh', { 'scripts/lint': 'true' }, ['scripts/lint']],
  ['uv run python -m pytest', { 'pyproject.toml': PYPROJECT.replace('-q', '--co') }, ['the settings of pytest']],
  ['pytest', { 'pyproject.toml': PYPROJECT.replace('"1"', '"2"') }, []],
  ['node a.test.js && node src/main.js', { 'a.test.js': 'two', 'src/main.js': 'two' }, []],
  ['shellcheck t.sh && bash -n t.sh', { 't.sh': 'true' }, []],
])('what "%s" runs, case %#', (command, change, names) => {
  const shop = project(JOBS, {
    ...npm(),
    'web/package.json': manifest({ test: 'vitest run' }),
    Makefile: MAKEFILE,
    justfile: 'test *args:\n  cargo test\n',
    'scripts/lint': 'ruff .',
    't.sh': 'scripts/lint',
    'pyproject.toml': PYPROJECT,
    'a.test.js': 'one',
    'src/main.js': 'one',
  });
  const [base, commit] = [shop.tip(), shop.commit(shop.repo, change)];
  const repository = openRepository({ cwd: shop.repo, env: shop.env });
  expect(scriptChanges(repository, base, commit, [command]).map(({ name }) => name)).toEqual(names);
});

test('a changed script needs the person, whose approval is for that change alone', async () => {
  const shop = project(`[jobs]\ntest = 'true || npm test'\n`, npm());
  const path = await shop.task('a', { ...npm({ test: 'true' }), 'app.txt': 'two' });
  await shop.must('grant a --yes');
  const { stdout } = await shop.text('done', path);
  expect(stdout).toMatch(/the script test in package\.json, from .* to "true".*only the person can land it/s);
  expect(await shop.must('land', path)).toMatchObject({ landed: false });
  expect((await shop.must('accept --dry-run', path)).preview).toContain('Changed files:\n  app.txt\n  package.json');
  for (const command of ['done --ci', 'proof verify'])
    expect((await shop.ask(command, path)).error).toBe('decision_required');

  for (const command of ['done approve --yes', 'done --ci', 'done', 'proof verify']) await shop.must(command, path);
  shop.commit(path, npm({ test: 'exit 0' }));
  expect((await shop.ask('done --ci', path)).error).toBe('decision_required');
});
