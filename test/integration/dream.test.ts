import { describe, expect, test } from 'vitest';
import { claudeSession } from '../support/transcripts.ts';
import { clientBox } from './support/client-box.ts';
import { ONE_OF_EACH } from './support/connections.ts';

/** Opens the prompt of `dream --agent`. */
const READ = "Read one page of a person's messages";
const WORDS = 'three paragraphs for a typo? two lines would have done';
const GUARD = { kind: 'protect-path', glob: 'REPORT.md' };

function withComplaint(client) {
  const box = clientBox(client);
  const session = claudeSession({ cwd: box.repo }).user('Fix the typo.').say('A long report.').user(WORDS);
  session.save(box);
  const claim = (text, quote, guard = '') => ({ text, guard, evidence: [{ session: session.id, line: 3, quote }] });
  return { box, session, claim };
}

describe.each(ONE_OF_EACH)('dream --agent %s', (client) => {
  test('stages the claims whose quotes are true, reads nothing twice, and learns nothing from its own run', () => {
    const { box, session, claim } = withComplaint(client);
    const claims = [
      claim('Keep reports short.', 'two lines would have done', JSON.stringify(GUARD)),
      claim('Use tabs.', 'always use tabs', '{"kind": "unheard-of"}'),
    ];
    const dream = () =>
      box.jsonWithModel({ when: READ, steps: [{ json: { claims } }] }, ['dream', '--all-projects', '--agent', client]);

    const first = dream();
    expect(first.detail).toBeUndefined();
    expect(first).toMatchObject({
      agent: { client, pages: 1, messages: 2, verified: 1, refused: [{ text: 'Use tabs.' }], unread: 0 },
      proposals: [{ body: 'Keep reports short.', prevalence: { k: 1, n: 1 }, evidence: [{ session: session.id }] }],
      guards: [{ rule: GUARD }],
      survivors: [],
    });
    expect(first.requests[0].prompt).toContain(`L3 person: ${WORDS}`);
    expect(dream()).toMatchObject({ read: { sessions: 1 }, staged: 0, agent: { pages: 0 }, requests: [] });
  });
});

test('when the agent fails, what code found is staged and the messages stay unread', () => {
  const { box, session } = withComplaint('codex');
  session.user('Never push to main.').save(box);
  const script = { when: READ, steps: [{ error: 'Your plan has run out.' }] };
  expect(box.jsonWithModel(script, ['dream', '--agent', 'codex'])).toMatchObject({ status: 1, error: 'agent_failed' });
  expect(box.json(['review', 'list']).proposals).toMatchObject([{ body: 'Never push to main.' }]);
  expect(box.json(['dream', 'read']).messages).toBe(3);
});
