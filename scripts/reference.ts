// Writes what is derived from the ownership registry, the settings' schema and the clients' wiring.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { strictConfig } from '../src/config/schema.ts';
import { filesPage } from '../src/setup/files-page.ts';
import { PLUGIN_FOLDERS, pluginFiles } from './plugins.ts';

export const configSchema = (): object => ({ title: 'reins.toml', ...toJsonSchema(strictConfig()) });

export async function writeReferences(): Promise<void> {
  writeFileSync('docs/files.md', await filesPage());
  writeFileSync('schema/reins.schema.json', `${JSON.stringify(configSchema(), null, 2)}\n`);
  const plugins = await pluginFiles();
  for (const folder of PLUGIN_FOLDERS) rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of Object.entries(plugins)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
