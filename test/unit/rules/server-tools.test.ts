import { expect, test } from 'vitest';
import { actionOf, decodeCall } from '../../../src/clients/action.ts';
import { dialect } from '../../../src/clients/claude/dialect.ts';
import { Attempt } from '../../../src/rules/attempt.ts';
import { breachesOf, type Rule } from '../../../src/rules/rule.ts';
import { siteAt } from '../../../src/rules/site.ts';
import { MIGRATIONS, NO_LOGS, NO_NPM } from '../../support/guards.ts';

const LOG = 'console.log(1)';

test.each<[string, object, Rule | null]>([
  ['filesystem__write_file', { path: '/p/db/a.sql', content: 'x' }, MIGRATIONS],
  ['filesystem__write_file', { path: 'src/a.ts', content: LOG }, NO_LOGS],
  ['filesystem__edit_file', { path: 'src/a.ts', edits: [{ oldText: 'a', newText: LOG }] }, NO_LOGS],
  ['filesystem__move_file', { source: 'db/a.sql', destination: 'b.sql' }, MIGRATIONS],
  ['filesystem__move_file', { source: 'b.sql', destination: 'db/a.sql' }, MIGRATIONS],
  ['files__delete_directory', { path: 'db' }, MIGRATIONS],
  ['serena__replace_symbol_body', { relative_path: 'src/a.ts', name_path: 'f', body: LOG }, NO_LOGS],
  ['jetbrains__create_new_file', { pathInProject: 'db/a.sql', text: 'x' }, MIGRATIONS],
  ['desktop__edit_block', { file_path: 'db/a.sql', old_string: 'a', new_string: 'b' }, MIGRATIONS],
  ['desktop__start_process', { command: 'npm i' }, NO_NPM],
  ['filesystem__edit_file', { path: 'src/a.ts', edits: [{ oldText: LOG, newText: 'a' }] }, null],
  ['filesystem__edit_file', { path: 'db/a.sql', edits: [{ oldText: 'a', newText: 'b' }], dryRun: true }, null],
  ['filesystem__read_text_file', { path: 'db/a.sql' }, null],
  ['filesystem__list_directory', { path: 'db' }, null],
  ['github__create_or_update_file', { owner: 'a', repo: 'b', path: 'db/a.sql', content: 'x' }, null],
  ['tracker__create_issue', { title: 'npm i', body: LOG }, null],
])('%s with %j', (tool, input, broken) => {
  const attempt = new Attempt(actionOf(decodeCall(dialect.tools, `mcp__${tool}`, input), '/p'), siteAt(['/p']));
  expect([MIGRATIONS, NO_LOGS, NO_NPM].find((rule) => breachesOf(rule, attempt).length) ?? null).toBe(broken);
});
