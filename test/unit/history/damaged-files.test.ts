import { appendFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { byId, listAll, ofKind, show, textsOf, typed } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, codexRollout, copilotEvents, geminiMessages, jsonl } from '../../support/transcripts.ts';

const MIB = 1024 * 1024;
const FILE = '.claude/projects/shop/main.jsonl';
const PROMPTS = ['First.', '둘째 🎉', 'Third.'];

const claudeText = (id, prompts = PROMPTS) =>
  prompts.reduce((session, prompt) => session.user(prompt), claudeSession({ id })).text();
const linesOf = (text) => text.trimEnd().split('\n');
const places = (skipped) => skipped.map(({ reason, count, lines }) => ({ reason, count, lines }));

/** One session of each client that writes JSON Lines, by its file. */
const TRANSCRIPTS = {
  '.claude/projects/shop/claude.jsonl': claudeText('claude'),
  '.codex/sessions/rollout.jsonl': codexRollout(
    { id: 'codex' },
    PROMPTS.map((prompt) => [prompt, 'Yes.']),
  ),
  '.gemini/tmp/shop/chats/session.jsonl': jsonl([
    { sessionId: 'gemini' },
    ...geminiMessages(PROMPTS.map((content) => ({ type: 'user', content }))),
  ]),
  '.copilot/session-state/one/events.jsonl': copilotEvents(
    'copilot',
    PROMPTS.map((content) => ['user.message', { content }]),
  ),
  '.cursor/projects/shop/agent-transcripts/cursor.jsonl': jsonl(
    PROMPTS.map((content) => ({ role: 'user', message: { content } })),
  ),
};
const WHOLE = { claude: 3, codex: 3, gemini: 3, copilot: 3, cursor: 3 };

function layAll(change) {
  const box = sandbox();
  for (const [path, text] of Object.entries(TRANSCRIPTS)) box.write(path, change(text));
  return box;
}

