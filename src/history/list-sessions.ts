import type { Context } from '../base/context.ts';
import { table } from '../base/layout.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { plural, shellWord } from '../base/text.ts';
import type { ClientName } from '../clients/names.ts';
import { localTime } from './describe.ts';
import { type History, withHistory } from './history.ts';
import { explainNothing, type Scope, sessionsIn } from './select.ts';
import type { Session } from './session.ts';
import { type Skipped, skipWarnings } from './skipped.ts';

interface Input extends Scope {
  client?: ClientName;
  all: boolean;
}

export interface SessionJson
  extends Pick<Session, 'id' | 'client' | 'mode' | 'humanMessages' | 'automated' | 'parent' | 'cwd' | 'model'> {
  project: string;
  started: string;
  ended: string;
  file: string;
}

interface Result extends Outcome {
  sessions: SessionJson[];
  skipped: Skipped[];
  lookedIn: string[];
  read: History['read'];
}

const SHOWN = 30;

export function sessionJson(session: Session): SessionJson {
  const { id, client, project, mode, humanMessages, automated, parent, cwd, model, sources } = session;
  const [started, ended] = [new Date(session.started).toISOString(), new Date(session.ended).toISOString()];
  return {
    id,
    client,
    project: project.name,
    mode,
    humanMessages,
    automated,
    parent,
    cwd,
    model,
    started,
    ended,
    file: sources[0]?.file ?? '',
  };
}

export function run(input: Input, context: Context): Promise<Result> {
  return withHistory(context, (history) => {
    const inScope = sessionsIn(history, input, context.now());
    const sessions = inScope.filter(({ client }) => client === (input.client ?? client));
    const skipped = history.skipped(sessions);
    const nothing = inScope.length ? null : explainNothing(history, input, 'reins sessions');
    const latest = sessions.find(({ mode }) => mode !== 'subagent') ?? sessions[0];
    return {
      sessions: sessions.map(sessionJson),
      skipped,
      lookedIn: history.lookedIn,
      read: history.read,
      warnings: [...history.warnings, ...skipWarnings(skipped), ...(nothing ? [nothing.message] : [])],
      next: latest ? `reins sessions show ${shellWord(latest.id)}` : (nothing?.next ?? null),
    };
  });
}

export function render({ sessions }: Result, style: Style, { all, allProjects }: Input): string {
  if (!sessions.length) return 'No sessions.';
  const shown = all ? sessions : sessions.slice(0, SHOWN);
  const rows = shown.map(({ id, client, mode, automated, humanMessages, ended, project }) => [
    localTime(ended),
    client,
    automated ? 'automated' : mode,
    String(humanMessages),
    id,
    ...(allProjects ? [style.path(project)] : []),
  ]);
  const [heading = '', ...lines] = table([
    ['LAST ACTIVE', 'CLIENT', 'MODE', 'TYPED', 'ID', ...(allProjects ? ['PROJECT'] : [])],
    ...rows,
  ]);
  const cut = shown.length < sessions.length ? `; the newest ${SHOWN} are shown, and --all shows the rest` : '';
  return [style.dim(heading), ...lines, '', `${plural(sessions.length, 'session')}${cut}.`].join('\n');
}
