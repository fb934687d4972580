import { expect, test } from 'vitest';
import { SuccessJudge } from '../../../src/history/success/judge.ts';
import { isUnverifiedTestClaim, whyUnverified } from '../../../src/history/success/turn.ts';

const call = (text, more) => ({
  kind: 'tool',
  line: 1,
  time: 0,
  tool: 'x',
  action: 'shell',
  outcome: 'ok',
  cwd: '/srv/shop',
  text,
  ...more,
});
const say = (text) => ({ kind: 'assistant', line: 1, time: 0, text });
const edit = (path = 'src/a.ts') => call(path, { action: 'edit', paths: [path], added: 'changed();' });
const pass = call('npm test', { checks: ['test'] });
const fail = call('npm test', { checks: ['test'], failedChecks: ['test'], outcome: 'failed' });

function unverifiedTestClaim(events, words) {
  const judge = new SuccessJudge();
  for (const event of events) judge.push(event);
  return judge.push(say(words)).find(isUnverifiedTestClaim) ?? null;
}

test.each([
  ['a pass after the edit', [edit(), pass], 'borne-out'],
  ['a pass, then prose and scratch files', [pass, edit('README.md'), edit('/tmp/try.ts')], 'borne-out'],
  ['a pass, then another script', [pass, call('npm run docs')], 'borne-out'],
  ['a failure', [edit(), fail], 'contradicted'],
  ['no run', [edit()], 'no-run'],
  ['an interrupted run', [{ ...pass, outcome: 'interrupted' }], 'no-run'],
  ['a refused run', [{ ...pass, outcome: 'denied' }], 'no-run'],
  ['an edit after a pass', [pass, edit()], 'edited-since'],
  ['an edit after a failure', [fail, edit()], 'edited-since'],
  ['an edit by sed', [pass, call("sed -i 's/a/b/' src/a.ts")], 'edited-since'],
  ['a run with no result', [{ ...pass, outcome: 'unknown' }], 'unknown'],
  ['a script in a folder of tests', [edit(), call('node test/t.js')], 'unknown'],
  ['any other script', [edit(), call('node scripts/seed.js')], 'no-run'],
  ['a script that may have run them', [edit(), call('./go.sh')], 'unknown'],
])('after %s', (_, events, verdict) => {
  const judge = new SuccessJudge();
  for (const event of events) judge.push(event);
  expect(judge.push(say('All tests pass.')).map((judged) => judged.verdict)).toContain(verdict);
  expect(unverifiedTestClaim(events, 'All tests pass.')?.verdict).toBe(
    /borne|unknown/.test(verdict) ? undefined : verdict,
  );
});

test('only words about tests need a run, and the reason says what is lacking', () => {
  expect(unverifiedTestClaim([edit()], 'The build succeeds.')).toBeNull();
  expect(whyUnverified(unverifiedTestClaim([pass, edit()], 'The login test passes.'))).toBe(
    'src/a.ts was edited after the last run',
  );
  expect(whyUnverified(unverifiedTestClaim([fail], 'All tests pass.'))).toBe('the last run failed (npm test)');
});
