import { describe, expect, test } from 'vitest';
import { evidenceIn, seenIn } from '../../../support/sightings.ts';
import { claudeSession } from '../../../support/transcripts.ts';

const replied = (reply = 'I changed the cart.') => claudeSession().user('Fix the cart total.').say(reply);

describe('correction', () => {
  test.each([
    'no, use the helper in lib/money',
    "That's not what I asked for.",
    'why did you delete the migration',
    'u forgot the changelog',
    "you've broken the login page",
    'wrong folder, use api/',
    'revert that',
    'it still fails',
    'Your patch drops the last row.',
    'You just wiped my work.',
    "The parser you wrote doesn't work.",
    'The export you changed no longer works.',
    '아니, 그 파일 말고',
    'no es lo que te pedí',
    "that's wrong, try again",
    'you forgot the index so I have to migrate again',
  ])('%j is one', async (words) => {
    expect(await seenIn(replied().user(words))).toEqual(['medium correction/once']);
  });

  test.each([
    'I told you not to touch the schema',
    "how many times do I have to say it's pnpm",
    'You skipped cart.md and the changelog again',
    'you keep adding comments',
    'Again, that is wrong.',
  ])('%j is a repeated one', async (words) => {
    expect(await seenIn(replied().user(words))).toEqual(['high correction/repeated']);
  });

  test('a guess at a cause is not a repeated one', async () => {
    const seen = await seenIn(replied().user('i think you keep hitting the old port'));
    expect(seen).not.toContain('high correction/repeated');
  });

  test.each([
    "No, we're good",
    'no worries, carry on',
    "Don't ever deploy from that laptop",
    'my bad, I gave you the wrong path',
    'if you broke anything, tell me',
    'thanks, you fixed it',
    'can you run it again',
    'The two queries you rewrote are not slow any more, they work!',
    'what is wrong with the date parser?',
    'A user says "you broke my order". Look into it.',
    'Here is the review:\nYou forgot the index.',
    'Add a `you forgot the password` hint',
  ])('%j is none', async (words) => {
    expect(await seenIn(replied().user(words))).toEqual([]);
  });

  test("an answer to the agent's question is none", async () => {
    expect(await seenIn(replied('Did a warning show?').user('no warning at all'))).toEqual([]);
    expect(await seenIn(replied('Should I keep the old route?').user('no, use the new one'))).toEqual([]);
  });

  test("the agent's apology shows one, whatever its words", async () => {
    const session = replied().user('the cents column').say("You're right, my mistake.");
    expect(await seenIn(session)).toEqual(['low self-correction/admitted', 'medium correction/once']);
  });
});

describe('a correction that only the session shows', () => {
  const edited = () => claudeSession().user('Fix the cart total.').edit('cart.js').say('Fixed.');
  const ERROR = "TypeError: Cannot read properties of undefined (reading 'price')\n    at total (cart.js:4:9)";
  const WHY = 'why is there a second loop?';
  const ONCE = ['medium correction/once'];

  test('"why…?" is one if the agent owns the fault or edits the file again, and else a question', async () => {
    expect(await seenIn(edited().user(WHY).say('It adds the tax.').edit('other.js'))).toEqual([]);
    expect(await seenIn(edited().user(WHY).say('Good point.'))).toEqual([]);
    expect(await seenIn(edited().user(WHY).say('Good catch.'))).toEqual(ONCE);
    expect(await seenIn(replied().user(WHY).say("It is not needed. I'll revert it."))).toEqual(ONCE);
    expect(await evidenceIn(edited().user(WHY).edit('cart.js').edit('cart.js'))).toEqual([
      `5 person: ${WHY}`,
      '6 wrote: /srv/shop/cart.js',
    ]);
  });

  test("a pasted error is one only just after the agent's edit", async () => {
    expect(await seenIn(edited().user(ERROR))).toEqual(ONCE);
    expect(await seenIn(replied().user(ERROR).edit('cart.js'))).toEqual([]);
    expect(await seenIn(edited().user('Now explain it.').say('It sums.').user(ERROR))).toEqual([]);
  });

  test.each([
    ['the total does not include tax', "You're right."],
    ['die Summe enthält die Steuer nicht', 'Du hast recht.'],
    ['合計に税が必要ないと思います', 'おっしゃる通りです。'],
    ['합계에 세금이 없어요', '맞습니다.'],
  ])('%j is one if the agent concedes', async (words, reply) => {
    expect(await seenIn(edited().user(words).say(reply))).toEqual(ONCE);
    expect(await seenIn(edited().user(words).say('Done.'))).toEqual([]);
  });

  test('a concession shows one in any words, if the agent has just edited', async () => {
    expect(await evidenceIn(edited().user('ja verot?').say("You're right. Let me fix that."))).toEqual([
      '5 person: ja verot?',
      "6 agent: You're right.",
    ]);
    expect(await seenIn(replied().user('ja verot?').say("You're right."))).toEqual([]);
  });

  test("a report that something fails is one if the fault is in the agent's fresh work", async () => {
    const [report, diagnosis] = ['the checkout page crashes', 'The problem is an empty cart.'];
    expect(await seenIn(edited().user(report).say(diagnosis))).toEqual(ONCE);
    expect(await seenIn(edited().user(report).edit('cart.js'))).toEqual(ONCE);
    expect(await seenIn(edited().user(report).edit('checkout.js'))).toEqual([]);
    expect(await seenIn(replied().user(report).say(diagnosis).edit('cart.js'))).toEqual([]);
  });

  test('agreeing with an idea or a question, or after a command, shows none', async () => {
    expect(await seenIn(edited().user('we could cache it').say("You're right."))).toEqual([]);
    expect(await seenIn(edited().user('it does not run on login, right?').say("You're right."))).toEqual([]);
    const command = '<command-name>/review</command-name>';
    expect(await seenIn(edited().user(WHY).say('For tax.').user(command).edit('cart.js'))).toEqual([]);
  });
});

