import { homedir } from 'node:os';
import type { Context } from '../base/context.ts';

function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? homedir(); // It was deleted under us.
  }
}

/** The context of a hook, which talks to nobody and reads no index. It refers to no feature, so it bundles alone. */
export function bareContext(): Context {
  const { env } = process;
  // `npm start` moves to the package's folder, and notes where the person was.
  const viaNpmStart = env.npm_lifecycle_event === 'start' && env.npm_package_name === 'reins';
  return {
    cwd: (viaNpmStart && env.INIT_CWD) || currentFolder(),
    // Windows calls it Path, and only the process's own variables ignore case.
    env: { ...env, ...(env.PATH && { PATH: env.PATH }) },
    home: homedir(),
    now: Date.now,
    terminal: null,
    stdin: null,
    progress: () => {},
    digests: async () => [],
  };
}
