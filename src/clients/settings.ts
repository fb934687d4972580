import { parse } from 'jsonc-parser';
import { type Fields, fields } from '../base/json.ts';
import type { Site } from './wiring.ts';

/** As much of a client's JSON settings as can be read. */
export const settingsAt = (site: Site, path: string): Fields => fields(parse(site.read(path) ?? ''));

/** Claude Code and Copilot list a plugin as `NAME@MARKETPLACE`. The first file that names ours decides. */
export function enablesPlugin(site: Site, paths: string[]): boolean {
  const plugins = paths.flatMap((path) => Object.entries(fields(settingsAt(site, path).enabledPlugins)));
  return plugins.find(([name]) => name.startsWith('reins@'))?.[1] === true;
}
