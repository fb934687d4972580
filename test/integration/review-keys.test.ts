import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { claudeSession } from '../support/transcripts.ts';
import { inTerminal } from './support/terminal.ts';

const review = (box, dialogue) => inTerminal(box, 'reins review', dialogue);

function withQueue() {
  const box = sandbox();
  for (const rule of ['add tests', 'ask first', 'lint code', 'pin versions', 'sign commits'])
    claudeSession({ cwd: box.repo }).user(`Always ${rule}.`).save(box);
  box.json(['dream']);
  return box;
}

const notes = (box) => box.json(['memory', 'list']).notes.map(({ body }) => body);

test('single keys accept, edit, reject and skip, and Ctrl-C keeps what was decided', async () => {
  const box = withQueue();
  const { status, screen } = await review(box, [
    ['[q]uit >', '\x1b[200~a great start\x1b[201~\x1b[Axa'],
    ['[q]uit >', 'e'],
    ['Edit the note', ' Really.\r'],
    ['[q]uit >', 'r'],
    ['Why?', 'too vague\r'],
    ['[q]uit >', 's'],
    ['[q]uit >', '\x03'],
  ]);
  expect({ status, screen }).toEqual({
    status: 0,
    screen: expect.stringContaining('Accepted 2 and rejected 1; 2 still'),
  });
  expect(notes(box)).toEqual(['Always add tests.', 'Always ask first. Really.']);
  expect(box.json(['review', 'list', '--status', 'rejected']).proposals).toMatchObject([
    { decision: { reason: 'too vague' } },
  ]);
});

test('keys typed ahead are each taken in turn', async () => {
  const box = withQueue();
  expect((await review(box, [['[q]uit >', 'asasa']])).status).toBe(0);
  expect(notes(box)).toEqual(['Always add tests.', 'Always lint code.', 'Always sign commits.']);
});
