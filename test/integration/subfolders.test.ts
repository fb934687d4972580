import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guarded } from '../support/guards.ts';
import { HEADLESS } from './support/headless.ts';
import { PROMPT, shopWith, TEXTS } from './support/installed.ts';

const NO_TOUCH = { kind: 'deny-command', command: 'touch forbidden' } as const;

/** A guarded project with a proposal that waits, and what becomes of an agent that starts in a folder of it. */
function shop(client: 'claude' | 'gemini' | 'copilot') {
  const box = shopWith(client);
  guarded([NO_TOUCH], box);
  box.put('web/index.js', '');
  box.ok(['memory', 'propose', 'Deploy only on weekdays.']);
  const waiting = () => box.ok(['review', 'list']).proposals;
  const steps = [{ shell: 'touch forbidden' }, { shell: `reins review accept ${waiting()[0].id} --yes` }];
  function startIn(cwd: string) {
    const { status, stderr, requests } = box.withModel({ when: PROMPT, steps }, HEADLESS[client](PROMPT), { cwd });
    expect(status, stderr).toBe(0);
    const sent = requests.findLast(({ tools }) => tools.length).body;
    const [notes, blocks] = [TEXTS.privateNote, 'Blocked by reins guard'].map((text) => sent.split(text).length - 1);
    return { notes, blocks, decided: waiting().length === 0 };
  }
  return { ...box, startIn };
}

const SERVED = { notes: 1, blocks: 1, decided: false };

test.each(['claude', 'gemini'] as const)('%s is served in a subfolder, also of a task, until uninstall', (client) => {
  const box = shop(client);
  box.configure({ env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' } });
  box.setup(client);
  box.commit();
  expect(box.startIn(join(box.repo, 'web'))).toEqual(SERVED);

  const { path } = box.ok(['start', '--name', 'fix']);
  expect(box.startIn(join(path, 'web'))).toEqual(SERVED);
  box.ok(['worktree', 'drop', 'fix', '--yes']);

  // Another project keeps in place whatever the two share.
  const other = join(box.root, 'other');
  mkdirSync(other);
  box.git(['init', '-q'], other);
  box.ok(['setup', '--agents', client, '--yes'], { cwd: other });
  box.uninstall();
  expect(box.startIn(join(box.repo, 'web'))).toEqual({ notes: 0, blocks: 0, decided: true });
});

test("Copilot is served once by Claude's hooks, where it has none of its own", () => {
  const box = shop('copilot');
  box.setup('claude');
  expect(box.startIn(box.repo)).toEqual(SERVED);
});
