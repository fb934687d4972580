// Writes docs/commands.md from the operation table, and then the other generated files.
import { writeFileSync } from 'node:fs';
import { commandReference } from '../src/cli/help.ts';
import { GROUPS } from '../src/cli/table.ts';
import { writeReferences } from './reference.ts';

writeFileSync('docs/commands.md', commandReference(GROUPS));
await writeReferences();
