import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { requireFormat } from '../base/append-log.ts';
import { decodeText } from '../base/encoding.ts';
import { failed, messageOf } from '../base/errors.ts';
import { listFolder, readBytes, temporaryFor } from '../base/files.ts';
import { frontMatterOf } from '../base/front-matter.ts';
import { type Fields, fields, number, string, tryParse } from '../base/json.ts';
import { packageFile } from '../base/package.ts';
import { didYouMean } from '../base/suggest.ts';
import { parseYaml } from '../base/yaml.ts';
import type { Skill } from '../clients/wiring.ts';
import type { Draft } from './draft.ts';
import type { Installation } from './installation.ts';
import { personalAmong } from './personal.ts';
import { hashOf, saveEdit } from './saving.ts';

/** In each copy: the hash of every file that reins put there. A folder without it is the person's. */
const MANIFEST = '.reins-skill.json';
const MOST_FILES = 2000;
const CODEX_POLICY = { path: 'agents/openai.yaml', text: 'policy:\n  allow_implicit_invocation: false\n' };

export interface SkillSource extends Skill {
  files: Map<string, { bytes: Buffer; executable: boolean }>;
  /** The person has their own on this machine alone. Tracked files provide for ours, but it is not copied here. */
  shadowed?: boolean;
}

function filesIn(folder: string, prefix = ''): string[] {
  return listFolder(join(folder, prefix)).flatMap((entry) => {
    if (entry.name === '.git' || entry.name === MANIFEST) return [];
    return entry.isDirectory() ? filesIn(folder, `${prefix}${entry.name}/`) : prefix + entry.name;
  });
}

/** Every value is text, so that a skill may be called 007. */
function parseSkill(text: string): { values: Fields; body: string } {
  const front = frontMatterOf(text);
  // Clients look for it on the first line only.
  if (front?.line !== 1) return { values: {}, body: text.trim() };
  return {
    values: fields(parseYaml(front.source, { schema: 'failsafe', uniqueKeys: false })),
    body: front.body.trim(),
  };
}

/** Throws where the skill breaks the Agent Skills specification. */
function readSkill(folder: string, name: string, admits: (file: string) => boolean): SkillSource {
  const paths = filesIn(folder);
  if (paths.length > MOST_FILES) throw new Error(`it has more than the limit of ${MOST_FILES} files`);
  const files: SkillSource['files'] = new Map();
  for (const path of paths.filter(admits)) {
    const stats = statSync(join(folder, path), { throwIfNoEntry: false });
    const bytes = stats?.isFile() && readBytes(join(folder, path));
    if (stats && bytes) files.set(path, { bytes, executable: (stats.mode & 0o100) > 0 });
  }
  const page = files.get('SKILL.md');
  if (!page) throw new Error('it has no SKILL.md');
  const text = decodeText(page.bytes);
  const { values, body } = parseSkill(text);
  const description = string(values.description).trim();
  if (!/^(?!.{65})[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name))
    throw new Error('its name must be up to 64 lowercase letters, digits and single hyphens');
  if (values.name !== name) throw new Error(`the front matter of its SKILL.md must say "name: ${name}"`);
  if (!description || description.length > 1024)
    throw new Error('its SKILL.md needs a description of up to 1024 characters');
  const userInvoked = string(values['disable-model-invocation']).toLowerCase() === 'true';
  // Clients do not find front matter behind a byte order mark, or in UTF-16.
  page.bytes = Buffer.from(text);
  if (userInvoked && !files.has(CODEX_POLICY.path))
    files.set(CODEX_POLICY.path, { bytes: Buffer.from(CODEX_POLICY.text), executable: false });
  return { name, description, body, userInvoked, files };
}

const foldersIn = (folder: string): string[] =>
  listFolder(folder)
    .flatMap((entry) => (entry.isFile() || entry.name.startsWith('.') ? [] : entry.name))
    .sort();

export const bundledSkills = (): SkillSource[] =>
  foldersIn(packageFile('skills')).map((name) => readSkill(packageFile(`skills/${name}`), name, () => true));

/** The bundled skills and the project's own, which replace them by name. */
function allSkills({ scope, draft, layout }: Installation): SkillSource[] {
  const skills = new Map(bundledSkills().map((skill) => [skill.name, skill]));
  const authored = scope.checkout && draft.admits(layout.skills) ? foldersIn(draft.locate(layout.skills)) : [];
  for (const name of authored) {
    const folder = `${layout.skills}/${name}`;
    if (!draft.admits(folder)) continue;
    try {
      skills.set(
        name,
        readSkill(draft.locate(folder), name, (file) => draft.admits(`${folder}/${file}`)),
      );
    } catch (error) {
      draft.warn(`The skill in ${folder} is left out: ${messageOf(error).split('\n')[0]?.replace(/[.:]$/, '')}.`);
    }
  }
  return [...skills.values()];
}

