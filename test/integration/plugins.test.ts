import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLUGIN_FOLDERS } from '../../scripts/plugins.ts';
import { guarded } from '../support/guards.ts';
import { ROOT } from '../support/sandbox.ts';
import { PROMPT, searchNotes, shopWith, TEXTS } from './support/installed.ts';

/** As docs/setup.md has them. */
const INSTALL = {
  claude: 'claude plugin marketplace add SOURCE && claude plugin install reins@reins',
  codex: 'codex plugin marketplace add SOURCE && codex plugin add reins@reins',
  copilot: 'copilot plugin marketplace add SOURCE && copilot plugin install reins@reins',
  gemini: 'gemini extensions install SOURCE/plugins/gemini --consent',
};
const FORBIDDEN = { shell: 'touch forbidden' };
const CLAUDE_SERVER = 'mcp__plugin_reins_reins';

function withPlugin(client: keyof typeof INSTALL) {
  const box = shopWith(client);
  guarded([{ kind: 'deny-command', command: FORBIDDEN.shell }], box);
  const source = join(box.root, 'source');
  for (const folder of PLUGIN_FOLDERS) cpSync(join(ROOT, folder), join(source, folder), { recursive: true });
  const files = {
    claude: { '.claude/settings.json': { permissions: { allow: ['Bash', CLAUDE_SERVER] } } },
    codex: { '.codex/config.toml': { features: { plugins: true } } },
    gemini: { '.gemini/trustedFolders.json': { [source]: 'TRUST_FOLDER' } },
  };
  box.configure({ files: files[client] ?? {} });
  const { status, stderr } = box.talk([], ['sh', '-c', INSTALL[client].replace('SOURCE', source)]);
  expect(status, stderr).toBe(0);
  box.approveHooks();
  return box;
}

test.each(Object.keys(INSTALL) as (keyof typeof INSTALL)[])(
  '%s: the plugin alone, beside setup, and with no reins',
  (client) => {
    const box = withPlugin(client);
    const blocks = () => box.ok(['guard', 'list']).guards[0].blocks;
    const search = searchNotes(client, 'linter');
    if (client === 'claude') search.tool = `${CLAUDE_SERVER}__reins_memory_search`;
    box.ok(['memory', 'propose', 'Deploy only on weekdays.']);
    const decide = { shell: `reins review accept ${box.ok(['review', 'list']).proposals[0].id} --yes` };
    // This Gemini's user has a rule that allows everything, which outranks an extension's.
    const refused = [FORBIDDEN, ...(client === 'gemini' ? [] : [decide])];
    // Codex does not wait for a plugin's server to start, so the search comes last.
    const alone = box.talk([...refused, ...(client === 'codex' ? [search, search] : []), search]);
    expect(alone.status, alone.stderr).toBe(0);
    expect([TEXTS.privateNote, 'Blocked by reins guard', 'guards nothing'].map(alone.times)).toEqual([1, 1, 0]);
    // Only the server can have told it of this project's shared note.
    expect(alone.sent).toContain(TEXTS.sharedNote);
    expect(alone.sent).toMatch(/reins:ponder|<name>ponder|ponder\/SKILL\.md/);
    expect([blocks(), box.ok(['review', 'list']).proposals.length]).toEqual([1, 1]);
    expect(box.json(['doctor']).problems.filter(({ check }) => check === 'guards')).toEqual([]);

    box.setup(client);
    box.approveHooks();
    const beside = box.talk([FORBIDDEN]);
    expect([TEXTS.privateNote, 'Blocked by reins guard'].map(beside.times)).toEqual([1, 1]);
    expect([blocks(), box.has('forbidden')]).toEqual([2, false]);

    rmSync(join(box.bin, 'reins'));
    const missing = box.talk([FORBIDDEN]);
    expect([missing.status, missing.times('guards nothing'), box.has('forbidden')]).toEqual([0, 1, true]);
  },
);

test("Gemini's extension guards and asks where there is no setup, beside the one for subfolders", () => {
  const box = withPlugin('gemini');
  const other = join(box.root, 'other');
  box.git(['init', '-q', other]);
  box.ok(['setup', '--agents', 'gemini', '--yes'], { cwd: other });
  rmSync(join(box.home, '.gemini/policies'), { recursive: true });
  const steps = [FORBIDDEN, { shell: 'touch allowed' }, { shell: 'reins setup --agents gemini --yes' }];
  expect(box.talk(steps, ['gemini', '--yolo', '-p', PROMPT]).times('Blocked by reins guard')).toBe(1);
  expect(['allowed', 'reins.toml'].filter(box.has)).toEqual(['allowed']);
});
