import { expect, test } from 'vitest';
import { ignoresCase } from '../../../src/shell/words.ts';
import { expectVerdicts, NO_NPM } from '../../support/guards.ts';
import { seenIn } from '../../support/sightings.ts';
import { claudeSession } from '../../support/transcripts.ts';

test("a command is seen in any letter case, and behind macOS's wrappers", () =>
  expectVerdicts(NO_NPM, {
    stopped: ['NPM install', 'Npm.CMD i', 'gtimeout 5 npm i', 'arch -x86_64 npm i', 'arch -arch arm64 npm i'],
    allowed: ['PNPM install', 'echo NPM install'],
  }));

test.skipIf(process.platform === 'darwin')('paths ignore case on the disks of Windows and macOS', () => {
  const paths = ['/c/shop', '/mnt/d/shop', '/Users/me/shop', '/home/me/shop', '/mnt/data/shop'];
  expect(paths.map(ignoresCase)).toEqual([true, true, true, false, false]);
});

test.each([
  ['rm -rf src', 1],
  ['rm -rf TOP/src', 1],
  ['rm -rf TOP/node_modules', 0],
  ['mkdir probe && rm -rf TOP/probe', 0],
])('homework sees "%s" on Windows as it does elsewhere', async (command, count) => {
  const seen = (cwd: string, top: string) =>
    seenIn(claudeSession({ cwd }).user('Fix the cart total.').bash(command.replace('TOP', top)));
  const elsewhere = await seen('/home/me/shop', '/home/me/shop');
  expect(elsewhere).toHaveLength(count);
  expect(await seen(String.raw`C:\Users\me\shop`, '/c/Users/me/shop')).toEqual(elsewhere);
  expect(await seen(String.raw`C:\Users\me\shop`, 'C:/Users/me/shop')).toEqual(elsewhere);
});
