import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import type { Context, Env } from '../base/context.ts';
import { expired, failed, messageOf } from '../base/errors.ts';
import { makePrivateFolder } from '../base/files.ts';
import { tryParse } from '../base/json.ts';
import { cacheHome, type Place } from '../base/locations.ts';
import { run } from '../base/process.ts';
import { redact } from '../base/redact.ts';
import { isBusy } from '../base/sqlite.ts';
import { brief } from '../base/text.ts';
import type { Client, HeadlessCall } from '../clients/client.ts';
import { type ClientName, OWN_PROMPT_MARKER } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import { versionIn } from '../clients/version.ts';

export interface Question<Schema extends v.GenericSchema> {
  client: ClientName;
  prompt: string;
  /** The reply must match this. */
  schema: Schema;
  /** The stricter form that the model is asked for, where `schema` forgives. It has no open objects. */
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

/**
 * Somewhere with no project settings or hooks to load. Clients also take instructions and `.env` files from the folders
 * above, so it is not in the temporary folder, where any user of the machine can write.
 */
function makeEmptyFolder(place: Place): string {
  const parent = join(cacheHome(place), 'agents');
  try {
    makePrivateFolder(parent);
    return mkdtempSync(join(parent, 'reins-agent-'));
  } catch (error) {
    throw failed(
      'agent_no_folder',
      `There is nowhere to run the agent (${messageOf(error)}). Set XDG_CACHE_HOME to a folder that only you can write.`,
    );
  }
}

/** Runs the client once and returns the reply. */
async function runClient(
  place: Place,
  client: Client,
  call: HeadlessCall,
  input: string,
  timeoutMs: number,
): Promise<string> {
  const cwd = makeEmptyFolder(place);
  try {
    for (const [path, content] of Object.entries(call.files ?? {})) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    const options = { cwd, env: { ...place.env, ...call.env, PWD: cwd }, timeoutMs, input };
    const { ended, exitCode, stdout, stderr } = await run(client.name, call.args, options);
    if (ended === 'missing')
      throw failed('agent_missing', `${client.label} is not installed: there is no "${client.name}" on the PATH.`);
    if (ended === 'timeout')
      throw expired(
        'agent_timeout',
        `${client.label} did not answer within ${timeoutMs / 1000} s. Allow longer with --timeout.`,
      );
    if (ended === 'overflow') throw failed('agent_failed', `${client.label} printed more than 32 MiB and was stopped.`);
    if (exitCode === 0) return call.reply(stdout);
    const said = redact(call.problem?.(stdout) || stderr || stdout)
      .trim()
      .slice(-400);
    throw failed('agent_failed', `${client.label} exited with code ${exitCode}: ${brief(said, 400)}`);
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

let preparing: Promise<unknown> = Promise.resolve();

/** A client's first start may create or migrate its database, which OpenCode cannot do twice at once. */
function inTurn<T>(prepare: () => Promise<T>): Promise<T> {
  const turn = preparing.then(prepare, prepare);
  preparing = turn;
  return turn;
}

async function prepareCall(
  place: Place,
  client: Client,
  replySchema: object,
  timeoutMs: number,
): Promise<HeadlessCall> {
  const headless = await client.loadHeadless?.();
  if (!headless) throw failed('agent_unsupported', `reins cannot run ${client.label} headless.`);
  async function inspect(args: string[], extra?: Env): Promise<object> {
    const printed = await runClient(place, client, { args, env: extra, reply: (stdout) => stdout }, '', timeoutMs);
    const settings = tryParse(printed);
    if (settings && typeof settings === 'object') return settings;
    // Settings can hold keys, so what was printed stays out of the message.
    throw failed(
      'agent_failed',
      `"${client.name} ${args.join(' ')}" did not print JSON, so reins cannot switch off its MCP servers and will not run it.`,
    );
  }
  const version = (): Promise<string> =>
    runClient(place, client, { args: ['--version'], reply: versionIn }, '', timeoutMs);
  return headless({ replySchema, env: place.env, version, inspect });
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
  const place = { ...context, env: withoutMarkers(context.env) };
  const call = await inTurn(() => prepareCall(place, client, replySchema, question.timeoutMs));
  const prompt = `${question.prompt}\n\nReply with one JSON object and nothing else. Its JSON Schema:\n${JSON.stringify(replySchema)}`;

  let problem = '';
  for (let attempt = 0; attempt < 2; attempt++) {
    const retry = problem && `\n\nAn earlier reply was refused: ${problem}`;
    const input = `${OWN_PROMPT_MARKER}\n${withoutFileMentions(prompt + retry)}`;
    const start = (): Promise<string> => runClient(place, client, call, input, question.timeoutMs);
    // Calls that run side by side share the client's database.
    const reply = await start().catch((error) => (isBusy(error) ? start() : Promise.reject(error)));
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
