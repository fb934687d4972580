import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadDigests } from '../../../src/cli/digests.ts';
import { bestGuards } from '../../../src/inbox/guide/best.ts';
import { offerGuide } from '../../../src/inbox/guide/guide.ts';
import { stageFor } from '../../../src/inbox/guide/offer.ts';
import { readInbox } from '../../../src/inbox/inbox.ts';
import { inProcess } from '../../support/in-process.ts';
import { BIN, sandbox } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

/** A project with these written rules, for someone who has Claude Code and has just installed reins. */
function newcomer(rules = '- Use pnpm, never npm.\n') {
  const box = inProcess(sandbox());
  symlinkSync(BIN, join(box.bin, 'reins'));
  box.write('.claude/settings.json', '{}');
  box.write(join(box.repo, 'CLAUDE.md'), rules);

  /** Runs `reins` at a terminal and presses these keys. Null if it asks nothing. */
  async function visit(...keys) {
    const seen = [];
    const key = async (prompt, offered) => {
      seen.push(prompt);
      if (keys[0] !== null) expect([...offered], prompt).toContain(keys[0]);
      return keys.shift();
    };
    const terminal = { width: 100, show: (text) => seen.push(text), key };
    const place = { cwd: box.repo, env: box.env, home: box.home };
    const context = { ...place, now: Date.now, terminal, stdin: null, progress() {}, digests: loadDigests };
    const stage = await stageFor(context, await readInbox(context));
    const ending = stage && (await offerGuide(context, terminal, stage));
    expect(keys).toEqual([]);
    return ending && { ...ending, seen: seen.join('\n') };
  }
  const isBlocked = async (command) =>
    (await box.hook('claude PreToolUse', { cwd: box.repo, tool_name: 'Bash', tool_input: { command } })) !== null;
  const changed = () => box.git(['status', '--porcelain']);
  return { ...box, visit, isBlocked, changed };
}

test('with no history, three keys enforce a written rule, and nothing is asked afterwards', async () => {
  const box = newcomer();
  const { seen, text } = await box.visit('y', 'y', 'y');
  expect(seen).toMatch(/1\. CLAUDE\.md:1: Use pnpm, never npm\.\n +Guard: deny the command "npm/);
  expect(text).toMatch(/^Now enforced in Claude Code:\n {2}G-\w+ +deny the command "npm/);
  expect(box.changed()).toContain('.claude/');
  expect(await box.isBlocked('npm install')).toBe(true);
  expect(await box.visit()).toBeNull();
  expect((await box.run([])).stdout).toContain('Guards this week');
});

test('whoever leaves at a question carries on from there, and the repository waits for the last answer', async () => {
  const box = newcomer();
  const before = box.changed();
  await box.visit('l');
  expect((await box.ok([])).proposals).toEqual([]);
  await box.visit('y', null);
  expect(await box.isBlocked('npm install')).toBe(false);
  await box.visit('y', 'y', 'q');
  expect(box.changed()).toBe(before);
  const { seen, text } = await box.visit('y', 'm', 'y');
  expect(seen).not.toContain('Turn on');
  expect(text).toContain('Now enforced in Claude Code');
  expect(box.changed()).toBe(before);
});

test.each([
  ['the guide', ['n']],
  ['the guards', ['y', 'n']],
  ['setup', ['y', 'y', 'n']],
])('whoever says no to %s is not asked again', async (_, keys) => {
  const box = newcomer();
  const before = box.changed();
  expect((await box.visit(...keys)).text).not.toContain('Now enforced');
  expect(await box.visit()).toBeNull();
  expect(box.changed()).toBe(before);
});

test('guards can be chosen one by one, and the end says what a client still needs', async () => {
  const box = newcomer('- Never run `git stash`.\n- Never run `git rebase`.\n');
  box.write('.codex/config.toml', '');
  box.write(join(box.repo, 'GEMINI.md'), 'A teammate uses this.\n');
  claudeSession({ cwd: box.repo }).user('Tidy up.').bash('git rebase main', 'Done.').save(box);
  const { text, next } = await box.visit('y', 'o', 'a', 's', 'y');
  expect([await box.isBlocked('git rebase main'), await box.isBlocked('git stash')]).toEqual([true, false]);
  expect(text).toMatch(/^Now enforced in Claude Code:.*Left for you\n {2}- Codex is not running the guards/s);
  expect(text).not.toContain('Gemini');
  expect(next).toBe('reins review');
});

test.each([
  [9, ['a', 'b', 'c', 'd', 'inferred']],
  [2, ['a', 'b', 'c', 'd']],
])('beside five written rules, a guard from history with %i matches gives %j', (matches, offered) => {
  const guard = (id, count, written) => ({
    id,
    action: 'create',
    rule: { kind: 'deny-command', command: id },
    backtest: { matches: count, wanted: 0 },
    written,
  });
  const written = [...'abcde'].map((id) => guard(id, 2, { id }));
  const best = bestGuards([guard('inferred', matches), guard('weaker', 1), ...written]);
  expect(best.flat().map(({ id }) => id)).toEqual(offered);
});

test('with nothing to enforce it asks nothing, and with no terminal the guide is refused', async () => {
  const box = newcomer('- Keep it simple.\n');
  expect(await box.visit()).toBeNull();
  expect((await box.run([])).stdout).toContain('in AGENTS.md or CLAUDE.md');
  expect(await box.json(['inbox', '--guide'])).toMatchObject({ error: 'confirmation_required', status: 2 });
});
