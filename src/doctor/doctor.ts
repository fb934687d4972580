import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import { failed } from '../base/errors.ts';
import { padded } from '../base/layout.ts';
import { tilde } from '../base/locations.ts';
import type { Implementation, Operation, Outcome, Style } from '../base/operation.ts';
import { plural } from '../base/text.ts';
import { projectAt } from '../git/project.ts';
import { examineGuards } from '../guards/index.ts';
import { loadGuards } from '../guards/load.ts';
import { examineInstallations } from '../setup/index.ts';
import { examineTasks } from '../tasks/index.ts';
import { type ClientReport, clientLines, clientProblems, examineClients } from './clients.ts';
import { unreadHistory } from './history.ts';
import { damagedRecords } from './records.ts';

interface Report {
  installed: string[];
  checks: { name: string; status: 'ok' | Diagnosis['severity'] }[];
  problems: Diagnosis[];
  clients: ClientReport[];
  reminder: string | null;
}

const SHOWN = 20;

const WHEN_WELL: Record<string, string> = {
  files: 'the instructions, skills and settings are up to date',
  attributes: 'Git gives each file the right merge attribute',
  hooks: 'the agents can find and run them',
  clients: 'these have hooks from reins',
  guards: 'each one loads, and the agents in use run them',
  tasks: 'the trunk is known, and nothing was left half done',
  history: 'every transcript was read',
  records: 'the notes, proposals, ledgers and audits can be read',
};

type Paints = Pick<Style, 'path' | 'green' | 'yellow' | 'red'>;

function describe({ installed, checks, problems, clients, reminder }: Report, paint: Paints): string {
  const lines = checks.flatMap(({ name, status }) => {
    const head = (text: string): string =>
      `${{ ok: paint.green, warning: paint.yellow, error: paint.red }[status](padded(status, 8))} ${name}${text}`;
    const well = name === 'clients' ? clientLines(clients).map((line) => `  ${line}`) : [];
    if (status === 'ok') return [head(`: ${WHEN_WELL[name]}`), ...well];
    const found = problems.filter(({ check }) => check === name);
    const entries = found
      .slice(0, SHOWN)
      .flatMap(({ file, problem, fix }, at) => [
        `  ${file && !problem.includes(file) ? `${paint.path(file)}: ` : ''}${problem}`,
        ...(fix && fix !== found.slice(0, SHOWN)[at + 1]?.fix ? [`    Fix: ${fix}`] : []),
      ]);
    return [
      head(''),
      ...well,
      ...entries,
      ...(found.length > SHOWN ? [`  … and ${found.length - SHOWN} more; --json lists them all.`] : []),
    ];
  });
  const where = installed
    .map((scope) => (scope === 'user' ? 'for all your projects' : 'in this project'))
    .join(' and ');
  return [
    where ? `reins is set up ${where}.` : 'reins is not set up here. Its commands work all the same.',
    lines.join('\n'),
    ...(reminder ? [reminder] : []),
  ].join('\n\n');
}

async function examine(operations: Operation[], context: Context): Promise<Report> {
  const { installed, checked, diagnoses, reminder } = await examineInstallations(context);
  const tasks = await examineTasks(context);
  const { guards } = loadGuards(context, projectAt(context.cwd, context.env), context.now());
  const ofGuards = await examineGuards(context);
  const clients = await examineClients(context);
  const problems = [
    ...diagnoses,
    ...clientProblems(clients),
    ...ofGuards,
    ...(tasks ?? []),
    ...(await unreadHistory(context)),
    ...(await damagedRecords(operations, context)),
  ];
  const checks = [
    ...new Set([
      ...checked,
      ...diagnoses.map(({ check }) => check),
      ...(clients.length ? ['clients'] : []),
      ...(guards.length || ofGuards.length ? ['guards'] : []),
      ...(tasks ? ['tasks'] : []),
      'history',
      'records',
    ]),
  ].map((name) => {
    const severities = problems.flatMap(({ check, severity }) => (check === name ? severity : []));
    return { name, status: severities.includes('error') ? ('error' as const) : (severities[0] ?? ('ok' as const)) };
  });
  return { installed, checks, problems, clients, reminder };
}

export const implementation = (operations: Operation[]): Implementation<object, Report & Outcome> => ({
  async run(_, context) {
    const report = await examine(operations, context);
    const errors = report.problems.filter(({ severity }) => severity === 'error').length;
    const next = report.problems.find(({ command }) => command)?.command;
    if (!errors) return { ...report, warnings: [], next: next ?? (report.installed.length ? 'reins' : 'reins setup') };
    const text = describe(report, {
      path: (path) => tilde(path, context.home),
      green: String,
      yellow: String,
      red: String,
    });
    throw failed('unhealthy', `doctor found ${plural(errors, 'error')}. ${text}`, next).with(report);
  },
  render: describe,
});
