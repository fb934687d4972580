import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

test('the demo leaves nothing behind, and takes nothing from a repository that holds the temporary folder', () => {
  const box = sandbox();
  const TMPDIR = join(box.repo, 'tmp');
  mkdirSync(TMPDIR);
  box.write(join(box.repo, 'reins.toml'), '[homework]\nlang = "ko"\n');
  const { stdout, stderr, status } = box.run(['demo'], { env: { TMPDIR, REINS_HOME: join(box.home, 'mine') } });
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  expect(stdout).toMatch(/Session retrospective: example.com\/shop,.*AGENTS.md:4/s);
  expect(stdout).not.toContain('reins-demo');
  expect(stdout.match(/Next: .*/g)).toEqual(['Next: reins']);
  expect([box.home, TMPDIR, box.repo].flatMap((folder) => readdirSync(folder))).toEqual(['.git', 'reins.toml', 'tmp']);
});
