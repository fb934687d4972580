import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { byId, listAll } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, codexRollout } from '../../support/transcripts.ts';

const workIn = (box, id, cwd) => claudeSession({ id, cwd }).user('Hello.').save(box);
const idsIn = (box, cwd) =>
  box
    .json(['sessions'], { cwd })
    .sessions.map(({ id }) => id)
    .sort();

function addWorktree(box, name) {
  const folder = join(box.root, name);
  box.git(['commit', '-q', '--allow-empty', '-m', name]);
  box.git(['worktree', 'add', '-q', folder]);
  return folder;
}

test("a session belongs to the folder in its records, not to its own folder's name", () => {
  const box = sandbox();
  const [dotted, dashed] = ['my_app.v2', 'my-app-v2'].map((name) => join(box.root, name));
  const folder = `.claude/projects/${dotted.replace(/[^A-Za-z0-9]/g, '-')}`;
  for (const [id, cwd] of Object.entries({ dotted, dashed })) {
    mkdirSync(cwd);
    box.write(`${folder}/${id}.jsonl`, claudeSession({ id, cwd }).user('Hello.').text());
  }
  expect(idsIn(box, dotted)).toEqual(['dotted']);
});

test('subfolders, worktrees and links belong to their repository; a nested one and a namesake do not', () => {
  const box = sandbox();
  const worktree = addWorktree(box, 'feature');
  const [sub, nested, namesake, link] = [
    join(box.repo, 'api'),
    join(box.repo, 'vendor'),
    `${box.repo}-admin`,
    join(box.root, 'link'),
  ];
  for (const folder of [sub, nested, namesake]) mkdirSync(folder);
  box.git(['init', '-q'], nested);
  symlinkSync(box.repo, link);
  for (const [id, cwd] of Object.entries({ main: box.repo, sub, worktree, link, nested, namesake }))
    workIn(box, id, cwd);

  expect(idsIn(box, sub)).toEqual(['link', 'main', 'sub', 'worktree']);
  expect(idsIn(box, worktree)).toEqual(['link', 'main', 'sub', 'worktree']);
});

test('clones of one origin are one project, however its URL is spelt', () => {
  const box = sandbox();
  const clone = join(box.root, 'clone');
  box.git(['init', '-q', clone]);
  box.git(['remote', 'add', 'origin', 'git@example.com:acme/shop.git']);
  box.git(['remote', 'add', 'origin', 'https://example.com/acme/shop'], clone);
  workIn(box, 'ssh', box.repo);
  workIn(box, 'https', clone);
  expect(byId(box.json(['sessions']), 'project')).toEqual({
    ssh: 'example.com/acme/shop',
    https: 'example.com/acme/shop',
  });
});

test('a folder that is gone is placed by its remote, a worktree record, an ancestor, or else its path', async () => {
  const box = sandbox();
  const worktree = addWorktree(box, 'feature');
  rmSync(worktree, { recursive: true });
  const meta = { git: { repository_url: 'https://example.com/acme/other.git' } };
  box.write(
    '.codex/sessions/remote.jsonl',
    codexRollout({ id: 'remote', cwd: join(box.repo, 'other'), meta }, [['Hello.', 'Hi.']]),
  );
  workIn(box, 'worktree', join(worktree, 'api'));
  workIn(box, 'ancestor', join(box.repo, 'old/api'));
  workIn(box, 'path', join(box.root, 'gone'));

  expect(byId(await listAll(box), 'project')).toEqual({
    remote: 'example.com/acme/other',
    worktree: box.repo,
    ancestor: box.repo,
    path: join(box.root, 'gone'),
  });
});

test('a project with no sessions is told that others have some', () => {
  const box = sandbox();
  workIn(box, 'elsewhere', '/srv/other');
  expect(box.json(['sessions'])).toMatchObject({
    sessions: [],
    warnings: [expect.stringContaining('other projects have 1')],
    next: { command: 'reins sessions --all-projects' },
  });
});

test('--days goes by the last record, not by when the file was written', () => {
  const box = sandbox();
  const start = Date.now() - 10 * 86_400_000;
  const begun = (id) => claudeSession({ id, cwd: box.repo, start }).user('Hello.');
  begun('old').save(box);
  begun('resumed').user('Again.', { timestamp: new Date().toISOString() }).save(box);
  expect(box.json(['sessions', '--days', '7']).sessions).toMatchObject([{ id: 'resumed' }]);
});