describe("every client's file", () => {
  test.each([
    ['a byte order mark', (text) => `\ufeff${text}`],
    ['CRLF and blank lines', (text) => text.replaceAll('\n', '\r\n\r\n')],
    ['no last line end', (text) => text.trimEnd()],
    ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('is read whole with %s', async (_, change) => {
    const box = layAll(change);
    const listing = await listAll(box);
    expect(byId(listing, 'humanMessages')).toEqual(WHOLE);
    expect(listing.skipped).toEqual([]);
    expect(await typed(box, 'claude')).toEqual(PROMPTS);
  });

  test.each([
    ['a torn line', '{"type":"user","message":{"content":"Hal', 'malformed'],
    ['a null line', 'null', 'malformed'],
    ['a record of an unknown type', '{"type":"hologram"}', 'unknown-record'],
  ])('is read past %s, which is counted with its place', async (_, bad, reason) => {
    const listing = await listAll(layAll((text) => `${text.replace('\n', `\n${bad}\n`)}${bad}`));

    expect(byId(listing, 'humanMessages')).toEqual(WHOLE);
    expect(listing.skipped).toHaveLength(5);
    for (const [path, text] of Object.entries(TRANSCRIPTS)) {
      const own = listing.skipped.filter(({ file }) => file.endsWith(path));
      expect(places(own)).toEqual([{ reason, count: 2, lines: [2, linesOf(text).length + 2] }]);
    }
    expect(listing.warnings).toEqual([expect.stringMatching(/^Skipped 10 .*\.jsonl:2/)]);
  });
});

test('no line that is not a record costs the lines after it', async () => {
  const box = sandbox();
  const [first, ...rest] = linesOf(claudeText('main'));
  const bad = [
    '[1,2]',
    '"text"',
    '42',
    'plain words',
    '{"type":"user","message":"ends in \\',
    '}{',
    '{"a":'.repeat(50_000),
  ];
  box.write(FILE, [first, ...bad, ...rest].join('\n'));

  const { events, skipped } = await show(box, 'main');

  expect(events.map(({ text, line }) => [text, line])).toEqual([
    [PROMPTS[0], 1],
    [PROMPTS[1], 9],
    [PROMPTS[2], 10],
  ]);
  expect(places(skipped)).toEqual([{ reason: 'malformed', count: 7, lines: [2, 3, 4, 5, 6, 7, 8] }]);
});

test('fields of the wrong type cost only their own record', async () => {
  const box = sandbox();
  const session = claudeSession({ id: 'main' }).user('First.');
  for (const message of [null, 7, [], { content: null }, { content: [null, 7, { type: 'text', text: {} }] }])
    session.raw({ type: 'user', message, timestamp: 'soon' }).raw({ type: 'assistant', message, timestamp: 1e300 });
  session.user('Last.').save(box);
  expect((await show(box, 'main')).events.map(({ text }) => text)).toEqual(['First.', 'Last.']);
});

test('files that cannot be read are named, an empty one is not, and the others are read', async () => {
  const box = sandbox();
  const folder = join(box.write(FILE, claudeText('main')), '..');
  // Root may read any file, so these are unreadable by what they are.
  symlinkSync('nowhere', join(folder, 'dangling.jsonl'));
  symlinkSync('loop.jsonl', join(folder, 'loop.jsonl'));
  mkdirSync(join(folder, 'folder.jsonl'));
  box.write('.codex/sessions/broken.jsonl.zst', 'This is not compressed at all.');
  box.write(join(folder, 'prose.jsonl'), 'This is not JSON.\n');
  box.write(join(folder, 'empty.jsonl'), '');

  const listing = await listAll(box);

  const named = (wanted) =>
    listing.skipped
      .filter(({ reason }) => reason === wanted)
      .map(({ file }) => basename(file))
      .sort();
  expect(byId(listing, 'humanMessages')).toEqual({ main: 3 });
  expect(named('unreadable')).toEqual(['broken.jsonl.zst', 'dangling.jsonl', 'folder.jsonl', 'loop.jsonl']);
  expect(named('not-understood')).toEqual(['prose.jsonl']);
  expect((await listAll(box)).skipped).toEqual(expect.arrayContaining(listing.skipped));
});

test('a line of 10 MiB is read, and one over 64 MiB is skipped', async () => {
  const box = sandbox();
  const [first, second, third] = linesOf(claudeText('main'));
  const padded = (line, size) => `{"image":"${'x'.repeat(size)}",${line.slice(1)}\n`;
  const file = box.write(FILE, padded(first, 10 * MIB));
  appendFileSync(file, padded(second, 65 * MIB));
  appendFileSync(file, third);

  const { events, skipped } = await show(box, 'main');

  expect(events).toMatchObject([
    { text: 'First.', line: 1 },
    { text: 'Third.', line: 3 },
  ]);
  expect(places(skipped)).toEqual([{ reason: 'too-long', count: 1, lines: [2] }]);
});

test('a long session keeps every event, in order, and each result with its call', async () => {
  const box = sandbox();
  const session = claudeSession({ id: 'main' });
  const prompts = Array.from({ length: 3000 }, (_, turn) => `Turn ${turn}: ${'한\\"'.repeat(turn % 97)}`.trim());
  for (const [turn, prompt] of prompts.entries()) session.user(prompt).bash('make', 'x'.repeat(turn % 211), turn % 2);
  session.save(box);

  const { events } = await show(box, 'main');

  expect(textsOf(events, 'human')).toEqual(prompts);
  expect(ofKind(events, 'tool').map(({ line, outcome }) => [line, outcome])).toEqual(
    prompts.map((_, turn) => [turn * 3 + 2, turn % 2 ? 'failed' : 'ok']),
  );
});

test('zero bytes, as a power cut leaves them, are counted, and the record after them is read', async () => {
  const box = sandbox();
  const [one, two, three] = claudeSession({ id: 'main' }).user('One.').user('Two.').user('Three.').text().split('\n');
  box.write('.claude/projects/shop/main.jsonl', `${one}\n\0\0\0\n${two.slice(0, 1)}\0\0\0${three}\n`);
  expect(await typed(box, 'main')).toEqual(['One.', 'Three.']);
  expect((await listAll(box)).skipped).toMatchObject([{ reason: 'malformed', lines: [2, 3] }]);
});
