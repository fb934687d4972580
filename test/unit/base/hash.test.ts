import { hash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checksumOf } from '../../../src/base/checksum.ts';
import { sha256 } from '../../../src/base/hash.ts';
import { sandbox } from '../../support/sandbox.ts';

test("SHA-256 is Node's own at every length around a block, in any script, and for a long text", () => {
  const texts = ['a', 'é', '통', '😀', '\ud800'].flatMap((unit) =>
    Array.from({ length: 130 }, (_, count) => unit.repeat(count)),
  );
  texts.push('통'.repeat(4096), 'a'.repeat(100_000), 'after it');
  expect(texts.map(sha256)).toEqual(texts.map((text) => hash('sha256', text)));
});

// From `xxhsum -H1`.
test.each([
  [1, 0xd24ec4f1a98c6e5bn],
  [4, 0x42a70d1abf84bf32n],
  [14, 0x6956dccecfe35e00n],
  [32, 0x856e843298f99ad7n],
  [100, 0x375041e8b1decfb3n],
  [65_536, 0xd73feff740e21e9bn],
])('the checksum of %i bytes is their XXH64', (size, expected) => {
  const box = sandbox();
  box.write(join(box.root, 'file'), 'a'.repeat(size));
  expect(checksumOf(join(box.root, 'file'))).toBe(expected);
});

test('a change to any part of a long file changes its checksum; a missing file has 0, and a folder none', () => {
  const box = sandbox();
  const path = join(box.root, 'file');
  const sums = [0, 65_535, 65_536, 199_999].map((at) => {
    box.write(path, `${'a'.repeat(at)}b`.padEnd(200_000, 'a'));
    return checksumOf(path);
  });
  expect(new Set(sums).size).toBe(4);
  expect([checksumOf(`${path}.gone`), checksumOf(box.root)]).toEqual([0n, null]);
});
