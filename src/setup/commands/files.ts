import type { Context } from '../../base/context.ts';
import { indent, table } from '../../base/layout.ts';
import { cacheHome, dataHome, tempFolder } from '../../base/locations.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { type Area, DEFAULT_LAYOUT } from '../../config/ownership.ts';
import { openInstallation } from '../installation.ts';
import { inventory, type Listed } from '../inventory.ts';
import { findProjectScope, userScope } from '../scope.ts';

interface Result extends Outcome {
  files: Listed[];
  /** The folder that each area's paths start from. */
  folders: Partial<Record<Area, string>>;
}

export const AREAS: Record<Area, string> = {
  project: 'In the project',
  git: "In Git's directory",
  'git-setting': 'Git settings of one clone',
  ref: 'Git refs',
  user: "In the agents' own settings, mostly after setup --user",
  data: 'Private records',
  cache: 'In the cache',
  temp: 'Temporary files',
};

export async function run(_: object, context: Context): Promise<Result> {
  const scope = findProjectScope(context);
  const { wirings, site, layout, draft } = await openInstallation(context, scope ?? userScope(context));
  return {
    files: inventory(wirings, site, scope ? layout : DEFAULT_LAYOUT),
    folders: {
      project: scope?.base,
      git: scope?.checkout?.commonDir,
      data: dataHome(context),
      cache: cacheHome(context),
      temp: tempFolder(context),
    },
    warnings: draft.warnings,
    next: 'reins doctor',
  };
}

export function render({ files, folders }: Result, style: Style): string {
  const sections = Object.entries(AREAS).map(([area, title]) => {
    const rows = files.filter((row) => row.area === area);
    const cells = rows.map(({ path, bucket, provenance, lifetime }) => [
      style.path(path),
      bucket,
      provenance ?? '-',
      lifetime,
    ]);
    const folder = folders[area as Area];
    // A cap or an expiry is worth a line of its own.
    const lines = table(cells).flatMap((line, at) => {
      const purpose = rows[at]?.purpose ?? '';
      return /\d/.test(purpose) ? [line, style.dim(`  ${purpose}`)] : line;
    });
    return `${style.bold(title)}${folder ? ` (${style.path(folder)})` : ''}\n${indent(lines.join('\n'), 2)}`;
  });
  return [
    'Path, owner, provenance class and lifetime, with any cap or expiry. --json adds what each is for.',
    ...sections,
  ].join('\n\n');
}
