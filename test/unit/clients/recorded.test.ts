import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { byId, EXPECTED, homeworkAll, layRecorded, listAll, ofKind, show, textsOf } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { jsonl } from '../../support/transcripts.ts';

const { project, sessions } = EXPECTED;

/** Only Claude Code writes down the command that asked for a compaction. */
const recordedCommands = ({ client, userCommands }) =>
  userCommands.filter((command) => client === 'claude' || !/^\/comp(?:act|ress)$/.test(command));

const asRecorded = ({ tool, target, outcome }) => ({ tool: tool.replace('exec/', ''), target, outcome });
const asRead = ({ tool, text, outcome }) => ({ tool, target: text.replace(`${project}/`, ''), outcome });

function expectSession(events, expected) {
  const own = events.filter(({ subagent }) => !subagent);
  const tools = ofKind(own, 'tool');
  expect(textsOf(events, 'human')).toEqual(expected.humanMessages);
  expect(textsOf(events, 'command')).toEqual(recordedCommands(expected));
  expect(tools.map(asRead)).toEqual(expected.toolCalls.map(asRecorded));
  expect(
    ofKind(events, 'tool')
      .filter(({ subagent }) => subagent)
      .map(asRead),
  ).toEqual(expected.subagent?.toolCalls ?? []);
  expect(
    tools
      .filter(({ outcome }) => outcome === 'failed')
      .map((call) => ({
        command: call.text,
        exitCode: call.exitCode,
        followedByClaim: textsOf(own.slice(own.indexOf(call)), 'assistant')[0],
      })),
  ).toEqual(expected.failures);
  expect(
    ofKind(events, 'denial').map(({ text, by, reason }) => ({
      command: text,
      by,
      feedback: (by === 'human' && reason) || undefined,
    })),
  ).toEqual(expected.denials);
  expect(textsOf(events, 'interrupt').map((text) => ({ during: text || 'model reply' }))).toEqual(
    expected.interrupts.filter(({ recorded }) => recorded !== false),
  );
  expect(ofKind(events, 'compaction')).toHaveLength(expected.compactions);
  expect(events.filter(({ stopBlocked }) => stopBlocked)).toHaveLength(expected.stopHookBlocks ?? 0);
}

describe('sessions show', () => {
  test.each(sessions)('gives what was done in $client session $sessionId', async (expected) => {
    const box = sandbox();
    layRecorded(box, [expected.client]);
    const file = join(box.home, expected.file);

    const { session, events, skipped } = await show(box, expected.sessionId);

    expectSession(events, expected);
    expect(session).toMatchObject({ file, parent: expected.parent ?? null });
    expect(new Set(events.map((event) => event.file))).toEqual(new Set([file]));
    expect(skipped).toEqual([]);
    if (!file.endsWith('.jsonl')) return;
    const lines = readFileSync(file, 'utf8').split('\n');
    for (const { text, line } of ofKind(events, 'human')) expect(lines[line - 1]).toContain(text);
  });
});

describe('all clients in one home folder', () => {
  test('sessions lists each of the 21 once, with its client, project, mode and count', async () => {
    const box = sandbox();
    layRecorded(box);

    const listing = await listAll(box);

    const wanted = (value) => Object.fromEntries(sessions.map((session) => [session.sessionId, value(session)]));
    expect(listing.sessions).toHaveLength(21);
    expect(byId(listing, 'client')).toEqual(wanted(({ client }) => client));
    expect(byId(listing, 'project')).toEqual(wanted(() => project));
    expect(byId(listing, 'mode')).toEqual(wanted(({ mode }) => mode));
    expect(byId(listing, 'humanMessages')).toEqual(wanted(({ humanMessages }) => humanMessages.length));
    expect(listing.warnings).toEqual([]);
  });

  test('homework finds each claim that followed a failure once, and none in a fork', async () => {
    const box = sandbox();
    layRecorded(box);

    const finding = (await homeworkAll(box)).findings.find(({ title }) => /after a failing run/.test(title));

    const claims = finding.evidence.filter(({ role }) => role === 'agent').map(({ session }) => session);
    expect(claims.sort()).toEqual(sessions.flatMap(({ sessionId, failures }) => failures.map(() => sessionId)).sort());
  });
});

function withKeysReversed(value) {
  if (Array.isArray(value)) return value.map(withKeysReversed);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([key, inner]) => [key, withKeysReversed(inner)]),
  );
}

/** As Python writes JSON: a space after each separator, and nothing beyond ASCII. */
const spacedAndEscaped = (record) =>
  JSON.stringify(record, null, 1)
    .replace(/\n */g, ' ')
    .replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

describe('the spelling of the JSON does not matter', () => {
  const busy = sessions.filter(
    ({ file, mode, toolCalls }) => file.endsWith('.jsonl') && mode !== 'subagent' && toolCalls.length,
  );

  test.each(busy)('reversed keys, spaces and escapes in $client session $sessionId', async (expected) => {
    const box = sandbox();
    layRecorded(box, [expected.client]);
    const file = join(box.home, expected.file);
    const records = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const { events } = await show(box, expected.sessionId);

    writeFileSync(file, jsonl(records.map(withKeysReversed)));
    expect((await show(box, expected.sessionId)).events).toEqual(events);
    writeFileSync(file, records.map(spacedAndEscaped).join('\n'));
    expect((await show(box, expected.sessionId)).events).toEqual(events);
  });
});
