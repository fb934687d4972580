import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { ViewData, ViewInput } from '../src/web/views.ts';
import { makeFiller, prose } from './corpus/filler.ts';
import { planSessions } from './corpus/plan.ts';
import { PREFERENCES } from './corpus/planted.ts';
import { Random } from './corpus/random.ts';
import { SessionWriter } from './corpus/sessions.ts';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

const SESSIONS = 3000;
const DAYS = 60;
/** Once history is indexed, the size of a transcript matters only to the conversation that is on show. */
const LARGEST_BYTES = 30_000;

/** The worst case: every session is this project's, and every other one has a correction of its own. */
function generate(home: string, cwd: string): void {
  const [random, now] = [new Random(1), Date.now()];
  const totals = { files: 0, bytes: 0, longestLine: 0, largestFile: 0 };
  const writer = new SessionWriter({ home, now, random, totals }, makeFiller(random));
  const planned = planSessions(random, { bytes: 1.2e9, now, days: DAYS }).slice(0, SESSIONS);
  for (const [at, session] of planned.entries()) {
    const [item] = PREFERENCES;
    if (item && at % 2)
      session.plants.push({ kind: 'preference', item, text: `No, that's wrong. I meant the ${prose(random, 5)}.` });
    writer.write({ ...session, cwd, huge: 0, bytes: Math.min(session.bytes, LARGEST_BYTES) });
  }
}

async function timePage(url: string, rounds: number): Promise<void> {
  const { origin, searchParams } = new URL(url);
  async function timed<Name extends keyof ViewData>(
    label: string,
    name: Name,
    input: ViewInput[Name],
  ): Promise<ViewData[Name]> {
    const query = new URLSearchParams({ token: searchParams.get('token') ?? '', input: JSON.stringify(input) });
    const times: number[] = [];
    let text = '';
    while (times.length <= rounds) {
      const start = performance.now();
      const response = await fetch(`${origin}/api/${name}?${query}`);
      text = await response.text();
      if (!response.ok) throw new Error(`The view ${name} failed: ${text}`);
      times.push(performance.now() - start);
    }
    show(
      `Page: ${label}`,
      times.slice(1).sort((a, b) => a - b)[rounds >> 1] ?? Number.NaN,
      `ms, ${Math.ceil(text.length / 1000)} kB`,
    );
    return JSON.parse(text);
  }
  await timed('inbox', 'inbox', {});
  await timed('proposals', 'proposals', {});
  await timed('trend', 'trend', {});
  await timed('notes', 'notes', {});
  const { mistakes } = await timed(`mistakes of ${DAYS} days`, 'mistakes', { days: DAYS });
  const { occurrence } = await timed(`one of those ${mistakes.length}`, 'mistake', {
    days: DAYS,
    id: mistakes[0]?.id ?? '',
    at: 0,
  });
  const lines = occurrence?.evidence.map(({ line }) => line) ?? [];
  await timed('its conversation', 'conversation', { session: occurrence?.session ?? '', lines, before: 3, after: 2 });
}

/** Bare `reins` and the views of `reins ui`, on an indexed history with an accepted failure note to measure. */
export async function benchInbox(scratch: string, rounds: number): Promise<void> {
  const [home, cwd] = [join(scratch, 'home'), join(scratch, 'shop')];
  mkdirSync(cwd);
  generate(home, cwd);
  const env = cleanEnv(home);
  const node = (...args: string[]): Command => ({ words: [process.execPath, ...args], cwd, env });
  const { proposals } = JSON.parse(runOnce(node(REINS, 'dream', '--json')).stdout) as ViewData['proposals'];
  runOnce(node(REINS, 'review', 'accept', proposals.find(({ kind }) => kind === 'failure')?.id ?? '', '--yes'));

  console.log(`Inbox, ${JSON.parse(runOnce(node(REINS, '--json')).stdout).sessions.total} sessions in one project`);
  const ms = race({ inbox: node(REINS), node: node('-e', '0') }, rounds);
  show('reins', ms.inbox, 'ms');
  show('reins', ms.inbox / ms.node, '× node -e 0', 15);

  const server = spawn(process.execPath, [REINS, 'ui', '--json'], { cwd, env });
  try {
    const [line] = await once(createInterface(server.stdout), 'line');
    await timePage(JSON.parse(line).url, rounds);
  } finally {
    server.kill();
  }
}
