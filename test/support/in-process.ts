import { expect } from 'vitest';
import { loadDigests } from '../../src/cli/digests.ts';
import { execute } from '../../src/cli/execute.ts';
import { GROUPS } from '../../src/cli/table.ts';
import { respond } from '../../src/hooks/respond.ts';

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

/** The sandbox with a `run`, `json`, `ok` and `hook` that stay in this process, and so must be awaited. */
export function inProcess(box) {
  async function run(args, options = {}, asJson = false) {
    const { exitCode, ...printed } = await runInside(box, GROUPS, args, asJson, options);
    return { ...printed, status: exitCode };
  }
  async function json(args, options = {}) {
    const { stdout, status } = await run(args, options, true);
    return { ...JSON.parse(stdout), status };
  }
  /** Runs a command that must succeed. */
  async function ok(args, options = {}) {
    const result = await json(args, options);
    expect(result, result.detail).toMatchObject({ ok: true, status: 0 });
    return result;
  }
  /** The reply to a line such as `claude Stop --user`, or null for silence. */
  function hook(line, input = {}, { cwd = box.repo, env = {}, now = Date.now } = {}) {
    const [client, event, flag] = line.split(' ');
    const request = { client, event, user: flag === '--user', input: JSON.stringify(input) };
    return respond(request, { cwd, home: box.home, env: { ...box.env, ...env }, now });
  }
  return { ...box, run, json, ok, hook };
}
