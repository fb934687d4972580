import { existsSync, mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'smol-toml';
import { BIN, sandbox } from '../../support/sandbox.ts';
import { agentOf, type ClientName, CONNECTIONS, type Setup } from './connections.ts';
import type { Job } from './inside.ts';
import { isolate } from './isolate.ts';
import type { Script } from './model/script.ts';

function installed(client: ClientName): string {
  const folder = process.env.REINS_TEST_CLIENTS;
  if (folder && existsSync(join(folder, client))) return resolve(folder, client);
  throw new Error(
    `REINS_TEST_CLIENTS must name a folder that holds "${client}". .ci/run installs the clients and sets it.`,
  );
}

const isTable = (value: unknown) => value?.constructor === Object;

function merge(base, extra) {
  if (!isTable(base) || !isTable(extra)) return extra;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(extra).map(([key, value]) => [key, merge(base[key], value)])),
  };
}

/** A sandbox with reins and one real client on its PATH. */
export function clientBox(client: ClientName) {
  const box = sandbox();
  // Only what runs in isolation can find the client.
  const clientBin = join(box.root, 'client-bin');
  mkdirSync(clientBin);
  symlinkSync(installed(client), join(clientBin, agentOf(client)));
  symlinkSync(BIN, join(box.bin, 'reins'));
  const basics = {
    PATH: `${box.bin}:${clientBin}:/usr/bin:/bin`,
    XDG_RUNTIME_DIR: box.env.TMPDIR,
    SHELL: '/bin/bash',
    TERM: 'xterm',
    LANG: 'C.UTF-8',
    // Copilot would unpack itself into every new home. Each worker keeps one copy, beside the clients.
    COPILOT_PKG_CACHE_HOME: resolve(installed(client), '../../.cache', `copilot-${process.env.VITEST_POOL_ID}`),
  };
  let setup: Setup = { env: { ...box.env, ...basics }, files: {} };

  /** Adds to the user's settings for the client. */
  function configure(extra: Setup): void {
    setup = merge(setup, extra);
    for (const [path, content] of Object.entries(setup.files)) {
      const format = path.endsWith('.toml') ? stringify : JSON.stringify;
      box.write(path, typeof content === 'string' ? content : format(content));
    }
  }

  /** Runs a command in the repository, with the model following the script. */
  const withModel = (script: Script, command: string[], extra: Partial<Job> = {}) =>
    isolate({ command, script, cwd: box.repo, env: setup.env, reports: mkdtempSync(join(box.root, 'run-')), ...extra });

  /** The same for `reins … --json`; `status`, `requests` and `survivors` are added to the envelope. */
  function jsonWithModel(script: Script, args: string[]) {
    const { stdout, stderr, ...seen } = withModel(script, ['reins', ...args, '--json']);
    if (!stdout) throw new Error(`reins ${args.join(' ')} printed nothing: ${stderr}`);
    return { ...JSON.parse(stdout), ...seen };
  }

  configure(CONNECTIONS[client]);
  return { ...box, configure, withModel, jsonWithModel };
}
