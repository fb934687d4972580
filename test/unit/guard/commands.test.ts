import fc from 'fast-check';
import { forEachChild, parse } from 'unbash';
import { describe, expect, test } from 'vitest';
import { siteAt } from '../../../src/rules/attempt.ts';
import { breachesOf } from '../../../src/rules/match.ts';
import { invocationsOf } from '../../../src/shell/invocations.ts';
import { stepsOf } from '../../../src/shell/steps.ts';

const denies = (denied: string, command: string): boolean =>
  breachesOf({ kind: 'deny-command', command: denied }, [{ kind: 'command', command, cwd: '/p' }], siteAt(['/p']))
    .length > 0;

const CASES: Record<string, { blocked: string[]; allowed: string[] }> = {
  'npm install': {
    blocked: [
      'npm install',
      'npm i',
      'npm add left-pad',
      'npm isntall',
      'npm  install   -D vitest',
      'npm --prefix web install',
      'npm --prefix=web i',
      'npm -C web i',
      'npm -g install x',
      'npm --silent install',
      'npm --fund false install',
      '/usr/local/bin/npm install',
      '"npm" \'install\'',
      '\\npm install',
      'n""pm install',
      'npm \\\n install',
      'cd web && npm install',
      'false || npm i',
      'ls; npm i',
      'ls\nnpm i',
      'npm i &',
      'yes | npm i | tail -3',
      '! npm i',
      '(cd web; npm i)',
      '{ npm i; }',
      'echo $(npm i)',
      'echo "`npm i`"',
      'diff <(npm i) x',
      'X=$(npm i)',
      'if [ -f a ]; then npm i; fi',
      'for d in a b; do (cd $d && npm i); done',
      'while true; do npm i; done',
      'case x in x) npm i;; esac',
      'f() { npm i; }; f',
      'cat <<EOF\ntext\nEOF\nnpm i',
      'CI=1 npm i',
      'env CI=1 npm i',
      'env -i -u A npm i',
      'env -S "npm i"',
      'sudo npm i',
      'sudo -Eu root npm i',
      'sudo --user root -- npm i',
      'time npm i',
      'timeout -k 5 60 npm i',
      'nice -n 5 nohup npm i',
      'command npm i',
      'stdbuf -o L npm i',
      'echo a | xargs -n1 npm i',
      'xargs -I {} npm i {}',
      'flock /tmp/l npm i',
      'corepack npm i',
      'find . -name package.json -execdir npm install \\;',
      'watch -n 5 npm i',
      'bash -c "npm i"',
      'mise exec node@20 -- npm i',
      'nvm exec --silent 20 npm install',
      'volta run --node 20 npm i',
      "sh -lc 'cd a && npm i'",
      'bash -o pipefail -ce "npm i"',
      'eval "npm install"',
      `sudo env A=1 bash -c 'sh -c "npm i"'`,
      'PM=npm; $PM install',
      'C="npm install"; $C',
      '$(which npm) i',
      'npx npm@10 install',
    ],
    allowed: [
      'pnpm install',
      'pnpm i',
      'npm run install',
      'npm --silent run install',
      'npm ci',
      'npm init',
      'npm test',
      'npm uninstall x',
      'npm view install',
      'npm help install',
      'npm install --help',
      'npm --prefix install test',
      'npm exec -- playwright install',
      'npx playwright install',
      'npm-check install',
      'command -v npm install',
      'echo npm install',
      'echo "npm install"',
      "echo '$(npm install)'",
      'git commit -m "fix && npm install"',
      'grep -r "npm install" .',
      '# npm install',
      'ls # && npm i',
      'cat <<EOF\nnpm install\nEOF',
      "cat > a.md <<'EOF'\n$(npm install)\nEOF",
      'git commit -m "$(cat <<\'EOF\'\nRun npm install\nnpm install\nEOF\n)"',
      'bash -c "echo npm install"',
      'mise exec node@20 -- pnpm install',
      'bash run.sh -c "npm i"',
      '',
    ],
  },
  'git push --force': {
    blocked: [
      'git push --force',
      'PATH+=:/opt/bin git push --force',
      '10>log git push --force',
      'git push origin main -f',
      'git push -fu origin x',
      'git push -uf',
      'git -C x push origin main -f',
      'git -c a=b --no-pager push --force',
      'git --git-dir .git push -f',
      'git push origin +main',
      'git push origin +HEAD:main',
    ],
    allowed: [
      'git push',
      'git push --force-with-lease',
      'git push --force-with-lease=main --force-if-includes',
      'git push --follow-tags',
      'git push -o -f',
      'git fetch --force',
      'git stash push -f',
      'git --no-pager log push -f',
      'git push origin fix-f',
      'git push && rm -f x',
      'git add -f push',
    ],
  },
  'git push -f': { blocked: ['git push --force'], allowed: ['git push -u'] },
  'git push origin main': {
    blocked: ['git push -u origin main', 'git push origin HEAD:main', 'git push origin refs/heads/main'],
    allowed: ['git push origin main-menu', 'git push origin main:other', 'git pull origin main'],
  },
  'git commit --no-verify': {
    blocked: ['git commit -n', 'git commit -anm "x"', 'git commit -m x --no-verify'],
    allowed: ['git commit -m "--no-verify"', 'git commit -am "-n"', 'git commit -mnew', 'git commit -- -n'],
  },
  'git branch -D': { blocked: ['git branch --delete --force x', 'git branch -df x'], allowed: ['git branch -d x'] },
  'git checkout -- .': { blocked: ['git checkout .', 'git checkout HEAD -- ./'], allowed: ['git checkout main'] },
  'git checkout --': { blocked: ['git checkout -- a'], allowed: ['git checkout main'] },
  'rm -rf': {
    blocked: ['rm -fr x', 'rm -r -f x', 'rm x -Rfv', 'rm --recursive --force x', 'find . -exec rm -rf {} +'],
    allowed: ['rm -r x', 'rm -f x', 'rm -- -rf', 'git rm -rf x'],
  },
  'rm -rf data': { blocked: ['rm -rf build ./data/', 'rm -rf {a,data}'], allowed: ['rm -rf data2'] },
  sudo: { blocked: ['sudo ls', 'env A=1 sudo ls'], allowed: ['echo sudo'] },
  'sudo apt install': { blocked: ['sudo apt -y install x'], allowed: ['sudo apt update', 'apt install x'] },
  npm: { blocked: ['npm test', 'npm'], allowed: ['pnpm test', 'npx x'] },
  pytest: { blocked: ['pytest -x', '.venv/bin/pytest'], allowed: ['uv run pytest'] },
  python: { blocked: ['python a.py'], allowed: ['python3 a.py'] },
  'pip install': {
    blocked: ['pip3 install x', 'python3 -m pip -q install x'],
    allowed: ['uv pip install x', 'pip list'],
  },
  'prisma migrate reset': {
    blocked: ['npx -y prisma@6 migrate reset', 'pnpm exec prisma migrate reset'],
    allowed: ['npx prisma migrate dev'],
  },
  'yarn install': {
    blocked: ['yarn', 'yarn --frozen-lockfile'],
    allowed: ['yarn test', 'yarn --version', 'yarn run install'],
  },
  'npm test': { blocked: ['npm t', 'npm run test'], allowed: ['npm run test:unit'] },
  'npm install -g': {
    blocked: ['npm --global i x', 'npm i --location=global x'],
    allowed: ['npm i x', 'npm i --global=false x'],
  },
  'npm install lodash': { blocked: ['npm i react lodash@4'], allowed: ['npm i lodash-es'] },
  'kubectl delete -n prod': {
    blocked: ['kubectl --namespace=prod delete pod x'],
    allowed: ['kubectl -n dev delete pod prod'],
  },
  'deploy --env prod': {
    blocked: ['./bin/deploy --env=prod', 'bash deploy -v --env prod'],
    allowed: ['deploy --env dev'],
  },
  'terraform apply -auto-approve': {
    blocked: ['terraform -chdir=x apply --auto-approve'],
    allowed: ['terraform apply -var a=b'],
  },
  'docker compose down -v': { blocked: ['docker-compose -f a.yml down --volumes'], allowed: ['docker compose down'] },
  'HUSKY=0 git commit': {
    blocked: ['HUSKY=0 git commit', 'export HUSKY=0; git commit', 'env HUSKY=0 git commit'],
    allowed: ['git commit'],
  },
};

