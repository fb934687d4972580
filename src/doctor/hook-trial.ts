import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { isSystemError } from '../base/errors.ts';
import { makePrivateFolder, writeAtomic } from '../base/files.ts';
import { cacheHome } from '../base/locations.ts';
import { run } from '../base/process.ts';
import { REFUSAL } from '../clients/guard-marks.ts';
import { hookPrefix, isPlainHook } from '../clients/hook-command.ts';
import type { ClientName } from '../clients/names.ts';
import { pluginSource } from '../clients/opencode/plugin.ts';
import { settingsAt } from '../clients/settings.ts';
import { HOOK_SECONDS, type Site } from '../clients/wiring.ts';
import { formatNote } from '../notes/format.ts';
import { privateFolder } from '../notes/notes.ts';
import { ruleFields } from '../rules/fields.ts';

// Runs a hook as its client would, on a command that a guard in a throwaway data folder forbids. The command is never run.

/** `changed`: the project's hook is not as reins writes it. `not-tried`: there is none, or nowhere to put the guard. */
export type TrialResult = 'refused' | 'let-through' | 'changed' | 'not-tried';

const command = 'reins-doctor-trial';
const GUARD = formatNote(ruleFields({ kind: 'deny-command', command }), 'Doctor is trying this hook.', 1);

/** Each client's event before a command, and what it sends. */
const SAMPLES: Record<Exclude<ClientName, 'opencode'>, [event: string, input: object]> = {
  claude: ['PreToolUse', { tool_name: 'Bash', tool_input: { command } }],
  codex: ['PreToolUse', { tool_name: 'Bash', tool_input: { command } }],
  gemini: ['BeforeTool', { tool_name: 'run_shell_command', tool_input: { command } }],
  copilot: ['preToolUse', { toolName: 'bash', toolArgs: { command } }],
  cursor: ['beforeShellExecution', { command }],
};

/** Loads OpenCode's plugin from standard input, and prints what it throws. */
const PLUGIN_HOST = `
const source = (await import('node:fs')).readFileSync(0, 'base64');
const { default: plugin } = await import('data:text/javascript;base64,' + source);
const hooks = await plugin.server({ directory: process.cwd() });
await hooks['tool.execute.before']({ tool: 'bash' }, { args: { command: '${command}' } }).catch(console.log);`;

const IS_WINDOWS = process.platform === 'win32';
/** The keys that may hold a hook's command on this system, the one that a client prefers first. */
const COMMAND_KEYS = IS_WINDOWS ? ['commandWindows', 'powershell', 'command'] : ['bash', 'command'];

interface Launch {
  program: string;
  args: string[];
  input: string;
  /** It is nothing but what reins writes. */
  isPlain: boolean;
}

/** The first command in these settings that holds the words. */
function commandIn(settings: unknown, words: string): string | undefined {
  if (typeof settings !== 'object' || settings === null) return undefined;
  const own = COMMAND_KEYS.map((key) => Reflect.get(settings, key)).find((value) => typeof value === 'string');
  if (own?.includes(words)) return own;
  return Object.values(settings)
    .map((inner) => commandIn(inner, words))
    .find(Boolean);
}

function pluginLaunch(site: Site, file: string): Launch {
  const input = site.read(file) ?? '';
  const code = (source: string): string =>
    source
      .replace(/^\/\/.*/gm, '')
      .replaceAll('\r', '')
      .trim();
  const isPlain = code(input) === code(pluginSource({ user: !site.root }));
  return { program: process.execPath, args: ['--input-type=module', '--eval', PLUGIN_HOST], input, isPlain };
}

function launchOf(client: ClientName, site: Site, file: string, cwd: string): Launch | null {
  if (client === 'opencode') return pluginLaunch(site, file);
  const [event, sample] = SAMPLES[client];
  const line = commandIn(settingsAt(site, file).hooks, `${hookPrefix(client)} ${event}`);
  if (!line) return null;
  const [program, ...options] = IS_WINDOWS ? ['powershell.exe', '-NoProfile', '-Command'] : ['/bin/sh', '-c'];
  return { program, args: [...options, line], input: JSON.stringify({ ...sample, cwd }), isPlain: isPlainHook(line) };
}

async function tryIn(
  folder: string,
  { program, args, input }: Launch,
  cwd: string,
  context: Context,
): Promise<TrialResult> {
  const data = join(folder, 'data');
  writeAtomic(join(data, privateFolder(null), 'guard-trial.md'), GUARD, { derived: true });
  const env = { ...context.env, REINS_HOME: data, XDG_CACHE_HOME: join(folder, 'cache'), REINS_KEEP: 'off' };
  const { exitCode, stdout } = await run(program, args, { cwd, env, input, timeoutMs: HOOK_SECONDS * 1000 });
  return exitCode === 0 && stdout.includes(REFUSAL) ? 'refused' : 'let-through';
}

export async function tryHook(client: ClientName, site: Site, file: string, context: Context): Promise<TrialResult> {
  const cwd = site.root ?? context.cwd;
  const launch = launchOf(client, site, file, cwd);
  if (!launch) return 'not-tried';
  // A project's settings may have come with a clone. A client asks before it trusts them, and doctor cannot.
  if (site.root && !launch.isPlain) return 'changed';
  let folder: string | undefined;
  try {
    makePrivateFolder(cacheHome(context));
    folder = mkdtempSync(join(cacheHome(context), 'trial-'));
    return await tryIn(folder, launch, cwd, context);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return 'not-tried';
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
