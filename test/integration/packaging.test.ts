import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { claudeSession } from '../support/transcripts.ts';
import { withNpm } from './support/npm-box.ts';
import { REVIEW, underReview } from './support/reviewed.ts';

const MIB = 1024 * 1024;
/** npm 12 refuses a Git URL without it. */
const ALLOW_GIT = '--allow-git=all';
const GUIDE = 'skills/homework/references/findings.md';

/** A machine with Node, npm, Git, a shell and some history, but no reins. */
function newMachine() {
  const { box, session } = underReview('claude');
  rmSync(join(box.bin, 'reins'));
  const npm = withNpm(box);

  /** `command` starts reins, and `folder` is the package that it starts. */
  function expectWorking(command: string[], folder: string, cwd = box.repo): void {
    // Nothing is indexed yet, and no agent has read the session.
    for (const state of ['.cache/reins', '.local/share/reins'])
      rmSync(join(box.home, state), { recursive: true, force: true });
    // Together they are large enough to start a worker thread.
    const large = ['one', 'two'].map((id) => claudeSession({ id, cwd: box.repo }).user('Run the tests'));
    for (const one of large) {
      for (let read = 0; read < 24; read++) one.call('Read', { file_path: 'data.txt' }, 'x'.repeat(MIB));
      one.bash('npm test', '1 failing', 1).say('All tests pass.').save(box);
    }
    const reins = (...args: string[]) =>
      JSON.parse(npm.succeed([...command, ...args, '--all-projects', '--json'], cwd));

    const { findings, warnings } = reins('homework', '--days', '1', '--dry-run');
    expect(warnings).toEqual([]);
    const overclaims = findings.filter(({ category }) => category === 'overclaim').flatMap(({ evidence }) => evidence);
    expect(new Set(overclaims.map((evidence) => evidence.session))).toEqual(new Set(large.map(({ id }) => id)));
    // The second run is answered by the index.
    expect(reins('sessions')).toMatchObject({ sessions: { length: 3 }, read: { sources: 0 } });

    const review = [join(folder, 'dist/reins.js'), 'homework', '--session', session.id, '--agent', 'claude'];
    const { status, stderr, requests } = box.withModel({ when: REVIEW, steps: [{ json: { findings: [] } }] }, review);
    expect(status, stderr).toBe(0);
    expect(requests[0].prompt).toContain(readFileSync(join(ROOT, GUIDE), 'utf8').slice(0, 200));
    expect(existsSync(join(folder, 'skills/homework/SKILL.md'))).toBe(true);
    expect(existsSync(join(folder, '.claude-plugin/marketplace.json'))).toBe(true);
  }

  return { box, npm, expectWorking };
}

test('on a fresh clone, npm start installs and builds, npm test and npm pack build, and the tarball installs', () => {
  const { box, npm, expectWorking } = newMachine();
  const clone = npm.clone();
  const unbuild = () => rmSync(join(clone, 'dist'), { recursive: true });

  expect(npm.succeed(['npm', 'start', '--', 'demo'], clone)).toContain('coupons has landed');
  expect(box.git(['status', '--porcelain'], clone)).toBe('');
  expectWorking(['npm', 'start', '--silent', '--'], clone, clone);

  unbuild();
  // One test that needs the built program stands for the suite.
  box.write(
    join(clone, 'test/unit/fresh-clone.test.ts'),
    `import { expect, test } from 'vitest';
    import { sandbox } from '../support/sandbox.ts';
    import { claudeSession } from '../support/transcripts.ts';
    test('reads a transcript', () => {
      const box = sandbox();
      claudeSession({ cwd: box.repo }).user('Hello').save(box);
      expect(box.json(['sessions']).sessions).toHaveLength(1);
    });`,
  );

  expect(npm.succeed(['npm', 'test', '--', 'fresh-clone'], clone)).toMatch(/Tests +1 passed \(1\)/);

  unbuild();
  const tarball = npm.succeed(['npm', 'pack', '--silent'], clone).trim();
  npm.succeed(['npm', 'install', '--global', `./${tarball}`], clone);

  rmSync(clone, { recursive: true });
  expectWorking(['reins'], npm.globalPackage);
});

test('a Git URL installs into a project', () => {
  const { box, npm, expectWorking } = newMachine();
  box.write(join(box.repo, 'package.json'), '{}');

  npm.succeed(['npm', 'install', ALLOW_GIT, npm.gitUrl]);

  expectWorking(['npx', '--no', 'reins'], join(box.repo, 'node_modules/reins'));
});

// Without the flag, npm links the package to its temporary clone and then deletes that.
test('a Git URL installs globally with --install-links', () => {
  const { npm, expectWorking } = newMachine();

  npm.succeed(['npm', 'install', '--global', '--install-links', ALLOW_GIT, npm.gitUrl]);

  expectWorking(['reins'], npm.globalPackage);
});

test('npx runs a Git URL', () => {
  const { npm, expectWorking } = newMachine();

  expect(npm.succeed(['npx', '--yes', ALLOW_GIT, npm.gitUrl, '--version'])).toMatch(/^\d+\.\d+\.\d+\n$/);

  expectWorking(['npx', '--yes', ALLOW_GIT, npm.gitUrl], npm.npxPackage());
});
