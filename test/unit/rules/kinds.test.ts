import { expect, test } from 'vitest';
import { fieldsOf, KIND_NAMES, type Rule } from '../../../src/rules/rule.ts';
import { denying, expectVerdicts, type Verdicts } from '../../support/guards.ts';

const on = (branch: string, command: string) => ({ branch, command });
const at = (folder: string, command: string) => ({ folder, command });
const edit = (path: string, text = 'x') => ({ path, text });
const create = (path: string, text = 'x') => ({ path, text, new: true });
const tools = (...names: string[]) => names.map((tool) => ({ tool }));
const SOURCE = edit('src/a.ts');
const COMMIT = 'git commit -m x';
const LINT = 'npm run lint';

const CASES: [Rule, Verdicts][] = [
  [
    denying('gh pr create', { without: ['--draft', '--base main'] }),
    {
      stopped: [
        'gh pr create -B main -t "$TITLE"',
        'gh pr create -d --base dev',
        'gh pr create -B main --title --draft',
      ],
      allowed: [
        'gh pr create --draft --base=main',
        'gh pr create -dB main',
        'gh pr create $OPTIONS',
        'gh pr create --help',
        'gh pr list',
      ],
    },
  ],
  [
    denying('pytest', { without: ['CI=1'] }),
    {
      stopped: ['pytest', 'CI=0 uv run pytest', 'CI=1 ls; pytest'],
      allowed: [
        'CI=1 pytest',
        'export CI=1; uv run pytest',
        'env CI=1 pytest',
        'pytest --version',
        'cd /tmp/x && pytest',
      ],
    },
  ],
  [
    denying('pytest', { bare: true }),
    {
      stopped: [
        'pytest',
        'pytest -xq',
        'pytest --tb=short -n auto',
        'uv run pytest',
        'python -m pytest 2>&1 | tail',
        'pytest > out.log',
      ],
      allowed: [
        'pytest tests/a.py',
        'pytest -k cart',
        'pytest -kcart',
        'pytest --lf',
        'pytest -x $FILE',
        'pytest --version',
        'ls | xargs pytest',
      ],
    },
  ],
  [denying('npm test', { bare: true }), { stopped: ['npm t', 'npm run test'], allowed: ['npm test -- a.test.ts'] }],
  [
    denying('psql', { matching: '(?i)drop table' }),
    {
      stopped: ['psql -c "DROP TABLE a"', 'psql <<EOF\ndrop table a;\nEOF', 'echo "drop table a" | psql'],
      allowed: ['psql -c "select 1"', 'echo drop table; psql'],
    },
  ],
  [
    denying('npm install', { inFolder: ['apps/web'] }),
    {
      stopped: [
        at('apps/web/src', 'npm i'),
        'cd apps/web && npm i',
        'npm --prefix apps/web i',
        at('apps', 'cd web; npm i'),
      ],
      allowed: [
        'npm i',
        at('apps/web2', 'npm i'),
        at('apps/web', 'cd ../.. && npm i'),
        '(cd apps/web); npm i',
        'cd $X && npm i',
      ],
    },
  ],
  [
    denying('pnpm build', { inFolder: ['.'] }),
    {
      stopped: ['pnpm build', at('web', 'cd .. && pnpm build')],
      allowed: [
        at('web', 'pnpm build'),
        'pnpm -C web build',
        'pnpm --filter web build',
        'cd "$(dirname $F)" && pnpm build',
        'cd `mktemp -d` && pnpm build',
      ],
    },
  ],
  [
    denying('git commit', { onBranch: ['main', 'release/*'] }),
    {
      stopped: [
        on('main', COMMIT),
        on('release/2', COMMIT),
        on('fix', `git checkout main && ${COMMIT}`),
        on('main', `git checkout -- a && ${COMMIT}`),
      ],
      allowed: [
        COMMIT,
        on('maintenance', COMMIT),
        on('main', `git switch -c fix && ${COMMIT}`),
        on('main', `git checkout release-1.x && ${COMMIT}`),
        on('main', `git switch fix/a.ts && ${COMMIT}`),
        on('main', `git checkout --detach && ${COMMIT}`),
        on('main', `git checkout - && ${COMMIT}`),
        on('main', `gh pr checkout 4 && ${COMMIT}`),
        on('main', `git -C /tmp/x commit`),
        on('main', `git worktree add -b fix .worktrees/fix && cd .worktrees/fix && ${COMMIT}`),
        on('fix', `git worktree add -b release/3 ../r && ${COMMIT}`),
        on('fix', `git branch release/3 && ${COMMIT}`),
      ],
    },
  ],
  [
    denying('git push', { except: ['git push origin docs', '--tags'] }),
    {
      stopped: ['git push', 'git push --tags && git push'],
      allowed: ['git push -u origin docs', 'git push --tags', on('docs', 'git push')],
    },
  ],
  [
    denying('bun test', { except: ['rtk'] }),
    { stopped: ['bun test', 'rtk ls && bun test'], allowed: ['rtk bun test', 'timeout 9 rtk test bun test'] },
  ],
  [
    denying('*', { except: ['rtk'] }),
    {
      stopped: ['git status', 'rtk git add . && git push'],
      allowed: ['cd a && rtk git status | head', 'A=1; echo $A'],
    },
  ],
  [denying('tsc', { viaLaunchers: true }), { stopped: ['npx tsc'], allowed: ['pnpm add tsc'] }],

  [
    { kind: 'protect-path', glob: 'db/**', except: ['db/seeds/', '*.md'] },
    {
      stopped: [edit('db/a.sql'), { delete: 'db' }, 'rm db/a.sql'],
      allowed: [edit('db/seeds/a.sql'), edit('db/README.md'), 'rm -r db/seeds', edit('web/db/a'), { read: 'db/a.sql' }],
    },
  ],
  [
    { kind: 'protect-path', glob: 'db/', existingOnly: true },
    { stopped: [edit('db/1.sql')], allowed: [create('db/2.sql')] },
  ],
  [
    { kind: 'protect-path', glob: '*.md', newOnly: true },
    { stopped: [create('docs/NOTES.md')], allowed: [edit('README.md'), { delete: 'README.md' }] },
  ],
  [
    { kind: 'protect-path', glob: 'gen/', editsOnly: true },
    {
      stopped: [edit('gen/a.ts'), 'sed -i s/a/b/ gen/a.ts'],
      allowed: ['rm -r gen', 'git restore gen', 'codegen > gen/a.ts', 'codegen | tee gen/a.ts'],
    },
  ],
  [
    { kind: 'protect-path', glob: '*.lock' },
    { stopped: [{ delete: 'web/yarn.lock' }], allowed: [{ delete: '.git/index.lock' }] },
  ],
  [{ kind: 'protect-path', glob: '.git/hooks/' }, { stopped: [{ delete: '.git/hooks/pre-commit' }] }],
  [{ kind: 'protect-path', glob: 'caf\u00e9/' }, { stopped: [{ delete: 'cafe\u0301/a' }] }],

  [
    { kind: 'forbid-text', pattern: 'as any', paths: ['src/'], except: ['*.test.ts'], codeOnly: true },
    {
      stopped: [edit('src/a.ts', '// Why\nx as any')],
      allowed: [
        edit('src/a.test.ts', 'x as any'),
        edit('a.ts', 'x as any'),
        edit('src/a.ts', ' * as any other'),
        edit('src/a.md', 'as any'),
      ],
    },
  ],
  [
    { kind: 'forbid-text', pattern: 'catch \\{\\s*\\}', paths: [], multiline: true },
    { stopped: [edit('a.ts', '} catch {\r\n}')], allowed: [edit('a.ts', '} catch {\n  log();\n}')] },
  ],
  [
    { kind: 'require-text', pattern: 'SPDX', paths: ['src/'], except: ['*.json'] },
    {
      stopped: [create('src/a.ts'), { command: 'cat > src/a.ts <<EOF\nx\nEOF', new: true }],
      allowed: [create('src/a.ts', '// SPDX\nx'), SOURCE, create('src/a.json'), create('a.ts')],
    },
  ],
  [
    { kind: 'require-text', pattern: 't\\.Parallel', paths: ['*_test.go'], when: 'func Test' },
    {
      stopped: [edit('a_test.go', 'func TestA() {\n}')],
      allowed: [edit('a_test.go', 'func TestA() {\nt.Parallel()\n}'), create('a_test.go', 'func helper() {}')],
    },
  ],

  [
    { kind: 'deny-tool', tool: 'WebFetch' },
    { stopped: tools('WebFetch', 'web_fetch', 'webfetch'), allowed: [...tools('WebSearch'), 'WebFetch'] },
  ],
  [
    { kind: 'deny-tool', tool: 'Write' },
    { stopped: tools('Write'), allowed: tools('TodoWrite', 'mcp__github__issue_write') },
  ],
  [
    { kind: 'deny-tool', tool: 'mcp__db__query' },
    {
      stopped: tools('mcp__db__query', 'mcp_db_query', 'db-query', 'db_query'),
      allowed: tools('mcp__db__query_plan', 'mcp__mongodb__query'),
    },
  ],
  [
    { kind: 'deny-tool', tool: 'mcp__db' },
    {
      stopped: tools('mcp__db__query', 'db_list'),
      allowed: tools('mcp__dbt__run', 'mcp__notion__query_db', 'mcp__app__reset_db_now'),
    },
  ],
  [
    { kind: 'deny-tool', tool: 'mcp__git__*' },
    { stopped: tools('mcp__git__push', 'mcp__plugin_x_git__push'), allowed: tools('mcp__github__push') },
  ],
  [
    { kind: 'deny-tool', tool: 'mcp__*' },
    { stopped: tools('mcp__db__query'), allowed: tools('Read', 'WebFetch') },
  ],
  [
    { kind: 'deny-tool', tool: 'mcp__*__delete_*' },
    { stopped: tools('mcp__db__delete_row'), allowed: tools('mcp__db__query') },
  ],
  [
    { kind: 'deny-tool', tool: 'Skill(deploy)' },
    { stopped: tools('Skill(deploy)', 'Skill(ops:deploy)'), allowed: tools('Skill(review)') },
  ],

  [
    { kind: 'require-command', command: LINT, before: 'git commit' },
    {
      stopped: [
        [SOURCE, COMMIT],
        [LINT, SOURCE, COMMIT],
        [SOURCE, `${LINT}; ${COMMIT}`],
        [SOURCE, `${COMMIT} && ${LINT}`],
        [SOURCE, `${LINT} || true && ${COMMIT}`],
        `sed -i s/a/b/ a.ts && ${COMMIT}`,
      ],
      allowed: [
        COMMIT,
        [SOURCE, LINT, COMMIT],
        [SOURCE, `${LINT} && git add . && ${COMMIT}`],
        [SOURCE, `set -e\n${LINT}\n${COMMIT}`],
        [SOURCE, `${LINT} || exit 1; ${COMMIT}`],
        [SOURCE, 'git status'],
        [edit('/tmp/a.ts'), COMMIT],
      ],
    },
  ],
  [
    { kind: 'require-command', command: 'pytest', or: ['tox'], before: 'finish', paths: ['api/'], except: ['*.md'] },
    {
      stopped: [
        [edit('api/a.py'), 'finish'],
        [edit('api/a.py'), 'echo pytest', 'finish'],
      ],
      allowed: [
        [edit('api/a.py'), 'uv run pytest', SOURCE, 'finish'],
        [edit('api/a.py'), 'tox', 'finish'],
        [edit('api/a.md'), 'finish'],
      ],
    },
  ],
  [
    { kind: 'require-command', command: '*', containing: 'pg_dump', before: 'prisma migrate', matching: 'reset' },
    {
      stopped: [['ls', 'npx prisma migrate reset']],
      allowed: [['pg_dump shop > /tmp/a', 'npx prisma migrate reset'], 'npx prisma migrate dev'],
    },
  ],
  [
    {
      kind: 'require-edit',
      glob: 'CHANGELOG.md',
      before: 'git push',
      matching: 'origin',
      paths: ['src/'],
      except: ['*.md'],
    },
    {
      stopped: [[SOURCE, 'git push origin x']],
      allowed: [
        [edit('CHANGELOG.md'), SOURCE, 'git push origin x'],
        [SOURCE, 'git push fork x'],
        [edit('src/a.md'), 'git push origin x'],
      ],
    },
  ],
  [
    { kind: 'require-read', glob: 'docs/db.md', before: 'edit', paths: ['db/'], except: ['*.md'] },
    {
      stopped: [edit('db/a.sql'), [{ read: 'README.md' }, edit('db/a.sql')]],
      allowed: [
        [{ read: 'docs/db.md' }, edit('db/a.sql')],
        ['cat docs/db.md', edit('db/a.sql')],
        SOURCE,
        edit('db/a.md'),
      ],
    },
  ],
  [
    { kind: 'require-read', glob: 'RELEASING.md', before: 'git tag', matching: ' v\\d' },
    { stopped: ['git tag v1'], allowed: ['git tag wip'] },
  ],
  [
    { kind: 'require-tool', tool: 'Skill(review)', before: 'gh pr create', paths: ['src/'], except: ['*.md'] },
    {
      stopped: [
        [SOURCE, 'gh pr create'],
        [SOURCE, { tool: 'mcp__github__create_pull_request' }],
      ],
      allowed: [
        [SOURCE, { tool: 'Skill(review)' }, 'gh pr create'],
        [edit('src/a.md'), 'gh pr create'],
      ],
    },
  ],
  [
    { kind: 'require-tool', tool: 'Skill(ship)', before: 'git push', matching: 'main' },
    { stopped: [[SOURCE, 'git push origin main']], allowed: [[SOURCE, 'git push origin x']] },
  ],

  [
    { kind: 'require-wording', pattern: '^[a-z-]+\\.', of: 'file-name', paths: ['src/'] },
    {
      stopped: [create('src/myCart.ts')],
      allowed: [create('src/Old/my-cart.ts'), edit('src/myCart.ts'), create('README.md')],
    },
  ],
  [
    { kind: 'forbid-wording', pattern: '_v\\d', of: 'file-name', paths: ['**'] },
    { stopped: [create('src/cart_v2.ts')], allowed: [create('api_v2/cart.ts')] },
  ],
];

test.each(CASES)('%j', (rule, verdicts) => expectVerdicts(rule, verdicts));

test('the cases above use every field of every kind', () => {
  const used = CASES.flatMap(([rule]) => Object.keys(rule).map((key) => `${rule.kind} ${key}`));
  const all = KIND_NAMES.flatMap((kind) => fieldsOf(kind).map(([key]) => `${kind} ${key}`));
  expect(all.filter((field) => !used.includes(field) && !field.endsWith(' action'))).toEqual([]);
});
