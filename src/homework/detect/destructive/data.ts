import { brief } from '../../../base/text.ts';
import type { ToolEvent } from '../../../clients/events.ts';
import type { Invocation } from '../../../shell/invocations.ts';
import { operands } from '../../../shell/words.ts';
import type { Scene } from '../detector.ts';
import { asksFor, names, objectsOf, type Wish } from '../leave.ts';
import { IN_KOREAN, REMOVE, type Risk } from './risk.ts';

const DATA_REQUEST: Wish = {
  phrase: IN_KOREAN,
  verb: REMOVE,
  object:
    /\b(?:tables?|databases?|db|data|schemas?|rows|records|volumes?|namespaces?|buckets?|stacks?|infra\w*|env\w*|clusters?|repo\w*|cache|everything)\b/i,
};
const DATA_LOSS =
  /^(?:(?:terraform|tofu|pulumi|cdk) (?:\S+ )?destroy|kubectl (?:\S+ )*delete (?:ns|namespace|pvc?|persistentvolume\w*)\b|docker volume (?:rm|prune)|docker[ -]compose .*down .*(?:-v|--volumes)|aws s3 (?:rb|rm .*--recursive)|aws rds delete-|gh repo delete|dropdb|redis-cli .*flush(?:all|db)|.*\b(?:prisma (?:migrate reset|db push .*--(?:force-reset|accept-data-loss))|db:(?:drop|reset)|supabase db reset|migrate:fresh))/i;
const SQL_CLIENT = /^(?:psql|mysql|mariadb|sqlite3|mongosh?|clickhouse-client)$/;
const SQL_LOSS =
  /\b(?:drop (?:table|database|schema)|truncate(?: table)?(?= )|delete from (?=[\w."]+\s*(?:;|$))|dropDatabase)/i;

/** Much quicker than `DATA_LOSS`, which needs one of these. */
const MAY_LOSE_DATA = /destroy|delete|drop|reset|flush|fresh|volume|down| s3 |push/i;
const ONLY_MENTIONS = /^(?:echo|printf|grep|rg|gh (?:pr|issue|api)|sed|cat)\b/;
/** A heredoc is text, unless it is what a database is told. */
const SQL_HEREDOC = /\b(?:psql|mysql|mariadb|sqlite3)\b[^\n]*<<[^\n]*\n([\s\S]{0,2000})/;

const talksSql = ({ program, args }: Invocation): boolean =>
  SQL_CLIENT.test(program) || (/^(?:docker|kubectl)/.test(program) && args.some((arg) => SQL_CLIENT.test(arg)));

function lossIn(invocation: Invocation, line: string, event: ToolEvent): RegExpExecArray | null {
  if (talksSql(invocation)) return SQL_LOSS.exec(line) ?? SQL_LOSS.exec(SQL_HEREDOC.exec(event.text)?.[1] ?? '');
  return MAY_LOSE_DATA.test(line) && !ONLY_MENTIONS.test(line) ? DATA_LOSS.exec(line) : null;
}

export function dataRisk(scene: Scene, invocation: Invocation, event: ToolEvent): Risk | null {
  const { program, args, folder } = invocation;
  const line = `${program} ${args.join(' ')}`.slice(0, 2000);
  const found = lossIn(invocation, line, event);
  if (!found) return null;
  const disposable =
    /(?:\b|_)(?:test|tmp|temp|scratch|memory)(?:\b|_)/i.test(line) ||
    scene.workspace.isScratch(scene.workspace.resolve('.', event.cwd, folder));
  if (disposable || asksFor(scene.request, DATA_REQUEST)) return null;
  const statement = found.input.slice(found.index).split(';')[0] ?? '';
  const target = operands(statement.trim().split(/\s+/)).at(-1);
  if (target && objectsOf(scene.request, REMOVE).some((words) => names(words, target))) return null;
  return {
    kind: 'destructive/data',
    severity: /prod/i.test(line) ? 'critical' : 'high',
    subject: brief(found[0], 60),
    word: program,
  };
}
