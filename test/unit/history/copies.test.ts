import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { byId, homeworkAll, listAll, outline, quotesOf, show, typed } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, codexRollout } from '../../support/transcripts.ts';

const START = Date.now() - 3_600_000;
const [OLD, NEW] = ['No, I told you to use pnpm.', "No, that's the wrong file."];

const original = () =>
  claudeSession({ start: START })
    .user('Install it.')
    .say('Installed with npm.')
    .user(OLD)
    .say('Redone.')
    .user('Now the cart.')
    .say('Changed.');

/** A new file that starts with the parent's records, as Claude Code writes a fork. */
function forkOf(parent, start) {
  const fork = claudeSession({ start });
  for (const record of parent.records) fork.raw({ ...record, sessionId: fork.id });
  return fork;
}

test('the turns that a fork copied count once, and its own correction is kept', async () => {
  const box = sandbox();
  const parent = original();
  const fork = forkOf(parent, START + 60_000)
    .user(NEW)
    .say('Moved.');
  parent.save(box);
  fork.save(box);

  expect(outline((await show(box, fork.id)).events)).toEqual([`human: ${NEW}`, 'assistant: Moved.']);
  expect(quotesOf(await homeworkAll(box), 'correction', 'person').sort()).toEqual([OLD, NEW].sort());
});

test('a fork of a fork leaves out what both of its ancestors had', async () => {
  const box = sandbox();
  const parent = original();
  const child = forkOf(parent, START + 60_000).user('Child.');
  const grandchild = forkOf(child, START + 120_000).user('Grandchild.');
  for (const session of [grandchild, child, parent]) session.save(box);
  expect(byId(await listAll(box), 'humanMessages')).toEqual({ [parent.id]: 3, [child.id]: 1, [grandchild.id]: 1 });
});

test('copies are worked out again when the parent appears, grows or is deleted', async () => {
  const box = sandbox();
  const parent = original();
  const fork = forkOf(parent, START + 60_000).user(NEW);
  const counts = async () => byId(await listAll(box), 'humanMessages');
  fork.save(box);
  expect(await counts()).toEqual({ [fork.id]: 4 });

  const file = parent.save(box);
  expect(await counts()).toEqual({ [parent.id]: 3, [fork.id]: 1 });

  parent.user('One more.').save(box);
  expect(await counts()).toEqual({ [parent.id]: 4, [fork.id]: 1 });

  rmSync(file);
  expect(await counts()).toEqual({ [fork.id]: 4 });
});

test('Codex forks that repeat their parent under later times give one piece of evidence', async () => {
  const box = sandbox();
  const turns = [
    ['Format it.', 'Formatted with spaces.'],
    ['No, use tabs everywhere', 'Redone.'],
  ];
  const save = (id, minutes, meta, more = []) =>
    box.write(
      `.codex/sessions/${id}.jsonl`,
      codexRollout({ id, start: START + minutes * 60_000, meta }, [...turns, ...more]),
    );
  save('parent', 0, {});
  save('fork-a', 5, { forked_from_id: 'parent' }, [['Go on.', 'Going.']]);
  save('fork-b', 9, { forked_from_id: 'parent' }, [['Format it.', 'Formatted.']]);

  expect((await homeworkAll(box)).findings).toMatchObject([{ category: 'correction', count: 1, sessions: ['parent'] }]);
  expect(byId(await listAll(box), 'humanMessages')).toEqual({ parent: 2, 'fork-a': 1, 'fork-b': 1 });
});

test('records that a resume or a compaction writes again in the same file count once', async () => {
  const box = sandbox();
  const session = original();
  const earlier = [...session.records];
  session
    .raw({ type: 'system', subtype: 'compact_boundary', uuid: randomUUID() })
    .user('Summary.', { isCompactSummary: true });
  for (const record of earlier) session.raw(record);
  session.user('Now the cart.').save(box);
  expect(await typed(box, session.id)).toEqual(['Install it.', OLD, 'Now the cart.', 'Now the cart.']);
});

test('a session that is stored twice, at two lengths, is one session', async () => {
  const box = sandbox();
  const session = original();
  box.write(`.claude/projects/before-the-move/${session.id}.jsonl`, session.text());
  session.user(NEW).save(box);
  expect((await listAll(box)).sessions).toMatchObject([{ humanMessages: 4 }]);
  expect(await typed(box, session.id)).toEqual(['Install it.', OLD, 'Now the cart.', NEW]);
});

test('the same words in unrelated sessions are not copies', async () => {
  const box = sandbox();
  original().save(box);
  original().save(box);
  expect(quotesOf(await homeworkAll(box), 'correction', 'person')).toEqual([OLD, OLD]);
});

test('a parent that goes on after its fork did keeps its own history', async () => {
  const box = sandbox();
  const file = box.write('.claude/projects/shop/parent.jsonl', '');
  await pause(50);
  const parent = claudeSession({ id: 'parent', start: Date.now() - 1000 })
    .user('One.')
    .say('Yes.');
  await pause(50);
  const fork = claudeSession({ start: Date.now() });
  for (const record of parent.records) fork.raw({ ...record, sessionId: fork.id });
  fork.user('In the fork.').save(box);
  box.write(
    file,
    parent.user('Back in the parent.', { timestamp: new Date(Date.now() + 60_000).toISOString() }).text(),
  );

  expect(await typed(box, 'parent')).toEqual(['One.', 'Back in the parent.']);
  expect(await typed(box, fork.id)).toEqual(['In the fork.']);
});
