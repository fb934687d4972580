import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { protocolAt } from './protocols.ts';
import { nextStep, RESULT, type Script } from './script.ts';

/** Every run has a network of its own, so the port is always free. */
const PORT = 8787;
export const MODEL_URL = `http://127.0.0.1:${PORT}`;

/** What a client sent to the model. */
export interface ModelRequest {
  tools: string[];
  /** The user's texts, joined. */
  prompt: string;
  /** The whole request, as JSON. */
  body: string;
}

function sendJson(response: ServerResponse, status: number, value: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

function sendEvents(response: ServerResponse, events): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}

interface Model {
  script: Script;
  /** Each request is appended to this file. */
  log: string;
  onHang(): void;
}

async function answer(
  { script, log, onHang }: Model,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { pathname } = new URL(request.url ?? '', MODEL_URL);
  if (/count_?tokens$/i.test(pathname)) return sendJson(response, 200, { input_tokens: 100, totalTokens: 100 });
  const protocol = protocolAt(pathname);
  if (!protocol) return sendJson(response, 404, { error: { message: `No route for ${pathname}` } });

  const body = (await json(request)) as { stream?: boolean };
  const [history, tools] = [protocol.history(body), protocol.toolNames(body)];
  const prompt = history.filter((entry) => entry !== RESULT).join('\n');
  appendFileSync(log, `${JSON.stringify({ tools, prompt, body: JSON.stringify(body) } satisfies ModelRequest)}\n`);

  const step = nextStep(script, history, tools);
  if (step.hang) return onHang();
  if (step.error) return sendJson(response, 400, { error: { code: 400, message: step.error } });
  const { whole, events } = protocol.render(step, body);
  if (body.stream || pathname.includes(':stream')) sendEvents(response, events);
  else sendJson(response, 200, whole);
}

/** Serves a scripted model at MODEL_URL. */
export async function serveModel(model: Model): Promise<void> {
  const server = createServer((request, response) => {
    answer(model, request, response).catch(({ message }) => sendJson(response, 400, { error: { message } }));
  });
  await once(server.listen(PORT, '127.0.0.1'), 'listening');
}
