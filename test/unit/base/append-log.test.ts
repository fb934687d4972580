import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AppendLog } from '../../../src/base/append-log.ts';
import { sandbox } from '../../support/sandbox.ts';

function logHolding(content) {
  const box = sandbox();
  const path = content === undefined ? join(box.home, 'new/log.jsonl') : box.write('log.jsonl', content);
  return new AppendLog(path, 2, (value) => typeof value.n === 'number');
}
const numbersIn = (log) => log.read().entries.map(({ n }) => n);

test('a log is empty until it is written, and is then private and versioned', () => {
  const log = logHolding();
  expect(log.read()).toEqual({ entries: [], warnings: [] });
  expect(existsSync(log.path)).toBe(false);
  log.append([{ n: 1 }, { n: 2 }]);
  expect(readFileSync(log.path, 'utf8')).toBe('{"v":2,"n":1}\n{"v":2,"n":2}\n');
  expect(statSync(log.path).mode & 0o777).toBe(0o600);
});

test('a torn last line does not swallow the next entry', () => {
  const log = logHolding('{"v":2,"n":1}\n{"v":2,"n');
  log.append([{ n: 3 }]);
  expect(numbersIn(log)).toEqual([1, 3]);
});

test('a log that an editor saved as UTF-16 takes more entries, and stays private', () => {
  const log = logHolding(Buffer.from('\ufeff{"v":2,"n":1}\r\n', 'utf16le'));
  log.append([{ n: 2 }]);
  expect(numbersIn(log)).toEqual([1, 2]);
  expect(statSync(log.path).mode & 0o777).toBe(0o600);
});

test('lines that are not entries are counted, with the first place; blank lines, CRLF and a BOM are not', () => {
  const log = logHolding('\ufeff{"v":1,"n":1}\r\n\r\nnull\r\n{"v":2,"n":"x"}\r\n{"v":2,"n":2}');
  expect(numbersIn(log)).toEqual([1, 2]);
  expect(log.read().warnings).toEqual([`Skipped 2 unreadable lines of ${log.path}, first at line 3.`]);
});

test('erasing keeps the other entries, and what it cannot read', () => {
  const log = logHolding('{"v":2,"n":1}\ndamaged\n{"v":2,"n":2,"later":true}\n');
  expect(log.erase(({ n }) => n === 1)).toBe(1);
  expect(readFileSync(log.path, 'utf8')).toBe('damaged\n{"v":2,"n":2,"later":true}\n');
});

test('a newer format is neither read nor rewritten', () => {
  const content = '{"v":2,"n":1}\n{"v":3}\n';
  const log = logHolding(content);
  for (const use of [() => log.read(), () => log.erase(() => true)]) expect(use).toThrow(`${log.path} has format 3`);
  expect(readFileSync(log.path, 'utf8')).toBe(content);
});
