/** The plugin that stands in for hook commands. It only calls `reins hook`, and says nothing if that fails. */
export const pluginSource = ({ user }: { user: boolean }): string => `\
import { execFile } from 'node:child_process';

export const Reins = async ({ client, directory }) => {
  // Runs: reins hook opencode EVENT
  const hook = (event, id, details) =>
    new Promise((resolve) => {
      const args = ['hook', 'opencode', event${user ? ", '--user'" : ''}];
      const child = execFile('reins', args, { cwd: directory, timeout: 15000 }, (_, stdout) => resolve(stdout));
      child.stdin?.on('error', () => {}).end(JSON.stringify({ session_id: id, cwd: directory, ...details }));
    })
      .then((stdout) => JSON.parse(stdout))
      .catch(() => ({}));
  const contexts = new Map();
  const turns = new Map();
  const warnings = new Map();
  const sendBack = async (id, details, noReply) => {
    const { reason } = turns.has(id) ? await hook('Stop', id, details) : {};
    const body = { ...turns.get(id), noReply, parts: [{ type: 'text', text: reason, synthetic: true }] };
    if (reason) await client.session.prompt({ path: { id }, body }).catch(() => {});
  };
  return {
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      if (!contexts.get(sessionID)) contexts.set(sessionID, hook('SessionStart', sessionID));
      const { additionalContext } = await contexts.get(sessionID);
      if (additionalContext) system.push(additionalContext);
    },
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const { reason, additionalContext } = await hook('PreToolUse', sessionID, { tool_name: tool, tool_input: args });
      if (reason) throw new Error(reason);
      if (additionalContext) warnings.set(callID, additionalContext);
    },
    async 'tool.execute.after'({ callID }, result) {
      const text = warnings.get(callID);
      if (!warnings.delete(callID)) return;
      if (Array.isArray(result.content)) result.content.push({ type: 'text', text });
      else result.output += '\\n\\n' + text;
    },
    async 'chat.message'({ sessionID }, { message: { agent, model, system, tools } }) {
      turns.set(sessionID, { agent, model, system, tools, variant: model?.variant });
    },
    // OpenCode does not wait for a plugin at the end of a turn. It does here, and goes on if a message has come.
    async 'experimental.text.complete'({ sessionID }, { text }) {
      if (text.trim()) await sendBack(sessionID, { last_assistant_message: text }, true);
    },
    async event({ event }) {
      if (event.type === 'session.compacted') contexts.set(event.properties.sessionID, null);
      // Only now is it known that no call follows the text.
      if (event.type === 'session.idle') await sendBack(event.properties.sessionID, {}, false);
    },
    // OpenCode has no end of a session, only of its own run.
    async dispose() {
      await Promise.all([...contexts.keys()].map((id) => hook('SessionEnd', id)));
    },
  };
};`;
