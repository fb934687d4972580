// Writes what is derived from the ownership registry and from the settings' schema.
import { writeFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { strictConfig } from '../src/config/schema.ts';
import { filesPage } from '../src/setup/files-page.ts';

export const configSchema = (): object => ({ title: 'reins.toml', ...toJsonSchema(strictConfig()) });

export async function writeReferences(): Promise<void> {
  writeFileSync('docs/files.md', await filesPage());
  writeFileSync('schema/reins.schema.json', `${JSON.stringify(configSchema(), null, 2)}\n`);
}
