import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { byId, listAll } from '../../support/history.ts';
import { inProcess } from '../../support/in-process.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

const CART = 'export const totalOf = (cart) => cart.lines.reduce(addLine, 0);';
const TAX = 'export const taxOn = (total, region) => total * RATES[region];';
const SHOP = 'example.com/acme/shop';

function world() {
  const box = sandbox();
  /** Returns what `git commit` prints. */
  function commit(subject, files = {}, repo = box.repo) {
    for (const [path, text] of Object.entries(files)) box.write(join(repo, path), `${text}\n`);
    box.git(['add', '-A'], repo);
    return box.git(['commit', '--allow-empty', '-m', subject], repo);
  }
  const gone = (name) => join(box.root, 'gone', name);
  const at = (id, cwd = gone(id), more = {}) => claudeSession({ id, cwd, ...more }).user('Carry on.');
  /** Another repository, which history knows of by a session of the same name. */
  function another(name, from?) {
    const repo = join(box.root, name);
    box.git(from ? ['clone', '-q', from, repo] : ['init', '-q', repo]);
    at(name, repo).save(box);
    return repo;
  }
  commit('Start the shop', {
    'src/cart.ts': CART,
    'src/tax.ts': TAX,
    'apps/web/src/page.ts': '',
    'package.json': '{}',
  });
  const log = (repo = box.repo) => box.git(['log', '--oneline'], repo);
  const projects = async () => byId(await listAll(box), 'project');
  return { box, commit, gone, at, another, log, projects };
}

const pushed = (session, address) =>
  session.bash('git push -u origin HEAD', `To https://${address}.git\n * [new branch]`);

test('a deleted worktree joins by a commit, a branch, written lines or a remote, and takes its other sessions along', async () => {
  const { box, commit, gone, at, log, projects } = world();
  box.git(['branch', 'sam/round-cart-totals']);
  const sessions = [
    pushed(at('made').bash('git add -A && git commit -m "Round totals"', commit('Round totals')), SHOP),
    at('listed').bash(`cd ${gone('listed')} && git log --oneline -5`, log()),
    at('whole-hash').bash('git log -1', box.git(['log', '-1'])),
    at('branch', gone('branch'), { gitBranch: 'sam/round-cart-totals' }),
    at('lines').edit('src/cart.ts', CART).edit('src/tax.ts', TAX),
    at('remote').bash('git remote -v', 'origin\tgit@example.com:acme/shop.git (fetch)'),
    at('only-talk', gone('made')),
    at('subfolder', gone('made/apps/web')),
    at('left-behind').bash('git log --oneline', log()),
  ];
  mkdirSync(gone('left-behind'), { recursive: true });
  for (const session of sessions) session.save(box);
  const expected = Object.fromEntries(sessions.map(({ id }) => [id, box.repo]));
  expect(await projects()).toEqual(expected);
  expect(await projects()).toEqual(expected);
});

test('nothing joins by a name, a common branch, like files, or a look into the repository from outside', async () => {
  const { box, gone, at, log, projects } = world();
  box.git(['branch', 'fix/login']);
  const other = 'export const somethingElseEntirely = () => anotherProject();';
  const sessions = [
    at('shop'),
    at('branch', gone('branch'), { gitBranch: 'fix/login' }),
    at('framework').edit('src/cart.ts', other).edit('src/tax.ts', other).edit('package.json'),
    at('one-line').edit('src/cart.ts', CART),
    at('visitor').bash(`cd ${box.repo} && git log --oneline`, log()).bash('git -C ../shop log --oneline', log()),
    at('same-digits').bash('git log --oneline', `${log().split(' ')[0]} Unrelated work`),
    at('template')
      .edit('src/cart.ts', CART)
      .edit('src/tax.ts', TAX)
      .bash('git log --oneline', '1111111 One\n2222222 Two\n3333333 Three'),
  ];
  for (const session of sessions) session.save(box);
  expect(await projects()).toEqual(Object.fromEntries(sessions.map(({ id }) => [id, gone(id)])));
});

test('a folder that held two projects in turn gives each its own sessions, and neither those that show nothing', async () => {
  const { box, commit, gone, at, another, log, projects } = world();
  const blog = another('blog');
  commit('Start the blog', {}, blog);
  at('first', gone('tmp')).bash('git log --oneline', log()).save(box);
  at('second', gone('tmp')).bash('git log --oneline', log(blog)).save(box);
  at('silent', gone('tmp')).save(box);
  at('early', gone('work')).bash('git log --oneline', log()).save(box);
  at('stranger', gone('work')).edit('lib/a.rb').edit('lib/b.rb').save(box);
  expect(await projects()).toEqual({
    blog,
    first: box.repo,
    second: blog,
    silent: gone('tmp'),
    early: box.repo,
    stranger: gone('work'),
  });
});

test('a fork keeps its sessions, whether or not it is on this machine, and a renamed repository gets its own', async () => {
  const { box, commit, gone, at, another, log, projects } = world();
  box.git(['remote', 'add', 'origin', `https://${SHOP}`]);
  const fork = another('fork', box.repo);
  box.git(['remote', 'set-url', 'origin', 'https://example.com/kim/shop'], fork);
  at('shared').bash('git log --oneline', log()).save(box);
  at('forked')
    .bash('git commit -m Vary', commit('Vary', {}, fork))
    .bash('git log --oneline', log(fork))
    .save(box);
  const own = commit('Add a basket');
  pushed(at('absent').bash('git log --oneline', log()), 'example.com/lee/shop').save(box);
  at('beside-absent', gone('absent')).bash('git log --oneline', log()).save(box);
  pushed(at('renamed').bash('git commit -m "Add a basket"', own), 'example.com/acme/old-name').save(box);
  expect(await projects()).toEqual({
    fork: 'example.com/kim/shop',
    forked: 'example.com/kim/shop',
    shared: gone('shared'),
    absent: 'example.com/lee/shop',
    'beside-absent': 'example.com/lee/shop',
    renamed: SHOP,
  });
});

test('a session joins once its commit has been fetched', async () => {
  const { box, commit, gone, at, projects } = world();
  const hub = join(box.root, 'hub');
  box.git(['clone', '-q', box.repo, hub]);
  at('late')
    .bash('git commit -m Later', commit('Later', {}, hub))
    .save(box);
  expect(await projects()).toEqual({ late: gone('late') });
  box.git(['fetch', '-q', hub]);
  expect(await projects()).toEqual({ late: box.repo });
});

test('a backtest reads paths from the top of a deleted worktree, wherever in it the session began', async () => {
  const { box, gone, at, log } = world();
  at('inside', gone('tree/apps/web')).bash('git log --oneline', log()).edit('src/page.ts').save(box);
  at('top', gone('web')).bash('git log --oneline', log()).edit('src/cart.ts').save(box);
  const matches = async (path) =>
    (await inProcess(box).ok(['guard', 'propose', '--protect-path', path, '--reason', 'No.', '--dry-run'])).backtest;
  expect(await matches('apps/web/src/page.ts')).toMatchObject({ matches: 1, searched: 2 });
  expect(await matches('/src/**')).toMatchObject({ matches: 1, examples: [{ session: 'top' }] });
});