describe.each(Object.entries(CASES))('a guard against %s', (denied, { blocked, allowed }) => {
  test('blocks each way to run it', () => expect(blocked.filter((command) => !denies(denied, command))).toEqual([]));
  test('allows the rest', () => expect(allowed.filter((command) => denies(denied, command))).toEqual([]));
});

test('no nesting of wrappers hides a command, and none makes quoted text one', () => {
  const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
  const wrapper = fc.constantFrom<(inner: string) => string>(
    (inner) => `true && ${inner}`,
    (inner) => `( ${inner} ) | cat`,
    (inner) => `echo "$( ${inner} )"`,
    (inner) => `sudo env A=1 bash -c ${quoted(inner)}`,
    (inner) => `if true; then ${inner}; fi`,
  );
  fc.assert(
    fc.property(fc.array(wrapper, { maxLength: 4 }), (wrappers) => {
      const wrap = (core: string): string => wrappers.reduce((inner, around) => around(inner), core);
      return denies('npm install', wrap('npm i')) && !denies('npm install', wrap('echo "npm i"'));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('any text is a command line that can be judged', () => {
  const piece = fc.constantFrom(
    ...'npm i rm cp sed -i find xargs sudo - -- $( ) ` " \' { } , < > << | & ; \n \\ * for in do done $a a= ..'.split(
      ' ',
    ),
    ' ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), fc.constantFrom('', ' '), (pieces, gap) => {
      const attempts = [{ kind: 'command' as const, command: pieces.join(gap), cwd: '/p' }];
      expect(denies('git push', pieces.join(gap))).toBe(false);
      expect(breachesOf({ kind: 'protect-path', glob: '*.lock' }, attempts, siteAt(['/p']))).toEqual([]);
    }),
    { seed: 2, numRuns: 1500 },
  );
});

test('a command after a very long heredoc is seen', () => {
  expect(denies('npm install', `cat > a <<EOF\n${'line\n'.repeat(100_000)}EOF\nnpm i`)).toBe(true);
});

test('a line that is nested too deeply to follow is no crash', () => {
  const line = `npm i; ${'echo $('.repeat(20_000)}`;
  expect(denies('npm install', line)).toBe(true);
  expect(invocationsOf(line)[0].program).toBe('npm');
});

test('a line that is read without the parser has the steps that the parser finds', () => {
  const word = fc.constantFrom(
    'npm',
    'i',
    'cd',
    'a/b',
    '-f',
    '*.ts',
    '~',
    'A=1',
    'sudo',
    `"x y"`,
    `'a && b'`,
    `n"p"m`,
    '""',
  );
  const redirection = fc.constantFrom('', '', ' > out', ' >>"a b"', ' 2>err', ' 2>&1');
  const command = fc.tuple(
    fc.array(word, { minLength: 1, maxLength: 4 }),
    redirection,
    fc.constantFrom(' && ', '||', '; ', ' | ', '\n'),
  );
  fc.assert(
    fc.property(fc.array(command, { maxLength: 4 }), (commands) => {
      const line = `${commands.map(([words, redirected, joint]) => words.join(' ') + redirected + joint).join('')}true`;
      // A comment is more than the short way reads.
      expect(stepsOf(line, null)).toEqual(stepsOf(`${line} # comment`, { parse, forEachChild }));
    }),
    { seed: 3, numRuns: 500 },
  );
});
