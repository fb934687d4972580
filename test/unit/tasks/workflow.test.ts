import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('the documented workflow approves only in the run that adding the label starts', () => {
  const page = readFileSync(new URL('../../../docs/landing.md', import.meta.url), 'utf8');
  expect(/- if: (.*)\n.*reins done approve/.exec(page)?.[1]).toBe(
    "github.event.action == 'labeled' && github.event.label.name == 'checks-approved'",
  );
});
