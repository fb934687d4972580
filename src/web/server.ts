import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Context } from '../base/context.ts';
import { codeOf, EXIT, messageOf, ReinsError, refused } from '../base/errors.ts';
import { tryParse } from '../base/json.ts';
import { packageFile } from '../base/package.ts';
import { redact } from '../base/redact.ts';
import { safeJson } from '../base/text.ts';
import { outlivingWorktree } from '../inbox/tasks.ts';
import { Actor } from './actor.ts';
import { isSecret, Refusal, requireOwnPage, requireToken } from './admission.ts';
import { viewReader } from './views.ts';

const BODY_BYTES = 64 * 1024;
const JSON_TYPE = 'application/json';

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  'Cache-Control': 'no-store',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/** Every file that is served. A request never names a path on the disk. */
const FILES = new Map<string, [name: string, type: string]>([
  ['/', ['index.html', 'text/html']],
  ['/page.js', ['page.js', 'text/javascript']],
  ['/page.css', ['page.css', 'text/css']],
  ['/icon.svg', ['icon.svg', 'image/svg+xml']],
]);

interface Reply {
  status: number;
  type: string;
  body: string;
  location?: string;
}

interface Served {
  url: string;
  /** For a browser's command line, which other users of the machine can read. It leads to `url` once. */
  launchUrl: string;
  port: number;
  server: Server;
}

const json = (status: number, value: object): Reply => ({ status, type: JSON_TYPE, body: safeJson(value) });

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  if (request.headers['content-type']?.split(';')[0] !== JSON_TYPE)
    throw new Refusal(415, 'usage', `The body must be ${JSON_TYPE}.`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > BODY_BYTES) throw new Refusal(413, 'too_large', 'A request can have at most 64 KiB.');
    chunks.push(chunk);
  }
  return tryParse(Buffer.concat(chunks).toString());
}

/** In the form of the command line's envelope. */
function failureReply(error: unknown): Reply {
  if (error instanceof Refusal)
    return json(error.status, { ok: false, error: error.kind, detail: error.message, next: null });
  if (!(error instanceof ReinsError))
    return json(500, {
      ok: false,
      error: 'internal_error',
      detail: redact(messageOf(error)),
      next: { command: 'reins doctor' },
    });
  const { kind, message, exitCode, next } = error;
  const status = exitCode === EXIT.failed ? 400 : 409;
  return json(status, { ok: false, error: kind, detail: message, next: next && { command: next } });
}

function urlOf({ url = '' }: IncomingMessage): URL {
  if (!url.startsWith('/')) throw new Refusal(400, 'usage', 'The request must name a path.');
  return new URL(`http://127.0.0.1${url}`);
}

function listen(server: Server, port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    server.once('error', (error) => {
      const why = { EADDRINUSE: 'is in use', EACCES: 'is not open to you', EPERM: 'is not open to you' }[
        codeOf(error) ?? ''
      ];
      const what = port ? `Port ${port}` : 'Listening on this machine';
      reject(why ? refused('port_unavailable', `${what} ${why}.`, port ? 'reins ui' : 'reins') : error);
    });
    server.listen(port, '127.0.0.1', () => resolve((server.address() as AddressInfo).port));
  });
}

/** Serves the inbox on loopback, to whoever has this launch's token. */
export async function serve(outer: Context, wantedPort: number): Promise<Served> {
  const newSecret = (): string => randomBytes(24).toString('hex');
  const token = newSecret();
  const launch = { ticket: newSecret(), used: false };
  // They are read now, so that an upgrade under a running server cannot give it another version's page.
  const files = new Map(
    [...FILES].map(([path, [name, type]]): [string, Reply] => {
      const text = readFileSync(packageFile(`dist/page/${name}`), 'utf8');
      return [path, { status: 200, type, body: path === '/' ? text.replaceAll('TOKEN', token) : text }];
    }),
  );
  const context = outlivingWorktree({ ...outer, terminal: null, stdin: null, progress: () => {} });
  const actor = new Actor(context);
  const read = viewReader(context, actor.busyTasks);

  async function answer(request: IncomingMessage): Promise<Reply> {
    const { method, headers } = request;
    const changes = method !== 'GET' && method !== 'HEAD';
    requireOwnPage(headers, port, changes);
    const url = urlOf(request);
    if (method === 'GET' && !launch.used && isSecret(url.searchParams.get('launch'), launch.ticket)) {
      launch.used = true;
      return { status: 303, type: 'text/plain', body: '', location: `/?token=${token}` };
    }
    requireToken(headers, url, token, changes);
    const [, name] = /^\/api\/([a-z-]+)$/.exec(url.pathname) ?? [];
    if (method === 'POST' && name) return json(200, await actor.act(name, await bodyOf(request)));
    if (changes) throw new Refusal(405, 'usage', `${method} is not allowed here.`);
    if (name) return json(200, { ok: true, ...(await read(name, url.searchParams.get('input'))) });
    const file = files.get(url.pathname);
    if (file) return file;
    throw new Refusal(404, 'not_found', 'There is no such page.');
  }

  const server = createServer(async (request, response) => {
    const { status, type, body, location } = await answer(request).catch((error): Reply => {
      // Someone who opens an old address is a person, who should not have to read JSON.
      const isVisit = error instanceof Refusal && request.headers['sec-fetch-dest'] === 'document';
      return isVisit ? { status: error.status, type: 'text/plain', body: error.message } : failureReply(error);
    });
    request.resume();
    response.writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8`, ...(location && { location }) });
    response.end(body);
  });
  const port = await listen(server, wantedPort);
  const origin = `http://127.0.0.1:${port}`;
  return { url: `${origin}/?token=${token}`, launchUrl: `${origin}/?launch=${launch.ticket}`, port, server };
}
