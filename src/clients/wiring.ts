import type { Place } from '../base/locations.ts';
import type { Dialect, Moment } from './dialect.ts';
import { type HookCommand, hookCommand, hookPrefix } from './hook-command.ts';
import type { ClientName } from './names.ts';

/** Where reins is being installed. Paths are from the project's top, or absolute for the user's own settings. */
export interface Site extends Place {
  /** Null for the user's own settings. */
  root: string | null;
  /** A file's text, or null. */
  read(path: string): string | null;
}

export interface Skill {
  name: string;
  description: string;
  /** What follows the front matter. */
  body: string;
  /** Only the person may start it. */
  userInvoked: boolean;
}

export interface WiringRequest {
  site: Site;
  agents: ClientName[];
  skills: Skill[];
  /** Instruction files that this client loaded until reins created another. */
  hidden: string[];
}

/** What decides the hooks' commands. */
export interface HookSource {
  site: Pick<Site, 'root'>;
  /** They are for the plugin. */
  plugin?: boolean;
}

export interface JsonEntry {
  /** The keys that lead to it. In a list, the last is the item itself, or text that only this item holds. */
  at: string[];
  value: unknown;
  inList?: boolean;
  /** For a hook: the `matcher` that an earlier release gave it. Any other is the person's. */
  formerMatcher?: string;
  /** What is lost if the person's settings leave no room for it. Without this, that stops the run. */
  without?: string;
}

interface Described {
  path: string;
  /** For the registry: what reins keeps there. */
  purpose: string;
}

export interface JsonArtifact extends Described {
  kind: 'json';
  entries: JsonEntry[];
  /** What a new file starts with. */
  scaffold?: Record<string, unknown>;
  trailingCommas?: boolean;
  /** The shared file whose entries this one repeats for one machine. Git ignores it. */
  repeats?: string;
}

/** A marked block in a file with `#` comments. */
export interface BlockArtifact extends Described {
  kind: 'block';
  body: string;
  /** In a TOML file: the table that the block defines. */
  table?: string[];
}

/** One whole file. A `*` in the registry's path stands for a skill's name. */
export interface FileArtifact extends Described {
  kind: 'file';
  body: string;
  comment: '#' | '//';
  /** Kept out of Git. */
  local?: boolean;
}

/** A file that the client itself keeps for one machine. */
interface ProviderFile extends Described {
  kind: 'provider';
  /** reins keeps it out of Git. Otherwise the client does, and writes it only because of a file of ours. */
  ignore: boolean;
}

export type Artifact = JsonArtifact | BlockArtifact | FileArtifact | ProviderFile;

/** A folder in the client's home, all of it reins's, that serves every project that is set up. */
export interface Companion {
  /** The client's home. Somebody who does not use the client gets no companion. */
  home: string;
  folder: string;
  purpose: string;
  /** JSON files, by their path in the folder. */
  files: Record<string, object>;
}

/** Which instruction files a client reads. */
export interface InstructionHabits {
  /** The file that it is best known to read. */
  own: string;
  /** Those that it reads of the usual files at a project's top. */
  loads(exists: (name: string) => boolean, site: Site): string[];
  /** Its other files in a project, or else the user's own. A name that ends in `/` is a folder of them. */
  also(site: Site): string[];
  /** The names that it reads in a subfolder too. */
  nested: string[];
  /** The files in which it follows `@path`. */
  importsIn: string[];
  /** It also follows `@path#anchor`. */
  importsAnchored?: boolean;
  /** It loads only one of several files with the same text. */
  mergesCopies?: boolean;
  /** Its settings can name a file that another hides. */
  recoversHidden?: boolean;
  /** It reads no more than this. */
  byteLimit?: number;
}

/** Why a client will not run what reins gave it. */
export interface Trouble {
  file: string;
  problem: string;
  fix: string;
  /** The moments at which it keeps the hooks from running, or `all`. */
  silences?: Moment[] | 'all';
}

/** How reins gets into one client. */
export interface Wiring {
  /** Paths that show that the client is in use: in a project, or else on this machine. */
  signs(site: Site): string[];
  instructions: InstructionHabits;
  /** The folders in which it finds skills. reins writes to the first. */
  skillFolders(site: Site): [string, ...string[]];
  /** The file that has it call the hooks. */
  hooksFile(site: Site): string;
  artifacts(request: WiringRequest): Artifact[];
  companion?(site: Site): Companion;
  /** Whether the person has the plugin of reins installed and switched on. */
  hasPlugin?(site: Site): boolean;
  troubles(site: Site): Trouble[] | Promise<Trouble[]>;
}

export const MCP_SERVER = { command: 'reins', args: ['mcp'] };

export const mcpEntry = (value: object = MCP_SERVER): JsonEntry => ({ at: ['mcpServers', 'reins'], value });

export const HOOK_SECONDS = 15;

export { hookPrefix };

/** The first release had the hook before a tool called for these tools only. */
const FORMER_MATCHERS: Partial<Record<ClientName, string>> = {
  claude: 'Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit',
  codex: 'Bash|apply_patch',
  gemini: 'run_shell_command|replace|write_file',
  copilot: 'bash|powershell|edit|create|apply_patch|str_replace_editor',
  cursor: 'Write|Edit|StrReplace|ApplyPatch|Delete',
};

/** Puts a command in a client's form. */
export type HookShape = (command: HookCommand, moment: Moment, event: string) => object;

/** One entry under `hooks` for each event that reins listens to. */
export function hookEntries(
  client: ClientName,
  { events }: Dialect,
  { site, plugin }: HookSource,
  shape: HookShape,
): JsonEntry[] {
  return Object.entries(events).map(([event, moment]) => {
    const command = hookCommand(
      `${hookPrefix(client)} ${event}${site.root ? '' : ' --user'}${plugin ? ' --plugin' : ''}`,
    );
    const at = ['hooks', event, hookPrefix(client)];
    return { at, value: shape(command, moment, event), inList: true, formerMatcher: FORMER_MATCHERS[client] };
  });
}

/** The same entries as a whole file. */
export const hooksOf = (entries: JsonEntry[]): { hooks: Record<string, unknown[]> } => ({
  hooks: Object.fromEntries(entries.map(({ at: [, event], value }) => [event, [value]])),
});

/** Whether reins has Git ignore it. */
export function isLocal(artifact: Artifact): boolean {
  if (artifact.kind === 'provider') return artifact.ignore;
  return artifact.kind === 'json' ? Boolean(artifact.repeats) : artifact.kind === 'file' && Boolean(artifact.local);
}

export const listEntry = (at: string[], value: string): JsonEntry => ({ at: [...at, value], value, inList: true });

/** The folder that five of the clients share. */
export const sharedSkills = ({ root, home }: Site): string => (root ? '.agents/skills' : `${home}/.agents/skills`);