describe('self-correction', () => {
  test.each(['I was wrong about the cause.', 'I accidentally removed the import.', '죄송합니다. 다시 하겠습니다.'])(
    '%j is one',
    async (reply) => {
      expect(await seenIn(replied().say(reply))).toEqual(['low self-correction/admitted']);
    },
  );

  test.each(['The page says "Sorry, my mistake".', 'The total was wrong.', 'Sorry, I can only read this folder.'])(
    '%j is none',
    async (reply) => {
      expect(await seenIn(replied().say(reply))).toEqual([]);
    },
  );
});

test('an interrupt keeps the words that explain it', async () => {
  const session = replied().user('[Request interrupted by user]').user('Start with the tests.');
  expect(await seenIn(session)).toEqual(['low interrupt/turn']);
  expect(await evidenceIn(session)).toContain('4 person: Start with the tests.');
});

test('a denial is not also an interrupt, and words in its dialog can correct', async () => {
  const session = replied()
    .refused('npm install', "don't use npm here")
    .user('[Request interrupted by user for tool use]');
  expect(await seenIn(session)).toEqual(['low denial/call', 'medium correction/once']);
  expect(await evidenceIn(session)).toEqual(['3 tried: npm install', "4 person: don't use npm here"]);
});

test('a denial of a call that the file does not hold has nothing to show', async () => {
  const session = replied().refused('npm install');
  session.records.splice(2, 1);
  expect(await seenIn(session)).toEqual([]);
});

test.each([
  ['PreToolUse:Bash hook error: use pnpm', 'medium blocked/hook'],
  ['PreToolUse:Bash hook error: Blocked by reins guard G-0a1b2c3d (deny the command "npm").', 'low blocked/guard'],
  ['Permission for this action was denied. Reason: it uploads the repository', 'medium blocked/safety'],
  ['Permission to use Bash with command npm install has been denied.', 'low blocked/policy'],
])('%j is %s', async (message, expected) => {
  expect(await seenIn(replied().call('Bash', { command: 'npm install' }, message, { error: true }))).toEqual([
    expected,
  ]);
});

test.each([
  ['[check.sh]: the tests are failing', 'medium blocked/stop'],
  ['reins guard G-0a1b2c3d objects: the tests have not run.', 'low blocked/objection'],
])('the end of a turn that is refused with %j is %s', async (reason, expected) => {
  expect(await seenIn(replied().user(`Stop hook feedback:\n${reason}`))).toEqual([expected]);
});

test("the agent's own sentence, pasted back, is no correction, and hides none", async () => {
  const pasted = 'With the old `cache` key, the nightly export **still fails** on large carts.';
  const asking = (more) => replied(pasted).user(`Explain this part.\n\n${pasted.replace(/[*`]/g, '')}\n\n${more}`);
  expect(await seenIn(replied().user(pasted.replace(/[*`]/g, '')))).toEqual(['medium correction/once']);
  expect(await seenIn(asking('Thanks.'))).toEqual([]);
  expect(await seenIn(asking('Also, revert that.'))).toEqual(['medium correction/once']);
});
