const AT_THE_END = `
    // OpenCode has no end of a session, only of its own run.
    async dispose() {
      await Promise.all([...contexts.keys()].map((id) => hook('SessionEnd', id)));
    },`;

/** The plugin that stands in for hook commands. It only calls `reins hook`, and says nothing if that fails. */
export const pluginSource = ({ user, homework }: { user: boolean; homework: boolean }): string => `\
import { execFile } from 'node:child_process';

export const Reins = async ({ directory }) => {
  // Runs: reins hook opencode EVENT
  const hook = (event, id) =>
    new Promise((resolve) => {
      const args = ['hook', 'opencode', event${user ? ", '--user'" : ''}];
      const child = execFile('reins', args, { cwd: directory, timeout: 15000 }, (_, stdout) => resolve(stdout));
      child.stdin?.on('error', () => {}).end(JSON.stringify({ session_id: id, cwd: directory }));
    })
      .then((stdout) => JSON.parse(stdout).additionalContext)
      .catch(() => '');
  const contexts = new Map();
  return {
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      if (!contexts.get(sessionID)) contexts.set(sessionID, hook('SessionStart', sessionID));
      const context = await contexts.get(sessionID);
      if (context) system.push(context);
    },
    async event({ event }) {
      if (event.type === 'session.compacted') contexts.set(event.properties.sessionID, null);
    },${homework ? AT_THE_END : ''}
  };
};`;