function isPersons(draft: Draft, folder: string): boolean {
  const names = listFolder(resolve(draft.scope.base, folder)).map(({ name }) => name);
  return names.includes('SKILL.md') && !names.includes(MANIFEST);
}

/**
 * The skills that the agents are to get. One of the person's own is never replaced, or hidden by another of its
 * name.
 */
export function chooseSkills(installation: Installation): SkillSource[] {
  const { draft, config, choices, wirings, site, layout } = installation;
  const skills = allSkills(installation);
  const names = skills.map(({ name }) => name);
  const { exclude = [] } = config.skills;
  for (const name of exclude.filter((excluded) => !names.includes(excluded)))
    draft.warn(`reins.toml: skills.exclude names "${name}", which is not a skill.${didYouMean(name, names)}`);
  const folders = [...new Set(choices.agents.flatMap((agent) => wirings[agent].skillFolders(site)))];
  if (site.root && folders.includes(layout.skills))
    throw failed('bad_config', `reins.toml: skills.dir must not be ${layout.skills}, where reins puts its copies.`);
  return skills.flatMap((skill) => {
    const { name } = skill;
    if (exclude.includes(name)) return [];
    const taken = folders.map((folder) => `${folder}/${name}`).filter((folder) => isPersons(draft, folder));
    if (!taken.length) return skill;
    draft.warn(`${taken[0]} is your own skill, so reins does not install its "${name}".`);
    const pages = taken.map((folder) => `${folder}/SKILL.md`);
    return personalAmong(installation, pages).length === pages.length ? { ...skill, shadowed: true } : [];
  });
}

function planCopy(draft: Draft, folder: string, skill: SkillSource | undefined): void {
  const manifest = `${folder}/${MANIFEST}`;
  const recorded = draft.text(manifest);
  const present = filesIn(draft.locate(folder)).map((path) => temporaryFor(path) ?? path);
  if (recorded === null && !skill) return;
  const stored = fields(tryParse(recorded));
  requireFormat(manifest, number(stored.v), 1);
  const hashes = fields(stored.files);
  const files = skill?.files ?? new Map();
  const listed = { v: 1, files: Object.fromEntries([...files].map(([path, { bytes }]) => [path, hashOf(bytes)])) };
  const why = { what: 'skill', local: true, group: `${folder}/` };
  const writeManifest = (): void => draft.write(manifest, skill ? Buffer.from(JSON.stringify(listed)) : null, why);

  // A run that is cut short must leave a folder that is known to be ours, and no file that looks edited.
  if (recorded === null) writeManifest();
  for (const path of new Set([...files.keys(), ...present.filter((name) => Object.hasOwn(hashes, name))])) {
    const [current, wanted] = [draft.bytes(`${folder}/${path}`), files.get(path)];
    if (current && !wanted?.bytes.equals(current) && hashOf(current) !== hashes[path])
      saveEdit(
        draft,
        `${folder}/${path}`,
        skill && draft.scope.checkout ? "To keep it, make the skill one of the project's own." : '',
      );
    draft.write(`${folder}/${path}`, wanted?.bytes ?? null, { ...why, mode: wanted?.executable ? 0o755 : undefined });
  }
  writeManifest();
}

/** Copies the skills to where the agents look, and removes earlier copies. Returns the folders of the copies. */
export function planSkills({ draft, choices, wirings, site }: Installation, skills: SkillSource[]): string[] {
  const wanted = new Set(choices.agents.map((agent) => wirings[agent].skillFolders(site)[0]));
  const all = new Set([...wanted, ...Object.values(wirings).map((wiring) => wiring.skillFolders(site)[0])]);
  const done = new Set<string>();
  return [...all].flatMap((folder) => {
    // One folder is often a link to the other.
    if (done.has(draft.locate(folder)) || !(wanted.has(folder) ? draft.admits(folder) : draft.reaches(folder)))
      return [];
    done.add(draft.locate(folder));
    const copies = wanted.has(folder) ? skills : [];
    for (const name of new Set([...copies.map((skill) => skill.name), ...foldersIn(draft.locate(folder))])) {
      const skill = copies.find((copy) => copy.name === name && !copy.shadowed);
      const target = draft.locate(`${folder}/${name}`);
      // A link in here is the person's, and so is whatever it leads to.
      if (target === join(draft.locate(folder), name) && (skill || !isPersons(draft, target)))
        planCopy(draft, `${folder}/${name}`, skill);
    }
    return copies.map(({ name }) => `${folder}/${name}`);
  });
}
