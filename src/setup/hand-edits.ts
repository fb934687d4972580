import { posix } from 'node:path';
import { fields, string } from '../base/json.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import { type FileArtifact, isLocal } from '../clients/wiring.ts';
import { MERGE_DRIVER, PATHS } from '../config/ownership.ts';
import type { Installation } from './installation.ts';
import { possibleArtifacts } from './inventory.ts';
import { withoutMarker } from './marker.ts';
import { hashOf } from './saving.ts';

// Tells a person's edit in one of our blocks or files from what reins wrote earlier, in any clone.

const OUR_ATTRIBUTE = new RegExp(`^(?:\\S+|".*") (?:diff=markdown|merge=${MERGE_DRIVER}(?: linguist-generated)?)$`);
const CHECKSUM = /^(?:#|\/\/) reins:checksum (\w+)$/m;

/** Whether it names one of the paths that reins keeps on one machine. */
function isOurIgnore({ wirings, site, draft, config }: Installation, line: string): boolean {
  const path = /^!?\/(.+?)\/?$/.exec(line)?.[1]?.replace(/\\(.)/g, '$1');
  if (!path) return false;
  const worktrees = string(fields(fields(config).worktree).root);
  const ours = CLIENT_NAMES.flatMap((agent) => [
    `${wirings[agent].skillFolders(site)[0]}/*`,
    ...possibleArtifacts(wirings, agent, site).flatMap((artifact) =>
      isLocal(artifact) || artifact.kind === 'file' ? artifact.path : [],
    ),
  ]);
  const name = posix.parse(path).name;
  return [...ours, PATHS.schema, ...(worktrees ? [worktrees] : [])]
    .map((pattern) => pattern.replace('*', () => name))
    .some((own) => own === path || draft.tracked(own) === path);
}

/** Whether a block has a line that is not in `body`, and is of no kind that reins writes there. */
export function hasForeignLine(installation: Installation, path: string, current: string, body: string): boolean {
  // A pattern from an earlier release has fewer alternatives, and a list fewer variables.
  const partsOf = (line: string): string[] => line.replace(/\s/g, '').split(line.startsWith('env_vars') ? '"' : '|');
  const known = new Set(body.split('\n').flatMap(partsOf));
  const isOurs = (line: string): boolean =>
    path === '.gitattributes' ? OUR_ATTRIBUTE.test(line) : path.endsWith('ignore') && isOurIgnore(installation, line);
  return withoutMarker(current)
    .split('\n')
    .some((line) => line.trim() && !partsOf(line).every((part) => known.has(part)) && !isOurs(line.trim()));
}

/** Of a script, it leaves out what a formatter changes. */
export function checksumOf(text: string, comment: FileArtifact['comment']): string {
  const body = withoutMarker(text).replace(CHECKSUM, '').trim();
  return hashOf(comment === '//' ? body.replace(/[\s'";,()]/g, '') : body);
}

export const withChecksum = ({ body, comment }: FileArtifact): string =>
  `${body}\n${comment} reins:checksum ${checksumOf(body, comment)}\n`;

export const isEdited = (text: string, { body, comment }: FileArtifact): boolean =>
  ![CHECKSUM.exec(text)?.[1], checksumOf(body, comment)].includes(checksumOf(text, comment));
