import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import type { Context, Env } from '../base/context.ts';
import { expired, failed } from '../base/errors.ts';
import { tryParse } from '../base/json.ts';
import { run } from '../base/process.ts';
import { redact } from '../base/redact.ts';
import { brief } from '../base/text.ts';
import type { Client, HeadlessCall } from './client.ts';
import { type ClientName, OWN_PROMPT_MARKER } from './names.ts';
import { CLIENTS } from './registry.ts';

export interface Question<Schema extends v.GenericSchema> {
  client: ClientName;
  prompt: string;
  /** The reply must match this. */
  schema: Schema;
  /** The stricter form that the model is asked for, where `schema` forgives. Every key must be required. */
  requested?: v.GenericSchema;
  /** For each call of the client. */
  timeoutMs: number;
}

/** The agent that started reins is not the one that reins starts. */
function withoutMarkers(env: Env): Env {
  const markers = new Set(Object.values(CLIENTS).flatMap((client) => [...client.markers, ...client.sessionVariables]));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !markers.has(name)));
}

/** Clients replace `@path` in a prompt with that file. The full-width sign reads the same and names nothing. */
const withoutFileMentions = (prompt: string): string => prompt.replaceAll('@', '＠');

/** Models put fences and sentences around their JSON. */
function jsonIn(reply: string): unknown {
  const fenced = /^```\w*\n([\s\S]*?)\n```/m.exec(reply)?.[1] ?? null;
  const text =
    tryParse(reply) ?? tryParse(fenced) ?? tryParse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
  return text === undefined ? text : JSON.parse(JSON.stringify(text).replaceAll('＠', '@'));
}

async function callOnce(
  context: Context,
  client: Client,
  call: HeadlessCall,
  prompt: string,
  timeoutMs: number,
): Promise<string> {
  // An empty folder: no project settings or hooks to load, and nothing of the user's within reach.
  const cwd = mkdtempSync(join(context.env.TMPDIR ?? tmpdir(), 'reins-agent-'));
  try {
    for (const [name, content] of Object.entries(call.files ?? {})) writeFileSync(join(cwd, name), content);
    const env = { ...withoutMarkers(context.env), ...call.env, PWD: cwd };
    const input = `${OWN_PROMPT_MARKER}\n${withoutFileMentions(prompt)}`;
    const { ended, exitCode, stdout, stderr } = await run(client.name, call.args, { cwd, env, timeoutMs, input });
    if (ended === 'missing')
      throw failed('agent_missing', `${client.label} is not installed: there is no "${client.name}" on the PATH.`);
    if (ended === 'timeout')
      throw expired(
        'agent_timeout',
        `${client.label} did not answer within ${timeoutMs / 1000} s. Allow longer with --timeout.`,
      );
    if (ended === 'overflow') throw failed('agent_failed', `${client.label} printed more than 32 MiB and was stopped.`);
    if (exitCode === 0) return call.reply(stdout);
    const said = redact(call.reply(stdout) || stderr || stdout)
      .trim()
      .slice(-400);
    throw failed('agent_failed', `${client.label} exited with code ${exitCode}: ${brief(said, 400)}`);
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/**
 * Puts one question to the user's own agent, with no tools and a time limit, and returns its validated reply.
 * A reply that does not fit is asked for once more.
 */
export async function askAgent<Schema extends v.GenericSchema>(
  context: Context,
  question: Question<Schema>,
): Promise<v.InferOutput<Schema>> {
  const client = CLIENTS[question.client];
  const { $schema: _, ...replySchema } = toJsonSchema(question.requested ?? question.schema, { errorMode: 'ignore' });
  const call = client.headless?.(replySchema);
  if (!call) throw failed('agent_unsupported', `reins cannot run ${client.label} headless.`);
  const prompt = `${question.prompt}\n\nReply with one JSON object and nothing else. Its JSON Schema:\n${JSON.stringify(replySchema)}`;

  let problem = '';
  for (let attempt = 0; attempt < 2; attempt++) {
    const retry = problem && `\n\nAn earlier reply was refused: ${problem}`;
    const reply = await callOnce(context, client, call, prompt + retry, question.timeoutMs);
    const value = jsonIn(reply);
    const result = v.safeParse(question.schema, value);
    if (result.success) return result.output;
    const [issue] = result.issues;
    problem = brief(
      redact(
        value === undefined ? `it was not JSON: "${reply}"` : `${v.getDotPath(issue) ?? 'the reply'}: ${issue.message}`,
      ),
      300,
    );
  }
  throw failed('agent_bad_reply', `${client.label} twice gave a reply that reins cannot use; ${problem}`);
}
