// Writes docs/commands.md from the operation table.
import { writeFileSync } from 'node:fs';
import { commandReference } from '../src/cli/help.ts';
import { GROUPS } from '../src/cli/table.ts';

writeFileSync('docs/commands.md', commandReference(GROUPS));
