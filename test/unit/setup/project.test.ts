import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { parseYaml } from '../../../src/base/yaml.ts';
import { BUNDLED_SKILLS, skillPage } from '../../support/project.ts';
import { BIN, ROOT } from '../../support/sandbox.ts';
import { shop } from './support.ts';

const DAY = 86_400_000;

test('agents are detected from the project, the home folder, the PATH and the caller', async () => {
  const box = shop({ '.cursor/rules/a.mdc': '' });
  box.write('.gemini/settings.json', '{}');
  box.program('codex', '');
  expect((await box.must('setup --dry-run', { env: { OPENCODE: '1' } })).agents).toEqual([
    'codex',
    'gemini',
    'opencode',
    'cursor',
  ]);
  expect(await shop().must('setup --dry-run')).toMatchObject({
    agents: ['claude', 'codex'],
    warnings: expect.arrayContaining([expect.stringMatching(/^No agent was found/)]),
  });
  expect(await box.reins('setup --agents claud')).toMatchObject({
    status: 1,
    detail: expect.stringContaining('Did you mean claude?'),
  });
});

test('setup says so when the hooks will not find reins, as after npx or a project-local install', async () => {
  const box = shop();
  const warningsWith = async (folder: string, extra = {}) => {
    mkdirSync(folder, { recursive: true });
    symlinkSync(BIN, join(folder, 'reins'));
    return (await box.must('setup --agents claude --dry-run', { env: { PATH: `${folder}:${box.bin}`, ...extra } }))
      .warnings;
  };
  const lost = [expect.stringMatching(/^"reins" is not on the PATH.*npm install --global/)];
  expect(await warningsWith(join(box.home, '.npm/_npx/1a/node_modules/.bin'))).toEqual(lost);
  expect(await warningsWith(join(box.repo, 'node_modules/.bin'), { npm_command: 'exec' })).toEqual(lost);
  expect(await warningsWith(join(box.home, 'bin'), { npm_command: 'exec' })).toEqual([]);
});

test('no tracked file holds a path of this machine', async () => {
  const box = shop();
  await box.setup(undefined, '--homework');
  for (const path of box.git(['ls-files', '--others', '--exclude-standard']).split('\n'))
    for (const folder of [box.root, ROOT, process.execPath]) expect(box.read(path)).not.toContain(folder);
});

