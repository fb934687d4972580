import { loadDigests } from '../../src/cli/digests.ts';
import { execute } from '../../src/cli/execute.ts';

/** Runs a command line in this process, which is quicker than the built program and lets a test play the person. */
export const runInside = (box, groups, args, json, { env = {}, ...given } = {}) =>
  execute(
    groups,
    args,
    {
      cwd: box.repo,
      home: box.home,
      now: Date.now,
      terminal: null,
      stdin: null,
      progress() {},
      digests: loadDigests,
      ...given,
      env: { ...box.env, ...env },
    },
    { json, colour: false, width: 100 },
  );
