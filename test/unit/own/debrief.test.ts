import { expect, test } from 'vitest';
import { concept, DAY, event, ownBox } from './support.ts';

const NAMES = ['alpha', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot'];
const namesOf = ({ concepts }) => concepts.map(({ name }) => name);

async function underWay(ledger = Object.fromEntries(NAMES.map((name) => [name, concept(name)]))) {
  const box = ownBox();
  box.seed(ledger);
  return { ...box, debriefId: (await box.own(['start'])).debriefId };
}

test('a whole debrief stamps its events and leaves the repository clean', async () => {
  const box = ownBox();
  const commit = box.commit('Add backoff', { 'retry.ts': 'export const wait = (n) => 2 ** n;\n' });
  const start = await box.own(['start']);
  expect(start).toMatchObject({
    command: 'own start',
    resumed: false,
    newWork: { source: 'merge-base', commits: [commit] },
  });
  await box.own(['add', '--name', 'Retry backoff', '--description', 'The wait doubles']);
  expect(await box.own(['sample'])).toMatchObject({
    concepts: [{ name: 'Retry backoff', description: 'The wait doubles', priorQuestions: [] }],
    covered: 1,
    total: 1,
  });
  const question = '  What is `wait($n)` for "-1"?\n\t재시도 \x1b[31m';
  await box.own(['record', '--concept', 'Retry backoff', '--outcome', 'pass', '--question', question]);
  expect((await box.text(['close'])).stdout).toBe('Debrief closed: covered 1 of 1.\n\nNext: reins\n');

  const timestamp = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
  const events = [{ debriefId: start.debriefId, timestamp, commit, outcome: 'pass', question }];
  expect(box.ledger()).toEqual({ 'retry-backoff': { name: 'Retry backoff', description: 'The wait doubles', events } });
  expect(box.git(['status', '--porcelain', '--ignored'])).toBe('');
});

test('start resumes an unfinished debrief, and begins another only after the close', async () => {
  const { own, record, debriefId } = await underWay();
  await own(['sample']);
  await record('bravo');
  expect(await own(['start'])).toMatchObject({
    debriefId,
    resumed: true,
    asked: ['bravo'],
    next: { command: 'reins own sample' },
  });
  await own(['close']);
  for (const result of [
    await own(['sample']),
    await record('alpha'),
    await own(['changed', '--concept', 'alpha']),
    await own(['close']),
  ])
    expect(result).toMatchObject({ status: 2, error: 'no_debrief', next: { command: 'reins own start' } });
  expect((await own(['start'])).debriefId).not.toBe(debriefId);
});

test('the picks hold through answers, additions and the passing of time', async () => {
  const { own, add, record, clock } = await underWay();
  const picks = namesOf(await own(['sample']));
  expect(picks).toEqual(NAMES.slice(0, 4));
  await record('alpha');
  expect((await add('aardvark')).warnings).toEqual([expect.stringContaining('already has its concepts')]);
  clock.now += 90 * DAY;
  const again = await own(['sample']);
  expect(namesOf(again)).toEqual(picks);
  expect(again).toMatchObject({ covered: 4, total: 7, asked: ['alpha'] });
});

test('sampling an empty ledger does not use up the picks', async () => {
  const { own, add } = await underWay({});
  expect(await own(['sample'])).toMatchObject({ concepts: [], covered: 0, total: 0 });
  await add('alpha');
  expect(namesOf(await own(['sample']))).toEqual(['alpha']);
});

test('a fifth question and a second on one concept are refused, and "changed" takes none', async () => {
  const { own, record, ledger } = await underWay(
    Object.fromEntries(NAMES.map((name, index) => [name, concept(name, event('fail', 20 - index))])),
  );
  for (const name of ['alpha', 'alpha', 'bravo']) await own(['changed', '--concept', name]);
  expect(namesOf(await own(['sample']))).toEqual(NAMES.slice(0, 4));
  expect(await record('alpha')).toMatchObject({ status: 0, covered: 1, total: 6 });
  expect(await record('Alpha', 'fail', 'And after a restart?')).toMatchObject({ status: 2, error: 'already_asked' });
  expect((await record('echo')).warnings).toEqual([expect.stringContaining('counts towards the four')]);
  await record('bravo');
  expect((await record('charlie')).next).toEqual({ command: 'reins own close' });
  expect(await record('delta')).toMatchObject({ status: 2, error: 'too_many_questions' });
  expect(await own(['changed', '--concept', 'delta'])).toMatchObject({ status: 0 });
  expect(ledger().alpha.events.map(({ outcome }) => outcome)).toEqual(['fail', 'changed', 'pass']);
});

test('a rephrase is refused and costs nothing; a new question notes the one that it transforms', async () => {
  const [first, second] = ['What happens when the token expires?', 'Who wins if two tabs renew together?'];
  const { record, ledger } = await underWay({
    token: concept('token', event('pass', 3, { question: second }), event('pass', 9, { question: first })),
  });
  expect(await record('token', 'pass', 'Once a token has expired, what happens?')).toMatchObject({
    status: 1,
    error: 'rephrased_question',
  });
  await record('token', 'pass', 'A user is signed out hourly. Where do you look?');
  expect(ledger().token.events).toMatchObject([{}, {}, { transformedFrom: second }]);
});

test.each([
  [['--concept', 'alpha', '--outcome', 'gone', '--question', 'Why?'], 'ask the person'],
  [['--concept', 'alpha', '--outcome', 'authored', '--question', 'Why?'], 'must be pass or fail'],
  [['--concept', 'alpha', '--outcome', 'pass', '--question', ' '], '--question must not be empty'],
  [['--concept', 'alpha', '--outcome', 'pass', '--question', 'x'.repeat(8001)], 'at most 8000'],
  [['--concept', 'foxtrit', '--outcome', 'pass', '--question', 'Why?'], 'Did you mean foxtrot?'],
])('bad input to record changes nothing (%#)', async (args, message) => {
  const { own, ledger } = await underWay();
  const before = ledger();
  expect(await own(['record', ...args])).toMatchObject({ status: 1, detail: expect.stringContaining(message) });
  expect(ledger()).toEqual(before);
});

test('add reuses a match, names lookalikes, warns of paths, and can be overruled', async () => {
  const { own, add, ledger } = await underWay({});
  expect(await add('Contact import', 'Reads src/import.ts')).toMatchObject({
    added: true,
    warnings: [expect.stringContaining('src/import.ts')],
  });
  expect(await add('Contract import')).toMatchObject({
    added: false,
    concept: { name: 'Contact import', description: 'Reads src/import.ts' },
  });
  const distinct = (name) => own(['add', '--name', name, '--description', 'Another', '--distinct']);
  expect(await distinct('Contract import')).toMatchObject({ added: true });
  expect(await distinct('contract-import')).toMatchObject({ added: false, concept: { name: 'Contract import' } });
  expect(await add('Bulk contact import')).toMatchObject({ added: true, similar: ['Contact import'] });
  expect(Object.keys(ledger())).toEqual(['contact-import', 'contract-import', 'bulk-contact-import']);
});

test('the close has one card, for the most central fail, and says nothing of the others', async () => {
  const { text, record } = await underWay({
    banner: concept('banner'),
    queue: concept('queue'),
    worker: { ...concept('worker'), description: 'Takes jobs from the queue' },
  });
  await record('banner', 'fail');
  await record('queue', 'fail');
  await record('worker');
  expect((await text(['close', '--reveal', 'A job can run twice.'])).stdout).toBe(
    'Worth another look: queue\n  Why queue?\n\n  About queue\n\nOne thing that follows\n  A job can run twice.\n\nDebrief closed: covered 3 of 3.\n\nNext: reins\n',
  );
});

test('a card needs a fail and a reveal a pass; a refused close leaves the debrief open', async () => {
  const { own, record } = await underWay();
  await record('alpha', 'fail');
  await record('bravo', 'fail');
  const errors = [];
  for (const args of [
    ['--reveal', 'x'],
    ['--card', 'charlie'],
    ['--lesson', 'x'],
    ['--merge', 'alpha'],
  ])
    errors.push((await own(['close', ...args])).error);
  expect(errors).toEqual(['nothing_passed', 'nothing_failed', 'usage', 'usage']);
  expect(
    await own(['close', '--card', 'bravo', '--lesson', 'It doubles.', '--merge', 'echo', '--into', 'delta']),
  ).toMatchObject({
    failCard: { concept: 'bravo', question: 'Why bravo?', lesson: 'It doubles.' },
    reveal: null,
    mergeProposal: { concept: 'echo', into: 'delta' },
    next: { command: 'reins own merge --concept echo --into delta' },
  });
});

test('no name, description or question keeps its secret', async () => {
  const token = ['ghp', 'Zq7Lm2Xv9Rt4Kw8Bn3Hc6Jd1Fs5Gp0YaQe7U'].join('_');
  const box = await underWay();
  await box.add(`Key ${token}`, `Calls with ${token}`);
  await box.own(['changed', '--concept', 'bravo', '--description', `Now ${token}`]);
  await box.record('alpha', 'pass', `When does ${token} expire?`);
  expect(box.ledger().alpha.events[0].question).toBe('When does [redacted github-token] expire?');
  expect(JSON.stringify(box.ledger())).not.toMatch(/Zq7Lm2/i);
});