test.each(BUNDLED_SKILLS)('the bundled skill $name follows the Agent Skills specification', ({ name, userInvoked }) => {
  const page = readFileSync(join(ROOT, 'skills', name, 'SKILL.md'), 'utf8');
  const values = parseYaml(page.split(/^---$/m)[1]);
  expect(values).toMatchObject({ name, description: expect.stringMatching(/^.{1,1024}$/s) });
  expect(page.split('\n').length).toBeLessThan(500);
  for (const [, link] of page.matchAll(/\]\((?!http)([^)#]+)/g))
    expect(existsSync(join(ROOT, 'skills', name, link))).toBe(true);
  expect(userInvoked).toBe(name === 'own' || name === 'homework');
});

test("authored skills are copied beside the person's own, follow their source, and are ignored by exact path", async () => {
  const box = shop({
    'reins.toml': '[skills]\ndir = "team skills/"\nexclude = ["homwork"]',
    'team skills/deploy/SKILL.md': `\ufeff${skillPage('deploy', 'disable-model-invocation: true\nmetadata:\n  a: b\n').replaceAll('\n', '\r\n')}`,
    'team skills/deploy/run.sh': 'echo',
    'team skills/homework/SKILL.md': skillPage('homework'),
    'team skills/taken/SKILL.md': skillPage('taken'),
    'team skills/Bad Name/SKILL.md': skillPage('bad'),
    '.claude/skills/taken/SKILL.md': 'Mine.',
  });
  chmodSync(join(box.repo, 'team skills/deploy/run.sh'), 0o755);

  const { warnings } = await box.setup();

  expect(warnings.join('\n')).toMatch(
    /Bad Name is left out.*Did you mean homework.*\.claude\/skills\/taken is your own/s,
  );
  expect(box.read('.claude/skills/homework/SKILL.md')).toBe(skillPage('homework'));
  expect(box.read('.agents/skills/deploy/SKILL.md')).toMatch(/^---\nname: deploy/);
  expect(statSync(join(box.repo, '.agents/skills/deploy/run.sh')).mode & 0o100).toBeTruthy();
  expect(box.read('.agents/skills/deploy/agents/openai.yaml')).toContain('allow_implicit_invocation: false');
  expect(parse(box.read('.gemini/commands/deploy.toml')).prompt).toContain('Follow the deploy checklist.');
  expect(box.has('.agents/skills/taken')).toBe(false);
  expect(box.git(['ls-files', '--others', '--exclude-standard', '.claude/skills', '.agents'])).toBe(
    '.claude/skills/taken/SKILL.md',
  );

  box.append('.claude/skills/deploy/run.sh', ' mine');
  rmSync(join(box.repo, 'team skills/deploy'), { recursive: true });
  const saved = (await box.must('refresh')).warnings.find((warning) => warning.includes('run.sh was edited'));
  expect(box.read(/saved as (\S+)\./.exec(saved)[1])).toBe('echo mine');
  expect(['.claude/skills/deploy', '.gemini/commands/deploy.toml'].map(box.has)).toEqual([false, false]);
  expect(box.read('opencode.json') + box.read('.gemini/settings.json')).not.toContain('deploy');
});

test('a skills folder that links to the other gets one copy, which Git ignores', async () => {
  const box = shop({ '.agents/skills/mine/SKILL.md': 'Mine.', '.claude/keep': '' });
  symlinkSync('../.agents/skills', join(box.repo, '.claude/skills'));
  const before = box.tree();
  await box.setup('claude,codex');
  expect(box.git(['ls-files', '--others', '--exclude-standard', '.agents'])).toBe('.agents/skills/mine/SKILL.md');
  await box.uninstall();
  expect(box.tree()).toEqual(before);
});

test('Git gives our surfaces and the generated groups their attributes, and nothing else', async () => {
  const box = shop({
    'reins.toml': `[instructions]\nsources = ["docs/for agents.md"]
      [generated.api]\npaths = ["api/", "*.pb.{go,ts}", "/snapshots/"]\nlinguist_generated = true
      [generated.lock]\npaths = ["deps.lock"]`,
  });
  await box.setup('codex');
  const attributes = (path: string) =>
    box
      .git(['check-attr', '--all', '--', path])
      .replace(/^.*?: /gm, '')
      .split('\n')
      .sort()
      .join();
  for (const path of ['AGENTS.md', 'docs/for agents.md', 'reins/memory/a.md', 'reins/skills/a/SKILL.md'])
    expect(attributes(path)).toBe('diff: markdown');
  for (const path of ['README.md', 'web/AGENTS.md', 'web/api/a.js', 'web/deps.lock']) expect(attributes(path)).toBe('');
  for (const path of ['api/v1/a.js', 'web/a.pb.ts', 'web/snapshots/a'])
    expect(attributes(path)).toBe('linguist-generated: set,merge: reins-generated');
  expect(attributes('deps.lock')).toBe('merge: reins-generated');
  expect(box.git(['config', '--local', 'merge.reins-generated.driver'])).toBe('true');
});

test('REINS_NO_ATTRIBUTION keeps the source and drops the byline, and teammates do not undo each other', async () => {
  const box = shop();
  const env = { REINS_NO_ATTRIBUTION: '1' };
  const marked = [
    '.gitignore',
    '.gitattributes',
    '.codex/config.toml',
    '.codex/rules/reins.rules',
    '.opencode/plugins/reins.js',
  ];
  await box.setup();
  for (const path of marked) expect(box.read(path)).toContain('Maintained by reins');
  for (const path of ['AGENTS.md', '.mcp.json']) expect(box.read(path)).not.toContain('Maintained by');
  await box.must('refresh --check', { env });
  await box.must('refresh', { env });
  expect((await box.must('refresh')).changes).toEqual([]);
  for (const path of marked) expect(box.read(path)).toMatch(/^(?!.*Maintained by).*Generated from reins.toml/s);
});

test('upgrade rebuilds old blocks and entries, and gives a hand-written reins.toml its version', async () => {
  const box = shop({ 'reins.toml': '# Ours\r\n[homework]\r\nlang = "ko"\r\n' });
  await box.setup('claude');
  const current = box.tree();
  box.put('.gitignore', '# reins:begin\n/an/older/path\n# reins:end\n');
  box.put('.claude/settings.json', box.read('.claude/settings.json').replace(/ 2>[^"]*/, ''));
  expect(await box.reins('upgrade --check')).toMatchObject({
    status: 1,
    changes: [{ path: '.claude/settings.json' }, { path: '.gitignore' }],
  });
  await box.must('upgrade');
  expect(box.tree()).toEqual(current);
  expect(box.read('reins.toml')).toBe(
    '#:schema ./reins/reins.schema.json\r\nversion = 1\r\n# Ours\r\n[homework]\r\nlang = "ko"\r\n',
  );
  await box.must('upgrade --check');
});

test("the sweep removes reins's own day-old temporary files, 500 an hour", async () => {
  const box = shop();
  const start = Date.now();
  await box.setup('codex');
  const old = (start - 2 * DAY) / 1000;
  const expired = Array.from({ length: 502 }, (_, index) => `reins-crash-${1000 + index}.log`);
  for (const name of [...expired, 'reins-crash-mine.txt', 'other.log'])
    utimesSync(box.write(join(box.env.TMPDIR, name), ''), old, old);
  box.write(join(box.env.TMPDIR, 'reins-crash-new.log'), '');
  const leftAfter = async (hours: number) => {
    await box.must('refresh', { now: () => start + hours * 3_600_000 });
    return readdirSync(box.env.TMPDIR).sort();
  };
  expect(await leftAfter(0.5)).toHaveLength(505);
  expect(await leftAfter(1.5)).toHaveLength(5);
  expect(await leftAfter(3)).toEqual(['other.log', 'reins-crash-mine.txt', 'reins-crash-new.log']);
});
