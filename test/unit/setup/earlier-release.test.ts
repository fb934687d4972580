import { expect, test } from 'vitest';
import { guarded, NO_NPM } from '../../support/guards.ts';
import { project } from '../../support/project.ts';
import { inside } from './support.ts';

const CLAUDE = '.claude/settings.json';
const POLICY = '.gemini/policies/reins.toml';
/** For each file, the event before a tool and the matcher that the first release gave it. */
const MATCHERS = {
  [CLAUDE]: ['PreToolUse', 'Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit'],
  '.codex/hooks.json': ['PreToolUse', 'Bash|apply_patch'],
  '.gemini/settings.json': ['BeforeTool', 'run_shell_command|replace|write_file'],
  '.github/hooks/reins.json': ['preToolUse', 'bash|powershell|edit|create|apply_patch|str_replace_editor'],
  '.cursor/hooks.json': ['preToolUse', 'Write|Edit|StrReplace|ApplyPatch|Delete'],
};

async function installedEarlier() {
  const box = inside(guarded([NO_NPM], project({ 'README.md': 'Shop\n' })));
  const before = box.tree();
  await box.setup();
  const settings = () => Object.keys(MATCHERS).map(box.parsed);
  const current = settings();
  function change(path: string, edit) {
    const value = box.parsed(path);
    edit(value.hooks[MATCHERS[path][0]][0]);
    box.put(path, `${JSON.stringify(value, null, 2)}\n`);
  }
  for (const [path, [, matcher]] of Object.entries(MATCHERS)) change(path, (hook) => Object.assign(hook, { matcher }));
  for (const path of Object.keys(MATCHERS)) {
    const unixOnly = box.read(path).replace(/^ *"(?:powershell|commandWindows)": .*\n/gm, '');
    box.put(path, unixOnly.replace(/ 2>[^"]*/g, ' 2>/dev/null || true'));
  }
  box.put(POLICY, box.read(POLICY).replace('guard allow|', ''));
  const stale = async () =>
    (await box.reins('doctor')).problems.filter(({ problem }) => problem.includes('out of date'));
  return { ...box, before, current, settings, change, stale };
}

test('doctor names the hooks of an earlier release, and refresh mends them without taking them for hand edits', async () => {
  const box = await installedEarlier();
  expect(new Set((await box.stale()).map(({ file }) => file))).toEqual(new Set([...Object.keys(MATCHERS), POLICY]));
  expect((await box.must('refresh')).warnings).toEqual([]);
  expect(box.settings()).toEqual(box.current);
  expect(await box.stale()).toEqual([]);
  await box.uninstall();
  expect(box.tree()).toEqual(box.before);
});

test('uninstall removes them as they are', async () => {
  const box = await installedEarlier();
  expect((await box.uninstall()).warnings).toEqual([]);
  expect(box.tree()).toEqual(box.before);
});

test("the person's hook in our group keeps its matcher, and so does ours where they have changed it", async () => {
  const box = await installedEarlier();
  const theirs = { type: 'command', command: './check.sh' };
  box.change(CLAUDE, (group) => group.hooks.push(theirs));
  box.change('.codex/hooks.json', (group) => Object.assign(group, { matcher: 'Bash' }));
  await box.must('refresh');
  expect(box.parsed(CLAUDE).hooks.PreToolUse).toEqual([
    { matcher: MATCHERS[CLAUDE][1], hooks: [theirs] },
    ...box.current[0].hooks.PreToolUse,
  ]);
  expect(await box.stale()).toMatchObject([{ file: '.codex/hooks.json', fix: expect.stringContaining('"matcher"') }]);
});
