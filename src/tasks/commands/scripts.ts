import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { join, parse, posix } from 'node:path';
import type { Context, Env } from '../../base/context.ts';
import { decodeText } from '../../base/encoding.ts';
import { codeOf, failed, isSystemError } from '../../base/errors.ts';
import { listFolder } from '../../base/files.ts';
import { table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { runAttached } from '../../base/process.ts';
import { didYouMean } from '../../base/suggest.ts';
import { clip, oneLine, shellWord } from '../../base/text.ts';
import { configPath, readSettings } from '../../config/config.ts';
import { PATHS } from '../../config/ownership.ts';
import { scriptsIn } from '../../git/project-files.ts';
import { commandEnv } from '../jobs/shell-command.ts';
import { ownConfig, type Situation, situate, trunkIfAny } from '../situation.ts';
import { valuesFor } from '../worktree/provision.ts';

interface Input {
  name?: string;
  args: string[];
  json?: boolean;
}

interface Script {
  name: string;
  path: string;
  /** The first comment after its `#!` line. */
  description: string;
}

type Result = Outcome & ({ dir: string; scripts: Script[] } | { script: string });

/** A script may be a large binary. */
function openingOf(path: string): Buffer {
  const [descriptor, bytes] = [openSync(path, 'r'), Buffer.alloc(2048)];
  try {
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

const COMMENT = /^#!.*\n(?:[ \t]*\n|#[ \t]*(?:shellcheck|-\*-).*\n)*(?:#+|\/\/+|""")[ \t]*(.*?)(?:""")?$/m;

function describe(folder: string, name: string): Script {
  const path = join(folder, name);
  const found = COMMENT.exec(decodeText(openingOf(path)));
  return { name, path, description: found?.index === 0 ? clip(oneLine(found[1] ?? ''), 200) : '' };
}

function choose(folder: string, name: string): string {
  const scripts = scriptsIn(folder);
  const answering = (names: string[]): string[] =>
    names.includes(name) ? [name] : names.filter((file) => parse(file).name === name);
  const [chosen, ...others] = answering(scripts);
  if (others.length)
    throw failed('ambiguous_script', `"${name}" could be ${[chosen, ...others].join(' or ')}.`, 'reins scripts');
  if (chosen) return join(folder, chosen);
  const [plain] = answering(listFolder(folder).flatMap((entry) => (entry.isFile() ? entry.name : [])));
  if (plain && !plain.startsWith('.')) {
    const path = join(folder, plain);
    throw failed('not_executable', `${path} is not executable.`, `chmod +x ${shellWord(path)}`);
  }
  const hint = didYouMean(name, [...scripts.map((file) => parse(file).name), ...scripts]);
  throw failed('unknown_script', `There is no script "${oneLine(name)}" in ${folder}.${hint}`, 'reins scripts');
}

/** The system would blame a missing file for these, or hand another language to the shell. */
function requireReadableShebang(path: string): void {
  const opening = openingOf(path);
  const raw = opening.toString('latin1');
  if (/^#!.*\r/.test(raw))
    throw failed('bad_script', `${path} has Windows line ends, so its #! line names no program. Save it with LF.`);
  if (!raw.startsWith('#!') && decodeText(opening).startsWith('#!'))
    throw failed(
      'bad_script',
      `${path} is UTF-16 or has a byte order mark, which hides its #! line. Save it as plain UTF-8.`,
    );
}

async function envFor(situation: Situation, folder: string): Promise<Env> {
  const { here, task } = situation;
  const values = {
    ...valuesFor({ worktree: here, config: await ownConfig(situation), identity: task ?? null }),
    PWD: here.root,
    REINS_ROOT: here.root,
    REINS_TOML: configPath(here.root),
    REINS_SCRIPTS_DIR: folder,
    REINS_TRUNK: trunkIfAny(situation, situation.homeConfig.repository.trunk)?.name ?? '',
  };
  try {
    return commandEnv(here, values);
  } catch (error) {
    // A sandbox may forbid the shim. The script then finds whichever reins is on the PATH.
    if (isSystemError(error)) return { ...here.env, ...values };
    throw error;
  }
}

export async function run({ name, args, json }: Input, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, warnings } = situation;
  const { settings } = await readSettings(here.root, 'scripts');
  const folder = join(here.root, posix.normalize(settings.dir ?? PATHS.scripts).replace(/\/$/, ''));
  if (name === undefined) {
    const scripts = scriptsIn(folder).map((file) => describe(folder, file));
    return { dir: folder, scripts, warnings, next: scripts.length ? 'reins scripts NAME' : null };
  }
  const script = choose(folder, name);
  requireReadableShebang(script);
  const env = await envFor(situation, folder);
  try {
    return { script, exitCode: await runAttached(script, args, { cwd: here.root, env, json }), warnings, next: null };
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || !existsSync(script)) throw error;
    throw failed('bad_script', `${script} could not be started: the program in its #! line is not on this machine.`);
  }
}

export function render(result: Result, style: Style): string {
  if ('script' in result) return '';
  if (!result.scripts.length) return `There are no scripts. Any executable file in ${style.path(result.dir)} is one.`;
  return table(result.scripts.map(({ name, description }) => [name, description])).join('\n');
}
