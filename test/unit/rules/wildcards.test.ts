import { expect, test } from 'vitest';
import { stops } from '../../../src/guards/examples.ts';

test.each([
  [{ without: ['DB_HOST=*'] }, 'make migrate', 'DB_HOST=staging make migrate'],
  [{ without: ['DB_HOST=*'] }, 'DB_HOSTS=a make migrate', 'export DB_HOST=a; make migrate'],
  [{ inFolder: ['**'] }, 'make migrate', 'cd /tmp && make migrate'],
  [{ inFolder: ['**'] }, 'cd db && make migrate', 'make test'],
])('the condition %j stops %j and allows %j', (condition, stopped, allowed) => {
  const rule = { kind: 'deny-command', command: 'make migrate', ...condition };
  expect([stops(rule, [stopped]), stops(rule, [allowed])]).toEqual([true, false]);
});
