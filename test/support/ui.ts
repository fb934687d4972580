import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { BIN } from './sandbox.ts';

/** Starts the built `reins ui` in a sandbox. It is ended after the test. */
export async function startUi(box, { args = [], cwd = box.repo, env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, 'ui', '--json', ...args], { cwd, env: { ...box.env, ...env } });
  const ended = once(child, 'close');
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  const [line] = await once(createInterface(child.stdout), 'line');
  const envelope = JSON.parse(line);
  const { origin, port, searchParams } = new URL(envelope.url);
  const token = searchParams.get('token');

  /** Unlike fetch, this sends the headers that it is given and no others. */
  const send = (path, { method = 'GET', headers = {}, body = undefined } = {}) =>
    new Promise((resolve, reject) => {
      const sent = request({ host: '127.0.0.1', port, path, method, headers, agent: false }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        const parsed = response.headers['content-type']?.includes('json') ? JSON.parse(text) : {};
        resolve({ ...parsed, status: response.statusCode, headers: response.headers, text });
      });
      sent.on('error', reject).end(body);
    });
  const headers = { authorization: `Bearer ${token}`, origin, 'content-type': 'application/json' };
  return {
    ...envelope,
    origin,
    token,
    headers,
    stop,
    send,
    view: (name, input = {}) =>
      send(`/api/${name}?${new URLSearchParams({ input: JSON.stringify(input) })}`, { headers }),
    act: (name, input) => send(`/api/${name}`, { method: 'POST', headers, body: JSON.stringify(input) }),
  };
}
