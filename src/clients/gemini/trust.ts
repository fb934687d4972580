import { dirname, join } from 'node:path';
import { fields, items } from '../../base/json.ts';
import { isWithin } from '../../git/project.ts';
import { settingsAt } from '../settings.ts';
import type { Site, Trouble } from '../wiring.ts';

/** The rule for the nearest folder decides. */
function isTrusted(site: Site, root: string, file: string): boolean {
  const [nearest] = Object.entries(settingsAt(site, file))
    .filter(([folder, level]) => isWithin(root, level === 'TRUST_PARENT' ? dirname(folder) : folder))
    .sort(([a], [b]) => b.length - a.length);
  return nearest !== undefined && nearest[1] !== 'DO_NOT_TRUST';
}

export function distrust(site: Site, home: string): Trouble[] {
  const userSettings = join(home, 'settings.json');
  const troubles = [...(site.root ? ['.gemini/settings.json'] : []), userSettings].flatMap((file): Trouble[] => {
    const { enabled, disabled } = fields(settingsAt(site, file).hooksConfig);
    const off = enabled === false || items(disabled).includes('reins');
    return off
      ? [
          {
            file,
            problem: 'Gemini has the hooks switched off.',
            fix: 'Enable them under "hooksConfig".',
            silences: 'all',
          },
        ]
      : [];
  });
  const file = site.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? join(home, 'trustedFolders.json');
  const trustsAll =
    site.env.GEMINI_CLI_TRUST_WORKSPACE === 'true' ||
    fields(fields(settingsAt(site, userSettings).security).folderTrust).enabled === false;
  if (site.root && !trustsAll && !isTrusted(site, site.root, file))
    troubles.push({
      file,
      problem: 'Gemini does not trust this folder, so it ignores the hooks, skills and MCP server.',
      fix: 'Start gemini here and choose to trust the folder.',
      silences: 'all',
    });
  return troubles;
}
