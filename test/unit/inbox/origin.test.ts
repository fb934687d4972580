import { expect, test } from 'vitest';
import { originOf } from '../../../src/inbox/origin.ts';

const book = { rules: [{ file: 'CLAUDE.md', id: 'R-1', line: 9 }] };

test.each([
  [
    { source: 'agent', written: { file: 'CLAUDE.md', id: 'R-1', line: 3 } },
    { kind: 'written', line: 9 },
  ],
  [
    { source: 'dream', written: { file: 'CLAUDE.md', id: 'R-2', line: 9 } },
    { kind: 'written', line: null },
  ],
  [{ source: 'dream', enforces: 'memory/global/failure-make.md' }, { kind: 'failure' }],
  [{ source: 'dream' }, { kind: 'failure' }],
  [{ source: 'dream', enforces: 'memory/global/use-pnpm.md' }, { kind: 'preference' }],
  [{ source: 'homework', enforces: 'memory/global/use-pnpm.md' }, { kind: 'finding' }],
  [{ source: 'agent' }, { kind: 'agent' }],
  [{ source: 'manual' }, { kind: 'manual' }],
])('a guard with %j comes from %j', (proposal, origin) => {
  expect(originOf(proposal, book)).toMatchObject(origin);
});
