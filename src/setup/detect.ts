import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { foldersWith } from '../base/programs.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { callingAgents } from '../clients/registry.ts';
import type { Site } from '../clients/wiring.ts';
import type { Installation } from './installation.ts';
import { detectChecks } from './toolchains/checks.ts';
import { detectInstalls } from './toolchains/installs.ts';
import { ProjectFolder } from './toolchains/project-folder.ts';

/**
 * The agents that have files in the project, settings on this machine or a program on the PATH, or that are
 * calling.
 */
export function detectAgents({ site, scope, wirings }: Installation): ClientName[] {
  const calling = callingAgents(site.env).map(({ client }) => client);
  return CLIENT_NAMES.filter((name) => {
    const signs = [site, { ...site, root: null }].flatMap((where) => wirings[name].signs(where));
    return (
      calling.includes(name) ||
      signs.some((path) => existsSync(resolve(scope.base, path))) ||
      foldersWith(name, site.env).length
    );
  });
}

export interface Toolchain {
  /** By job. */
  checks: Record<string, string>;
  /** What a new worktree runs to get its dependencies. */
  installs: string[];
}

export function detectToolchain({ root, env }: Site): Toolchain {
  if (!root) return { checks: {}, installs: [] };
  const folder = new ProjectFolder(root, env);
  const checks = detectChecks(folder);
  return { checks, installs: detectInstalls(folder, Object.values(checks)).map(({ command }) => command) };
}
