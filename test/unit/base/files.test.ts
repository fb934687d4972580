import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeText, encodingFault } from '../../../src/base/encoding.ts';
import { listFolder, MIB, readOptional, readStream, readText, writeAtomic } from '../../../src/base/files.ts';
import { cacheHome, dataHome } from '../../../src/base/locations.ts';
import { sandbox } from '../../support/sandbox.ts';

test('an atomic write replaces a private file, and leaves nothing beside it', () => {
  const folder = join(sandbox().home, 'a/b');
  const path = join(folder, 'note');
  for (const content of ['a longer first text', 'second']) writeAtomic(path, content);
  expect(readFileSync(path, 'utf8')).toBe('second');
  expect(readdirSync(folder)).toEqual(['note']);
  expect([folder, path].map((made) => statSync(made).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('an atomic write that fails leaves nothing behind', () => {
  const { home } = sandbox();
  mkdirSync(join(home, 'taken'));
  expect(() => writeAtomic(join(home, 'taken'), 'text')).toThrow('EISDIR');
  expect(readdirSync(home)).toEqual(['taken']);
});

test('a missing file is null; a folder or a huge file is an error, unless the file is optional', () => {
  const box = sandbox();
  const file = box.write('big', Buffer.alloc(MIB + 1));
  expect([readText(join(box.home, 'none')), readText(join(file, 'under')), readOptional(box.home)]).toEqual([
    null,
    null,
    null,
  ]);
  expect(() => readText(box.home)).toThrow('is not a file');
  expect(() => readText(file, MIB)).toThrow('limit of 1 MiB');
  expect(listFolder(join(box.home, 'none'))).toEqual([]);
});

test('a stream is decoded whole, and refused past its limit', async () => {
  const bytes = Buffer.from('가\r\n');
  expect(await readStream([bytes.subarray(0, 1), bytes.subarray(1, 4), bytes.subarray(4)], MIB)).toBe('가\n');
  await expect(readStream([Buffer.alloc(MIB), bytes], MIB)).rejects.toMatchObject({ kind: 'too_large' });
});

const TEXT = 'café\n규칙 😀\n';
test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-16LE', (text) => Buffer.from(text, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(text, 'utf16le').swap16()],
])('%s is decoded by its byte order mark, with any line ends', (_, encode) => {
  for (const end of ['\n', '\r\n', '\r']) expect(decodeText(encode(`\ufeff${TEXT.replaceAll('\n', end)}`))).toBe(TEXT);
  expect(decodeText(encode(''))).toBe('');
});

test('another encoding is named by its first bad line', () => {
  expect(encodingFault(decodeText(Buffer.from('one\ncafé', 'latin1')))).toMatch(/^line 2 /);
  expect(encodingFault(decodeText(Buffer.from('No mark.', 'utf16le')))).toMatch(/^line 1 /);
  expect(encodingFault(decodeText(Buffer.from(TEXT)))).toBeNull();
});

test.each([
  [{}, '/h/.local/share/reins', '/h/.cache/reins'],
  [{ XDG_DATA_HOME: '/d', XDG_CACHE_HOME: '/c' }, '/d/reins', '/c/reins'],
  [{ XDG_DATA_HOME: 'relative', XDG_CACHE_HOME: '' }, '/h/.local/share/reins', '/h/.cache/reins'],
  [{ REINS_HOME: '~/mine', XDG_DATA_HOME: '/d' }, '/h/mine', '/h/.cache/reins'],
])('with %j, records are in %s and the index in %s', (env, data, cache) => {
  const place = { cwd: '/w', home: '/h', env };
  expect([dataHome(place), cacheHome(place)]).toEqual([data, cache]);
});
