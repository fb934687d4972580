import { expect, test } from 'vitest';
import { consent } from '../../../src/base/consent.ts';

const DECISION = { yes: false, preview: 'The plan', question: 'Do it?', next: 'reins try --dry-run' };

function terminalAnswering(answer) {
  const seen = [];
  const confirm = async (question) => {
    seen.push(question);
    return answer;
  };
  return { seen, show: (text) => seen.push(text), confirm };
}

test.each([true, false])('the person sees the preview, is asked, and may answer %s', async (answer) => {
  const terminal = terminalAnswering(answer);
  expect(await consent({ terminal }, DECISION)).toBe(answer);
  expect(terminal.seen).toEqual(['The plan', 'Do it?']);
});

test('--yes asks nobody', async () => {
  const terminal = terminalAnswering(false);
  expect(await consent({ terminal }, { ...DECISION, yes: true })).toBe(true);
  expect(terminal.seen).toEqual([]);
});

test('with nobody to ask, it is refused with a way to look', async () => {
  await expect(consent({ terminal: null }, DECISION)).rejects.toMatchObject({ exitCode: 2, next: DECISION.next });
});
