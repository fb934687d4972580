import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import type { Artifact, Site, WiringRequest } from '../clients/wiring.ts';
import { coreRows, type Layout, type Owned } from '../config/ownership.ts';
import type { Wirings } from './installation.ts';

export interface Listed extends Owned {
  /** The clients that it is for. Empty if it does not depend on them. */
  agents: ClientName[];
}

const ANY_SKILL = { name: '*', description: '', body: '', userInvoked: true };

/** Every artifact that a client can have here, with `*` for a skill's name. Where a client has a choice, both. */
export function possibleArtifacts(wirings: Wirings, agent: ClientName, site: Site): Artifact[] {
  const request: WiringRequest = { site, agents: [agent], skills: [ANY_SKILL], hidden: [] };
  const worlds: Site['read'][] = [() => null, () => '', (path) => (path.startsWith('.mcp') ? null : '')];
  const artifacts = worlds.flatMap((read) => wirings[agent].artifacts({ ...request, site: { ...site, read } }));
  return artifacts.filter(({ path }, index) => artifacts.findIndex((other) => other.path === path) === index);
}

const OWNERSHIP: Record<Artifact['kind'], Pick<Owned, 'bucket' | 'provenance' | 'lifetime'>> = {
  json: { bucket: 'shared', provenance: 'comment-incapable', lifetime: 'installation' },
  block: { bucket: 'shared', provenance: 'comment-capable', lifetime: 'installation' },
  file: { bucket: 'generated', provenance: 'comment-capable', lifetime: 'installation' },
  provider: { bucket: 'provider-local', provenance: null, lifetime: 'user' },
};

function clientRows(wirings: Wirings, site: Site): Listed[] {
  const area = site.root ? 'project' : 'user';
  const rows = new Map<string, Listed>();
  for (const agent of CLIENT_NAMES) {
    const skills: Owned = {
      area,
      path: `${wirings[agent].skillFolders(site)[0]}/*/**`,
      bucket: 'generated',
      provenance: 'context-loaded',
      lifetime: 'installation',
      purpose: 'Copies of skills. A folder without `.reins-skill.json` is yours, and is never touched.',
    };
    const files = possibleArtifacts(wirings, agent, site).map(
      ({ kind, path, purpose }): Owned => ({ area, path, ...OWNERSHIP[kind], purpose }),
    );
    const companion = site.root ? undefined : wirings[agent].companion?.(site);
    if (companion)
      files.push({
        ...skills,
        path: `${companion.folder}/**`,
        provenance: 'comment-incapable',
        purpose: companion.purpose,
      });
    for (const row of [...files, skills])
      rows.set(row.path, { ...row, agents: [...(rows.get(row.path)?.agents ?? []), agent] });
  }
  return [...rows.values()];
}

/** The whole registry: for a project with this layout, and for the user. */
export const inventory = (wirings: Wirings, site: Site, layout: Layout): Listed[] => [
  ...coreRows(layout).map((row) => ({ ...row, agents: [] })),
  ...clientRows(wirings, { ...site, root: site.root ?? '.' }),
  ...clientRows(wirings, { ...site, root: null }),
];
