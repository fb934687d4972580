// The plugin that stands in for hook commands. It only calls `reins hook`, and says nothing if that fails.

const shared = (user: boolean): string => `\
import { execFile } from 'node:child_process';

// On Windows reins is a .cmd file, which only a shell can start. That shell must not look for it in the project.
const launch = { shell: process.platform === 'win32', env: { ...process.env, NoDefaultCurrentDirectoryInExePath: '1' } };

const connect = (cwd) => {
  // Runs: reins hook opencode EVENT
  const hook = (event, id, details) =>
    new Promise((resolve) => {
      const args = ['hook', 'opencode', event${user ? ", '--user'" : ''}];
      const child = execFile('reins', args, { ...launch, cwd, timeout: 15000 }, (_, stdout) => resolve(stdout));
      child.stdin?.on('error', () => {}).end(JSON.stringify({ session_id: id, cwd, ...details }));
    })
      .then((stdout) => JSON.parse(stdout))
      .catch(() => ({}));
  const contexts = new Map();
  return {
    hook,
    async contextOf(id) {
      if (!contexts.get(id)) contexts.set(id, hook('SessionStart', id));
      return (await contexts.get(id)).additionalContext;
    },
    compacted: (id) => void contexts.set(id, null),
    // OpenCode has no end of a session, only of its work in a folder.
    async dispose() {
      await Promise.all([...contexts.keys()].map((id) => hook('SessionEnd', id)));
    },
  };
};`;

const VERSION_1 = `\
// OpenCode 1
const server = async ({ client, directory }) => {
  const { hook, contextOf, compacted, dispose } = connect(directory);
  const turns = new Map();
  const warnings = new Map();
  const sendBack = async (id, details, noReply) => {
    const { reason } = turns.has(id) ? await hook('Stop', id, details) : {};
    const body = { ...turns.get(id), noReply, parts: [{ type: 'text', text: reason, synthetic: true }] };
    if (reason) await client.session.prompt({ path: { id }, body }).catch(() => {});
  };
  const hear = async (id, parts) => {
    const prompt = parts.flatMap(({ type, text, synthetic }) => (type === 'text' && !synthetic ? text : [])).join('\\n');
    if (!prompt || (await client.session.get({ path: { id } })).data.parentID) return;
    const { systemMessage: message } = await hook('UserPromptSubmit', id, { prompt });
    if (message) await client.tui.showToast({ body: { message, variant: 'info', duration: 10000 } });
  };
  return {
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const text = await contextOf(sessionID);
      if (text) system.push(text);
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
    async 'chat.message'({ sessionID }, { message: { agent, model, system, tools }, parts }) {
      turns.set(sessionID, { agent, model, system, tools, variant: model?.variant });
      await hear(sessionID, parts).catch(() => {});
    },
    // It does not wait for a plugin at the end of a turn. It does here, and goes on if a message has come.
    async 'experimental.text.complete'({ sessionID }, { text }) {
      if (text.trim()) await sendBack(sessionID, { last_assistant_message: text }, true);
    },
    async event({ event }) {
      if (event.type === 'session.compacted') compacted(event.properties.sessionID);
      // Only now is it known that no call follows the text.
      if (event.type === 'session.idle') await sendBack(event.properties.sessionID, {}, false);
    },
    dispose,
  };
};`;

const VERSION_2 = `\
// OpenCode 2. Version 1 calls this too, without "tool".
const setup = async ({ location, permission, session, tool }) => {
  if (!tool) return;
  const { hook, contextOf, compacted, dispose } = connect(location.directory);
  const warnings = new Map();
  const hear = async (sessionID, prompt) => {
    if ((await session.get({ sessionID })).parentID) return;
    const { systemMessage: description } = await hook('UserPromptSubmit', sessionID, { prompt });
    // The person sees the description, and the model the text.
    const text = 'reins has noted a rule for the user to review later. That needs nothing from you.';
    if (description) await session.synthetic({ sessionID, description, text, resume: false });
  };
  await session.hook('prompt', ({ sessionID, prompt }) => hear(sessionID, prompt.text).catch(() => {}));
  await session.hook('context', async ({ sessionID, system }) => {
    const text = await contextOf(sessionID);
    if (text) system.push({ type: 'text', text });
  });
  await session.hook('compaction', ({ sessionID }) => compacted(sessionID));
  await permission.hook('evaluate', (request) => {
    if (request.metadata?.reins) request.effect = 'ask';
  });
  await tool.hook('execute.before', async ({ tool: name, input, sessionID, agent, messageID, id }) => {
    const event = permission.assert ? 'BeforeTool' : 'PreToolUse';
    const { decision, reason, additionalContext } = await hook(event, sessionID, { tool_name: name, tool_input: input });
    if (additionalContext) warnings.set(id, additionalContext);
    if (!reason) return;
    if (decision !== 'ask') throw new Error(reason);
    // Its dialog shows only the action's name, so that holds the reason, less the last line of advice.
    const action = name + ': ' + reason.replace(/\\n.*$/, '').replaceAll('\\n', ' ');
    const request = { action, resources: [input.command ?? input.path ?? name] };
    const about = { sessionID, agent, metadata: { reins: true }, source: { type: 'tool', messageID, id } };
    await permission.assert({ ...request, ...about }).catch((refusal) => {
      throw new Error(reason + '\\n' + (refusal?.feedback ?? 'It was not approved.'));
    });
  });
  await tool.hook('execute.after', ({ id, result }) => {
    const text = warnings.get(id);
    if (!result || !warnings.delete(id)) return;
    const { content = JSON.stringify(result.output) ?? '' } = result;
    result.content = [...(Array.isArray(content) ? content : [{ type: 'text', text: content }]), { type: 'text', text }];
  });
  await session.hook('experimental.idle', async ({ sessionID }) => {
    const { reason } = await hook('Stop', sessionID);
    if (reason) await session.synthetic({ sessionID, text: reason, description: reason }).catch(() => {});
  });
  return dispose;
};`;

/** A project's plugin and the user's may both be loaded, so each has an id of its own. */
export const pluginSource = ({ user }: { user: boolean }): string =>
  [
    shared(user),
    VERSION_1,
    VERSION_2,
    `export default { id: '${user ? 'reins-user' : 'reins'}', server, setup };`,
  ].join('\n\n');
