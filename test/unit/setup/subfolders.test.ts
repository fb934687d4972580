import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guarded, NO_NPM } from '../../support/guards.ts';
import { inProcess } from '../../support/in-process.ts';
import { project, snapshot } from '../../support/project.ts';
import { inside, shop } from './support.ts';

const LOCAL = '.claude/settings.local.json';
const EXTENSION = '.gemini/extensions/reins-subfolders';
const PERSONS = '{\n  "permissions": {\n    "allow": ["Bash(ls:*)"],\n    "ask": []\n  }\n}\n';

test("Claude's local settings repeat the shared ones, shape no tracked file, and are given back", async () => {
  const [box, other] = [shop({ [LOCAL]: PERSONS }), shop()];
  await box.setup('claude');
  await other.setup('claude');
  const { hooks, permissions } = box.parsed('.claude/settings.json');
  expect(box.parsed(LOCAL)).toEqual({ hooks, permissions: { ...permissions, allow: ['Bash(ls:*)'] } });
  expect(box.read('reins/installed.json')).toBe(other.read('reins/installed.json'));
  await box.uninstall();
  expect(box.read(LOCAL)).toBe(PERSONS);
});

test("a teammate's local settings are no drift; doctor names them, and refresh fills them in", async () => {
  const box = shop();
  await box.setup('claude');
  rmSync(join(box.repo, '.git/reins'), { recursive: true });
  box.put(LOCAL, PERSONS);
  await box.must('refresh --check');
  expect((await box.reins('doctor')).problems).toContainEqual(expect.objectContaining({ file: LOCAL }));
  await box.must('refresh');
  expect(box.parsed(LOCAL).hooks).toEqual(box.parsed('.claude/settings.json').hooks);

  box.put(LOCAL, '{"permissions": ');
  expect((await box.must('refresh')).warnings).toEqual([expect.stringContaining('subfolder')]);
  expect(box.read(LOCAL)).toBe('{"permissions": ');
});

test("Gemini's extension comes only where Gemini is used, and goes with the last project", async () => {
  const box = shop();
  await box.setup('gemini');
  expect(existsSync(join(box.home, '.gemini'))).toBe(false);

  box.write('.gemini/settings.json', '{}');
  const before = snapshot(join(box.home, '.gemini'));
  const second = { cwd: join(box.root, 'second') };
  box.git(['init', '-q', second.cwd]);
  await box.must('refresh --check');
  await box.must('refresh');
  await box.must('setup --agents gemini --yes', second);
  await box.uninstall();
  expect(existsSync(join(box.home, EXTENSION, 'hooks/hooks.json'))).toBe(true);
  await box.uninstall(second);
  expect(snapshot(join(box.home, '.gemini'))).toEqual(before);
});

test("the extension's hook answers only below the top of a project that is set up", async () => {
  const box = inside(guarded([NO_NPM], project()));
  const web = join(box.repo, 'web');
  mkdirSync(web);
  async function decision(cwd: string, command: string) {
    const call = { cwd, tool_name: 'run_shell_command', tool_input: { command } };
    return (await inProcess(box).hook('gemini BeforeTool', call, { env: { REINS_FOR_SUBFOLDERS: '1' } }))?.decision;
  }
  expect(await decision(web, 'npm i')).toBeUndefined();
  await box.setup('gemini');
  expect([await decision(web, 'npm i'), await decision(box.repo, 'npm i')]).toEqual(['deny', undefined]);
  expect([await decision(web, 'reins accept'), await decision(web, 'reins status')]).toEqual(['deny', undefined]);
  // Now Gemini has a rule of its own that asks.
  await box.setup('gemini', '--user');
  expect(await decision(web, 'reins accept')).toBeUndefined();
});
