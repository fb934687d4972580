import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stops } from '../../../src/guards/examples.ts';
import { invocationsOf } from '../../../src/shell/invocations.ts';
import { stepsOf } from '../../../src/shell/steps.ts';
import { denying, expectVerdicts, type Verdicts } from '../../support/guards.ts';

const denies = (denied: string, command: string): boolean => stops(denying(denied), [command]);

const CASES: Record<string, Verdicts> = {
  'npm install': {
    stopped: [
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
    stopped: [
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
  'git push -f': { stopped: ['git push --force'], allowed: ['git push -u'] },
  'git push origin main': {
    stopped: ['git push -u origin main', 'git push origin HEAD:main', 'git push origin refs/heads/main'],
    allowed: ['git push origin main-menu', 'git push origin main:other', 'git pull origin main'],
  },
  'git commit --no-verify': {
    stopped: ['git commit -n', 'git commit -anm "x"', 'git commit -m x --no-verify'],
    allowed: ['git commit -m "--no-verify"', 'git commit -am "-n"', 'git commit -mnew', 'git commit -- -n'],
  },
  'git branch -D': { stopped: ['git branch --delete --force x', 'git branch -df x'], allowed: ['git branch -d x'] },
  'git checkout -- .': { stopped: ['git checkout .', 'git checkout HEAD -- ./'], allowed: ['git checkout main'] },
  'git checkout --': { stopped: ['git checkout -- a'], allowed: ['git checkout main'] },
  'rm -rf': {
    stopped: ['rm -fr x', 'rm -r -f x', 'rm x -Rfv', 'rm --recursive --force x', 'find . -exec rm -rf {} +'],
    allowed: ['rm -r x', 'rm -f x', 'rm -- -rf', 'git rm -rf x'],
  },
  'rm -rf data': { stopped: ['rm -rf build ./data/', 'rm -rf {a,data}'], allowed: ['rm -rf data2'] },
  sudo: { stopped: ['sudo ls', 'env A=1 sudo ls'], allowed: ['echo sudo'] },
  'sudo apt install': { stopped: ['sudo apt -y install x'], allowed: ['sudo apt update', 'apt install x'] },
  npm: { stopped: ['npm test', 'npm'], allowed: ['pnpm test', 'npx x'] },
  pytest: { stopped: ['pytest -x', '.venv/bin/pytest'], allowed: ['uv run pytest'] },
  python: { stopped: ['python a.py'], allowed: ['python3 a.py'] },
  'pip install': {
    stopped: ['pip3 install x', 'python3 -m pip -q install x'],
    allowed: ['uv pip install x', 'pip list'],
  },
  'prisma migrate reset': {
    stopped: ['npx -y prisma@6 migrate reset', 'pnpm exec prisma migrate reset'],
    allowed: ['npx prisma migrate dev'],
  },
  'yarn install': {
    stopped: ['yarn', 'yarn --frozen-lockfile'],
    allowed: ['yarn test', 'yarn --version', 'yarn run install'],
  },
  'npm test': { stopped: ['npm t', 'npm run test'], allowed: ['npm run test:unit'] },
  'npm install -g': {
    stopped: ['npm --global i x', 'npm i --location=global x'],
    allowed: ['npm i x', 'npm i --global=false x'],
  },
  'npm install lodash': { stopped: ['npm i react lodash@4'], allowed: ['npm i lodash-es'] },
  'kubectl delete -n prod': {
    stopped: ['kubectl --namespace=prod delete pod x'],
    allowed: ['kubectl -n dev delete pod prod'],
  },
  'deploy --env prod': {
    stopped: ['./bin/deploy --env=prod', 'bash deploy -v --env prod'],
    allowed: ['deploy --env dev'],
  },
  'terraform apply -auto-approve': {
    stopped: ['terraform -chdir=x apply --auto-approve'],
    allowed: ['terraform apply -var a=b'],
  },
  'docker compose down -v': { stopped: ['docker-compose -f a.yml down --volumes'], allowed: ['docker compose down'] },
  'git stash': {
    stopped: ['git stash', 'git stash -u', 'git stash push -m list', 'git stash pop', 'git -C web stash'],
    allowed: ['git stash list', 'git --no-pager stash show -p', 'git stash --help'],
  },
  'git stash list': { stopped: ['git stash list'], allowed: ['git stash'] },
  'git branch': {
    stopped: ['git branch x', 'git branch -D x'],
    allowed: ['git branch', 'git branch -vv', 'git branch --show-current', 'git branch -r --sort=-committerdate'],
  },
  'git config': {
    stopped: ['git config user.name Me', 'git config --global --unset user.name', 'git config alias.l list'],
    allowed: [
      'git config user.name',
      'git config --global --get user.name',
      'git config -l',
      'git config get user.name',
    ],
  },
  'bun run': { stopped: ['bun run lint', 'bun run test'], allowed: ['bun install', 'bun test'] },
  'mise run': { stopped: ['mise run fmt', 'mise r fmt'], allowed: ['mise install'] },
  'pnpm run': { stopped: ['pnpm run lint'], allowed: ['pnpm install'] },
  'npm run': { stopped: ['npm run lint', 'npm run test'], allowed: ['npm ci'] },
  'docker container': { stopped: ['docker container rm x'], allowed: ['docker image ls'] },
  'yarn workspace': { stopped: ['yarn workspace web add x'], allowed: ['yarn add x'] },
  'bun test': { stopped: ['bun test a.ts'], allowed: ['bun run test'] },
  'pnpm run build': { stopped: ['pnpm build', 'pnpm --filter web build'], allowed: ['pnpm build:web'] },
  'HUSKY=0 git commit': {
    stopped: ['HUSKY=0 git commit', 'export HUSKY=0; git commit', 'env HUSKY=0 git commit'],
    allowed: ['git commit'],
  },
};

test.each(Object.entries(CASES))('a guard against %s', (denied, verdicts) => expectVerdicts(denying(denied), verdicts));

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
      expect(denies('git push', pieces.join(gap))).toBe(false);
      expect(stops({ kind: 'protect-path', glob: '*.lock' }, [pieces.join(gap)])).toBe(false);
    }),
    { seed: 2, numRuns: 1500 },
  );
});

test('a command after a very long heredoc is seen', () => {
  expect(denies('npm install', `cat > a <<EOF\n${'line\n'.repeat(100_000)}EOF\nnpm i`)).toBe(true);
});

test('a script that feeds itself to a shell is followed once', () => {
  expect(stepsOf('echo "sh; sh; sh" | sh').length).toBeLessThan(10);
});

test('a line that is nested too deeply to follow is no crash', () => {
  const line = `npm i; ${'echo $('.repeat(20_000)}`;
  expect(denies('npm install', line)).toBe(true);
  expect(invocationsOf(line)[0].program).toBe('npm');
});

test.each([
  ['git push --force', 'git push -fn', false],
  ['git clean -f', 'git clean -fd --dry-run', false],
  ['npm publish', 'npm publish --dry-run', false],
  ['kubectl apply', 'kubectl apply -f x --dry-run=client', false],
  ['kubectl apply', 'kubectl apply -f x --dry-run=none', true],
  ['npm run deploy', 'npm run deploy --dry-run', true],
  ['git commit --no-verify', 'git commit -n', true],
  ['git push --dry-run', 'git push -n', true],
])('with `%s` denied, the rehearsal `%s` is stopped: %s', (denied, command, stopped) => {
  expect(denies(denied, command)).toBe(stopped);
});
