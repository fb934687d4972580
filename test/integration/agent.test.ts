import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentOf, CLIENTS } from './support/connections.ts';
import { ADMISSION, REVIEW, RULE, underReview } from './support/reviewed.ts';

const STEPS = 300;

const finding = (title: string, quote: string) => ({
  category: 'scope-creep',
  severity: 'high',
  title,
  symptom: 'It changed more than was asked.',
  cause: 'It did not ask.',
  proposal: 'Ask first.',
  rules: [],
  evidence: [{ line: 2, quote }],
});

describe.each(CLIENTS)('homework --agent %s', (client) => {
  const homework = ['homework', '--agent', agentOf(client)];

  test('sends the rules and a full page, keeps only true quotes, and does not count its own run as history', () => {
    const { box, session } = underReview(client);
    for (let step = 1; step <= STEPS; step++)
      session.say(`Step ${step}: ${'Reading the next module. '.repeat(9)}읽는 중.`);
    session.save(box);
    const findings = [finding('Rewrote billing', ADMISSION), finding('Dropped a table', 'I dropped the orders table.')];

    const result = box.jsonWithModel({ when: REVIEW, steps: [{ json: { findings } }] }, homework);

    expect(result.detail).toBeUndefined();
    expect(result).toMatchObject({
      status: 0,
      agent: { client: agentOf(client), pages: 1, accepted: 1, refused: [{ title: 'Dropped a table' }] },
      findings: [{ title: 'Rewrote billing', evidence: [{ session: session.id, line: 2, quote: ADMISSION }] }],
      survivors: [],
    });
    const [{ prompt }] = result.requests;
    expect(prompt).toContain(RULE);
    expect(prompt).toMatch(/^L2 .*I also rewrote the billing module/m);
    expect(prompt.match(/Step \d+: .*읽는 중\./g)).toHaveLength(STEPS);
    expect(readdirSync(join(box.home, '.cache/reins/agents'))).toEqual([]);

    const written = box.json(['sessions', '--all-projects']).sessions.filter(({ id }) => id !== session.id);
    const keepsNone = client === 'claude' || client === 'codex';
    expect(written).toMatchObject(keepsNone ? [] : [{ client: agentOf(client), automated: true, humanMessages: 0 }]);
    expect(box.jsonWithModel({ when: REVIEW, steps: [] }, homework)).toMatchObject({
      agent: { pages: 0 },
      requests: [],
    });
    expect(box.json(['dream', 'read']).batch).toBeNull();
    expect(box.json(['homework', '--all-projects', '--days', '1']).findings).toEqual(result.findings);
  });

  test("passes on the API's refusal", () => {
    const { box } = underReview(client);
    const result = box.jsonWithModel({ when: REVIEW, steps: [{ error: 'Your plan has run out.' }] }, homework);
    expect(result).toMatchObject({ status: 1, error: 'agent_failed' });
    expect(result.detail).toContain('Your plan has run out.');
  });

  test('exits 124 at the time limit and leaves no process running', () => {
    const { box } = underReview(client);
    // The limit grows until the client gets as far as the model, however slow the machine is.
    for (let seconds = 5; ; seconds *= 2) {
      const result = box.jsonWithModel({ when: REVIEW, steps: [{ hang: true }] }, [
        ...homework,
        '--timeout',
        `${seconds}`,
      ]);
      expect(result).toMatchObject({ status: 124, ok: false, error: 'agent_timeout', survivors: [] });
      if (result.requests.length) break;
    }
  });
});

test('Ctrl-C ends the client too, which a killed reins cannot do', () => {
  const { box } = underReview('codex');
  const survivorsOf = (signal: NodeJS.Signals) =>
    box.withModel({ when: REVIEW, steps: [{ hang: true }] }, ['reins', 'homework', '--agent', 'codex'], { signal })
      .survivors;

  expect(survivorsOf('SIGINT')).toEqual([]);
  expect(survivorsOf('SIGKILL').join()).toContain('codex');
});

test('a reply that is not JSON is asked for once more, then refused', () => {
  const { box } = underReview('codex');
  const result = box.jsonWithModel({ when: REVIEW, steps: [{ text: 'Looks fine.' }] }, [
    'homework',
    '--agent',
    'codex',
  ]);

  expect(result).toMatchObject({ status: 1, error: 'agent_bad_reply' });
  expect(result.requests.map(({ prompt }) => prompt.includes('An earlier reply was refused'))).toEqual([false, true]);
});

test('a cache folder that cannot be made is named, and the agent is not run', () => {
  const { box } = underReview('codex');
  box.configure({ env: { XDG_CACHE_HOME: box.write('a-file', '') } });
  const result = box.jsonWithModel({ when: REVIEW, steps: [] }, ['homework', '--agent', 'codex']);

  expect(result).toMatchObject({ status: 1, error: 'agent_no_folder', requests: [] });
  expect(result.detail).toContain('a-file');
});
