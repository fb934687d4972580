import { join } from 'node:path';
import { expect, test } from 'vitest';
import { detectToolchain } from '../../../src/setup/detect.ts';
import { sandbox } from '../../support/sandbox.ts';

function detected(files) {
  const box = sandbox();
  for (const [path, content] of Object.entries(files))
    box.write(join(box.repo, path), typeof content === 'string' ? content : JSON.stringify(content));
  return detectToolchain({ root: box.repo, env: box.env });
}

const withScripts = (scripts, more = {}) => ({ 'package.json': { scripts }, ...more });
const NEEDY = { 'package.json': { devDependencies: { eslint: '9' } } };
const UV_LOCK = 'name = "pytest"\nname = "ruff"\n';

test.each([
  [
    withScripts({ test: 't', 'type-check': 'c' }, { 'pnpm-lock.yaml': '' }),
    { typecheck: 'pnpm run type-check', test: 'pnpm test' },
  ],
  [withScripts({ test: 'echo "Error: no test specified"' }), {}],
  [withScripts({}, { 'bun.lock': '', 'src/a.test.ts': '' }), { test: 'bun test' }],
  [
    { 'go.mod': '', Makefile: 'lint := x\ntest: build\n\tgo test\n' },
    { build: 'go build -o /dev/null ./...', lint: 'go vet ./...', test: 'make test' },
  ],
  [
    { 'pyproject.toml': '[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]', 'uv.lock': UV_LOCK },
    { lint: 'uv run ruff check', test: 'uv run pytest' },
  ],
  [{ 'uv.lock': '', 'tests/test_a.py': 'import unittest' }, { test: 'uv run python -m unittest discover -s tests' }],
  [{ 'Cargo.toml': '[package]' }, { build: 'cargo build', lint: 'cargo clippy', test: 'cargo test' }],
  [
    { 'Cargo.toml': '[workspace]', '.github/workflows/ci.yml': 'run: cargo fmt --check' },
    {
      format: 'cargo fmt',
      build: 'cargo build --workspace',
      lint: 'cargo clippy --workspace',
      test: 'cargo test --workspace',
    },
  ],
])('the checks of %j', (files, checks) => {
  expect(detected(files).checks).toEqual(checks);
});

test.each([
  [withScripts({ lint: 'eslint .', test: 'npm run lint && vitest' }), ['test']],
  [withScripts({ lint: 'eslint .', pretest: 'npm run lint', test: 'vitest' }), ['test']],
  [withScripts({ lint: 'eslint .', test: 'npx eslint . && vitest' }), ['test']],
  [withScripts({ lint: 'eslint .', unit: 'vitest', test: 'run-s lint unit' }), ['test']],
  [withScripts({ lint: 'eslint .', test: 'yarn lint && vitest' }, { 'yarn.lock': '' }), ['test']],
  [withScripts({ lint: 'biome check', format: 'biome check --write' }), ['format']],
  [withScripts({ lint: 'eslint . && tsc', typecheck: 'tsc' }), ['lint']],
  [withScripts({ lint: 'xo', prebuild: 'xo', build: 'tsc', pretest: 'npm run build', test: 'ava' }), ['test']],
  [{ 'go.mod': '', Makefile: 'lint:\n\t@golangci-lint run\ntest: lint\n\tgo test ./...\n' }, ['build', 'test']],
  [withScripts({ lint: 'eslint . && knip', test: 'eslint . && vitest' }), ['lint', 'test']],
  [withScripts({ lint: 'eslint .', test: 'eslint src && vitest' }), ['lint', 'test']],
  [withScripts({ lint: 'eslint .', test: 'npm run lint || true; vitest' }), ['lint', 'test']],
  [{ Makefile: 'lint:\n\truff check\ntest:\n\t-ruff check\n\tpytest\n' }, ['lint', 'test']],
  [withScripts({ lint: 'npm run lint', test: 'vitest' }), ['lint', 'test']],
])('no check of %j runs twice, and none is lost', (files, jobs) => {
  expect(Object.keys(detected(files).checks)).toEqual(jobs);
});

test.each([
  [{ ...NEEDY, 'package-lock.json': '' }, ['npm ci']],
  [NEEDY, ['npm install --no-package-lock']],
  [{ ...NEEDY, 'package-lock.json': '', '.gitignore': 'package-lock.json' }, ['npm install --no-package-lock']],
  [withScripts({ test: 'node --test' }), []],
  [{ ...NEEDY, 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile']],
  [{ ...NEEDY, 'yarn.lock': '# yarn lockfile v1' }, ['yarn install --frozen-lockfile']],
  [{ ...NEEDY, 'yarn.lock': '#\n__metadata:\n' }, ['yarn install --immutable']],
  [{ ...NEEDY, 'bun.lockb': '' }, ['bun install --frozen-lockfile']],
  [
    withScripts(
      { test: 'cd web && npm test' },
      { 'web/package.json': { scripts: { test: 'jest' } }, 'web/package-lock.json': '' },
    ),
    ['cd web && npm ci'],
  ],
  [
    {
      'uv.lock': UV_LOCK,
      'pyproject.toml':
        '[project.optional-dependencies]\ngpu = ["torch"]\ntests = [\n  "pytest",\n]\n[dependency-groups]\ndev = ["mypy"]\nlint = ["ruff"]\n',
    },
    ['uv sync --frozen --group lint --extra tests'],
  ],
  [{ 'go.mod': '', 'Cargo.toml': '' }, []],
])('a new task in %j first runs %j', (files, installs) => {
  expect(detected(files).installs).toEqual(installs);
});
