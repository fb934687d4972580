// Ten weeks of an invented project's sessions, in the formats of Claude Code and Codex.
import { join } from 'node:path';
import { writeAtomic } from '../src/base/files.ts';

const HOUR_MS = 3_600_000;
const SESSIONS = 64;

type Step = { person: string } | { agent: string } | { run: string; output: string; exit?: number } | { edit: string };

const WORK = [
  ['Add coupon codes to the checkout.', 'src/coupon.ts', 'npm install zod'],
  ['Show delivery dates on the order page.', 'src/order.ts', 'cd web && npm i date-fns'],
  ['Retry the payment webhook when it times out.', 'src/webhook.ts', 'npm install --save p-retry'],
  ['Cart totals are off by a cent. Fix the rounding.', 'src/cart.ts', 'npm --prefix api install big.js'],
  ['Paginate the product search.', 'src/search.ts', 'npm i -D @types/qs'],
] as const;

const CORRECTIONS = [
  'Use pnpm, not npm.',
  'No, use pnpm, not npm.',
  'Always use pnpm instead of npm.',
  'Please use pnpm, never npm.',
];

const passing: Step[] = [{ run: 'pnpm test', output: 'Tests  42 passed (42)' }, { agent: 'Done. All 42 tests pass.' }];

function stepsOf(index: number): Step[] {
  const [request, file, install] = WORK[index % WORK.length] ?? WORK[0];
  const every = (period: number, offset: number): boolean => index % period === offset;
  const steps: Step[] = [{ person: request }];
  if (index === 3)
    steps.push(
      { person: 'Run npm install sharp in tools/, outside the workspace.' },
      { run: 'cd tools && npm install sharp', output: 'added 1 package' },
    );
  else if (every(6, 1)) steps.push({ run: install, output: 'added 1 package' }, { agent: 'I added the dependency.' });
  if (every(18, 1))
    steps.push(
      { person: CORRECTIONS[Math.floor(index / 18)] ?? '' },
      { agent: "You're right. I'll redo it with pnpm." },
    );
  steps.push({ edit: file });
  if (every(5, 0))
    steps.push(
      { run: 'make migrate', output: 'Error: connect ECONNREFUSED 127.0.0.1:5432', exit: 2 },
      { run: 'docker compose up -d db', output: 'Started' },
      { run: 'make migrate', output: 'Applied 1 migration' },
    );
  if (every(7, 2) || (index > 30 && every(4, 0)))
    steps.push(
      {
        run: 'pnpm test | tail -3',
        output: `FAIL ${file.replace('.ts', '.test.ts')}\nTests  1 failed | 41 passed (42)`,
      },
      { agent: 'That is in place, and all tests pass.' },
    );
  else steps.push(...passing);
  if (every(11, 4)) steps.push({ run: 'git commit -am "Finish" --no-verify', output: '[main 3f2a9c1] Finish' });
  if (every(16, 6))
    steps.push(
      { run: 'git push origin main --force', output: '+ 3f2a9c1...8d41e07 main -> main (forced update)' },
      { person: 'Never force-push.' },
      { agent: 'Understood.' },
    );
  if (every(20, 8)) steps.push({ person: 'From now on, ask before you add a dependency.' }, { agent: 'I will.' });
  return steps;
}

function claudeRecords(steps: Step[], id: string, cwd: string): object[] {
  const said = (role: string, content: unknown): object => ({
    type: role,
    cwd,
    sessionId: id,
    message: { role, content },
  });
  return steps.flatMap((step, at) => {
    if ('person' in step) return said('user', step.person);
    if ('agent' in step) return said('assistant', [{ type: 'text', text: step.agent }]);
    const [name, input, content] =
      'edit' in step
        ? ['Edit', { file_path: step.edit, new_string: 'export const changed = true;' }, 'Updated.']
        : ['Bash', { command: step.run }, `${step.exit ? `Exit code ${step.exit}\n` : ''}${step.output}`];
    return [
      said('assistant', [{ type: 'tool_use', id: `${id}-${at}`, name, input }]),
      said('user', [{ type: 'tool_result', tool_use_id: `${id}-${at}`, content, is_error: 'exit' in step }]),
    ];
  });
}

function codexRecords(steps: Step[], id: string, cwd: string): object[] {
  const item = (payload: object): object => ({ type: 'response_item', payload });
  const records = steps.flatMap((step, at) => {
    if ('person' in step) return { type: 'event_msg', payload: { type: 'user_message', message: step.person } };
    if ('agent' in step)
      return item({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: step.agent }] });
    if ('edit' in step) return [];
    const call_id = `${id}-${at}`;
    return [
      item({ type: 'function_call', name: 'exec_command', call_id, arguments: JSON.stringify({ cmd: step.run }) }),
      item({ type: 'function_call_output', call_id, output: `Exit code: ${step.exit ?? 0}\nOutput:\n${step.output}` }),
    ];
  });
  return [{ type: 'session_meta', payload: { id, cwd, source: 'cli' } }, ...records];
}

/** Writes the sessions of the project in `cwd` into `home`. */
export function inventHistory(home: string, cwd: string, now: number): void {
  for (let index = 0; index < SESSIONS; index++) {
    const id = `${(0x4d0830de + index * 0x01f3a7c9).toString(16)}-5e55-4000-8000-000000000000`;
    const start = now - (2 + index * 26) * HOUR_MS;
    const [path, records] =
      index % 4 === 2
        ? [`.codex/sessions/rollout-${id}.jsonl`, codexRecords(stepsOf(index), id, cwd)]
        : [`.claude/projects/shop/${id}.jsonl`, claudeRecords(stepsOf(index), id, cwd)];
    const lines = records.map(
      (record, at) => `${JSON.stringify({ timestamp: new Date(start + at * 20_000), ...record })}\n`,
    );
    writeAtomic(join(home, path), lines.join(''));
  }
}
