import { test } from 'vitest';
import { denying, expectVerdicts } from '../../support/guards.ts';

const before = (command: string, prefixes: string): string[] =>
  prefixes
    .trim()
    .split(/\s*[,\n]\s*/)
    .map((prefix) => `${prefix} ${command}`);

test.each([
  [
    'a package manager',
    `npx, npx -y, npx --no-install, npx -p vitest@3, npm exec, npm exec --, npm x -w web --, pnpm, pnpm exec, pnpm dlx
    pnpm -r exec, pnpm --filter web, pnpm --filter=web exec, pnpm -F web exec --, pnpm -C web, pnpm -s, pnpm -w, yarn
    yarn run, yarn dlx, yarn workspace web, yarn --cwd web, yarn workspaces foreach -A exec, bun, bun run, bun x
    bunx --bun, bun --cwd web, corepack pnpm`,
  ],
  [
    'a toolchain',
    `uv run, uv run --with x, uv --quiet run, uv run --, poetry run, poetry -C api run, bundle exec, mise exec --
    mise x node@20 --, nvm exec 20, fnm exec --using 20, volta run, asdf exec, direnv exec ., nix develop -c
    conda run -n web, devbox run --`,
  ],
  [
    'a wrapper',
    `dotenv --, dotenv -e .env.test --, npx dotenv-cli -e .env --, cross-env CI=1, op run --env-file=.env --
    doppler run --, rtk, rtk proxy, rtk test, timeout 60 rtk pnpm, xvfb-run -a, c8, strace -f, reins queue --`,
  ],
  [
    'a container or another machine',
    `docker exec web, docker exec -it -u node web npx, docker run --rm -v .:/app -w /app node:22 npx
    docker compose exec web, docker compose -f ci.yml run --rm -T web pnpm, docker-compose exec -e CI=1 web
    docker run --rm -m 2g --cpus 2 node:22, podman exec web, kubectl exec -it pod -c app --, ssh -p 22 host`,
  ],
  [
    'a program that reins has never heard of',
    `with-secrets, ./scripts/in-env.sh, bash scripts/in-env.sh, sandboxer --profile ci, sandboxer run ci --
    pnpm with-env, pnpm with-env npx, npm run with-env --, pnpm --filter web with-env pnpm, retry 3 with-secrets
    with-secrets CI=1`,
  ],
])('a command is found behind %s', (_, prefixes) =>
  expectVerdicts(denying('vitest run'), {
    stopped: before('vitest run src/a.test.ts', prefixes),
    allowed: before('vitest list', prefixes),
  }),
);

test('a command is found by its file, and in a script that a program is handed', () =>
  expectVerdicts(denying('vitest run'), {
    stopped: [
      './node_modules/.bin/vitest run',
      'node node_modules/vitest/vitest.mjs run',
      'node --max-old-space-size=4096 ./node_modules/.bin/vitest run',
      'npx vitest@latest run',
      'npx -c "vitest run"',
      'docker compose exec web sh -c "cd app && vitest run"',
      'ssh host "cd app && npx vitest run"',
      'echo "vitest run" | bash',
      'nix-shell --run "vitest run"',
      'concurrently "tsc -w" "vitest run"',
      'with-secrets bash -c "vitest run"',
      'bash <<EOF\nvitest run\nEOF',
    ],
  }));

test('words that are only spoken of are no command', () =>
  expectVerdicts(denying('vitest run'), {
    allowed: [
      ...before(
        'vitest run',
        `echo, printf %s, grep -r, rg, rg --, git grep, git log --grep, git commit -m, git log --, which, type, man, tldr
        whatis, command -v, pgrep -f, ls, mkdir, say, notify-send, gh search issues, sudo echo, xargs echo, rtk grep
        pnpm add, pnpm add -D, pnpm --filter web add, npm i -D, npm view, npm explain, pnpm why, pnpm rebuild, yarn add
        yarn global add, bun add, brew install, apt-get -y install, poetry add, mise use -g, npm test --, pnpm test --
        docker build -t, docker logs, docker exec web echo, with-secrets echo, with-secrets -- echo, pnpm with-env grep
        sandboxer --profile ci grep -r, sandboxer --grep, pnpm with-env pnpm add`,
      ),
      'docker run vitest run',
      'docker compose exec vitest run',
      'ssh vitest run',
      'claude -p "vitest run"',
      'browser eval "vitest run"',
      'tracker create --title "vitest run fails"',
      'node -e "vitest run"',
      'python3 - <<EOF\nvitest run\nEOF',
      'npm pkg set scripts.test="vitest run"',
      'npx vitest run --help',
    ],
  }));

test("another program's subcommand is not the program of that name", () => {
  expectVerdicts(denying('rm -rf'), {
    stopped: ['dotenv -- rm -rf x'],
    allowed: ['hdfs dfs rm -rf x', 'docker rm -rf x'],
  });
  expectVerdicts(denying('git push'), { stopped: ['with-secrets git push'], allowed: ['jj git push'] });
  expectVerdicts(denying('pip install'), {
    stopped: ['uv run pip install x'],
    allowed: ['uv pip install x', 'rtk uv pip install x', 'with-secrets uv pip install x'],
  });
});

test('a name alone is found behind a launcher only if the rule says so, since the launcher may be what is wanted', () => {
  const launched = before('pytest -x', 'uv run, python -m, mise exec --, dotenv --, docker compose exec api');
  const direct = before('pytest -x', 'time, sudo, env CI=1');
  const named = ['pip install pytest ruff', 'sandboxer --tool pytest -x'];
  expectVerdicts(denying('pytest'), { stopped: direct, allowed: [...launched, ...named] });
  expectVerdicts(denying('pytest', { viaLaunchers: true }), { stopped: [...direct, ...launched], allowed: named });
});
