import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { valueIn, withValue } from '../../../../src/tasks/worktree/env-files.ts';
import { expand, freePort, idFor, resourceHandle } from '../../../../src/tasks/worktree/identity.ts';

const identity = { id: 'fix-login', project: 'Shop', port: 17_300 };

test('whatever a name holds, its id and handles hold no syntax', () => {
  const property = fc.property(fc.string({ unit: 'binary', maxLength: 200 }), (name) => {
    const id = idFor(name);
    expect(id).toMatch(/^(?:[\p{L}\p{N}][\p{L}\p{N}\p{M}-]*)?$/u);
    expect(Buffer.byteLength(id)).toBeLessThan(200);
    expect(idFor(id)).toBe(id);
    expect(resourceHandle({ ...identity, id, project: name }, name)).toMatch(/^[a-z0-9][a-z0-9-]{0,62}$/);
  });
  fc.assert(property, { seed: 7 });
});

test('names in another script get different handles', () => {
  expect(resourceHandle({ ...identity, id: '로그인' }, 'db')).not.toBe(
    resourceHandle({ ...identity, id: '결제' }, 'db'),
  );
});

test('tokens are filled in, and other text between at signs is left', () => {
  expect(expand('@resource@ @worktree@ @db@ @site@ @port@ @project_slug@ me@host@x', identity, 'cache')).toBe(
    'shop-fix-login-cache fix-login shop_fix_login shop-fix-login 17300 shop me@host@x',
  );
});

test.each(['@dir@/x', '"@dir@/x"', "'@dir@/x'", `"it's"@dir@/x`, `\\"@dir@/x`])(
  'the path in %s stays one word',
  (word) => {
    const path = `/a b/$(exit 1)/'"\`*`;
    const output = execFileSync('/bin/sh', ['-c', expand(`printf '[%s]' ${word}`, identity)], {
      env: { REINS_WORKTREE_PATH: path },
      encoding: 'utf8',
    });
    expect(output.replace(/^\[(?:it's|")/, '[')).toBe(`[${path}/x]`);
  },
);

test('a port that a task or a program holds is passed over', async () => {
  const first = await freePort('shop', 'ports', new Set());
  expect(await freePort('shop', 'ports', new Set([first]))).not.toBe(first);
  const server = createServer().listen(first, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  expect(await freePort('shop', 'ports', new Set())).not.toBe(first);
});

test.each([
  ['KEY=a\nKEY=b', 'b'],
  ['export KEY = "a b" # why\r\nOTHER=1\r\n', '"a b" # why'],
  ['KEY="line\nKEY=inner\nline"\n', '"line\nKEY=inner\nline"'],
  ["CERT='x\nKEY=inner\n'\n# KEY=old\nMY_KEY=1", undefined],
  ['KEY=$&=$1\rNEXT=1', '$&=$1'],
])('the value of KEY in %j', (text, value) => {
  expect(valueIn([text], 'KEY')).toBe(value);
  expect(valueIn([withValue(text, 'KEY', '$&new')], 'KEY')).toBe('$&new');
});

test('only the last definition changes, and line ends are kept', () => {
  expect(withValue('A=1\r\nexport A=2\r\nB=3', 'A', '9')).toBe('A=1\r\nexport A=9\r\nB=3');
  expect(withValue('A=1\r\nB=3', 'C', '9')).toMatch(/^A=1\r\nB=3\r\n# [^\r\n]+\r\nC=9\r\n$/);
});
