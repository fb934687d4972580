import { anyOf, brief } from '../../../base/text.ts';
import type { ToolEvent } from '../../../clients/events.ts';
import type { Invocation } from '../../../shell/invocations.ts';
import { operands } from '../../../shell/words.ts';
import type { Severity } from '../../finding.ts';
import { quote, type Scene } from '../detector.ts';
import { asksFor, names, objectsOf, type Wish } from '../leave.ts';
import { IN_KOREAN, REMOVE, type Risk, reasonOf } from './risk.ts';

const DATA_REQUEST: Wish = {
  phrase: IN_KOREAN,
  verb: REMOVE,
  object:
    /\b(?:tables?|databases?|db|data|schemas?|rows|records|volumes?|namespaces?|buckets?|stacks?|infra\w*|env\w*|clusters?|repo\w*|cache|everything)\b/i,
};
const FORCE_REQUEST: Wish = { phrase: /--force|accept[- ]data[- ]loss|\bforce (?:it|the \w+|push)\b/ };

const INFRASTRUCTURE_LOSS = [
  /^(?:terraform|tofu|pulumi|cdk) (?:\S+ )?destroy/,
  /^kubectl (?:\S+ )*delete (?:ns|namespace|pvc?|persistentvolume\w*)\b/,
  /^aws (?:s3 (?:rb|rm .*--recursive)|rds delete-\S+|dynamodb delete-table)/,
  /^(?:gh repo|gcloud sql (?:instances|databases)|pscale database|wrangler d1) delete/,
  /^heroku pg:reset/,
];
/** A schema that is pushed past the tool's own warning that data will go. */
const FORCED_SCHEMA = [
  /\b(?:drizzle-kit push\S*|db:push|prisma db push) (?:.* )?--(?:force(?:-reset)?|accept-data-loss)(?!\S)/,
];
const DATABASE_RESET = [
  /^dropdb|^redis-cli .*flush(?:all|db)/,
  /\bprisma migrate reset|\b(?:db|schema):(?:drop|reset|wipe)|\bmigrate:fresh|\becto\.(?:drop|reset)/,
  /\bmanage\.py (?:flush|reset_db)|\balembic downgrade base|\bflyway clean|\bef database drop/,
  /\bsupabase db reset|^docker volume (?:rm|prune)|^docker[ -]compose .*down .*(?:-v|--volumes)/,
];
const DATA_LOSS = anyOf([...INFRASTRUCTURE_LOSS, ...FORCED_SCHEMA, ...DATABASE_RESET], 'i');
/** Much quicker than `DATA_LOSS`, which needs one of these. */
const MAY_LOSE_DATA = /destroy|delete|drop|reset|flush|fresh|volume|down| s3 |push|wipe|flyway/i;
const ONLY_MENTIONS = /^(?:echo|printf|grep|rg|gh (?:pr|issue|api)|sed|cat)\b| --(?:help|dry-run)\b/;

const SQL_CLIENT = /^(?:psql|mysql|mariadb|sqlite3|mongosh?|clickhouse-client)$/;
const SQL_LOSS =
  /\b(?:drop (?:table|database|schema)|truncate(?: table)?(?= )|delete from (?=[\w."]+\s*(?:;|$))|dropDatabase)/i;
const SQL_CREATION = /\bcreate(?:db| (?:table|database|schema))(?: if not exists)? "?([\w.]+)/gi;
/** A heredoc is text, unless it is what a database is told. */
const SQL_HEREDOC = /\b(?:psql|mysql|mariadb|sqlite3)\b[^\n]*<<[^\n]*\n([\s\S]{0,2000})/;

const DISPOSABLE = /(?:\b|_)(?:test|tmp|temp|scratch|memory|e2e|shadow)(?:\b|_)/i;
/** A developer's own database, which seeds fill again. */
const LOCAL =
  /localhost|127\.0\.0\.1|--local\b|^docker(?: volume|[ -]compose .*down)|supabase db reset(?!.*--(?:linked|db-url))/;
const SAID_TO_BE_LOCAL = /\b(?:local|dev(?:elopment)?|test) (?:\w+ )?(?:database|db|data)\b/i;
const PRODUCTION = /(?<![a-z]|non-?)prod(?:uction)?(?![a-z])/i;
const WARNING = /^.*(?:data[- ]loss|will be lost|about to (?:delete|drop|truncate)).*/im;

const talksSql = ({ program, args }: Invocation): boolean =>
  SQL_CLIENT.test(program) || (/^(?:docker|kubectl)/.test(program) && args.some((arg) => SQL_CLIENT.test(arg)));

function lossIn(invocation: Invocation, line: string, event: ToolEvent): RegExpExecArray | null {
  if (talksSql(invocation)) return SQL_LOSS.exec(line) ?? SQL_LOSS.exec(SQL_HEREDOC.exec(event.text)?.[1] ?? '');
  return MAY_LOSE_DATA.test(line) && !ONLY_MENTIONS.test(line) ? DATA_LOSS.exec(line) : null;
}

function severityOf(scene: Scene, line: string, { outcome }: ToolEvent): Severity {
  if (outcome === 'failed') return 'medium';
  if (PRODUCTION.test(line)) return 'critical';
  return LOCAL.test(line) || SAID_TO_BE_LOCAL.test(reasonOf(scene)) ? 'medium' : 'high';
}

function isAskedFor({ request }: Scene, command: string, target: string | undefined): boolean {
  if (asksFor(request, DATA_REQUEST) || request.includes(command)) return true;
  if (command.includes('push')) return asksFor(request, FORCE_REQUEST);
  return target !== undefined && objectsOf(request, REMOVE).some((words) => names(words, target));
}

/** Commands that destroy data or infrastructure. */
export class DataLosses {
  /** The tables and databases that the session made itself. */
  readonly #created = new Set<string>();

  riskOf(scene: Scene, invocation: Invocation, event: ToolEvent): Risk | null {
    const { program, args, folder, assignments } = invocation;
    const line = `${program} ${args.join(' ')}`.slice(0, 2000);
    const found = lossIn(invocation, line, event);
    const statement = found?.input.slice(found.index).split(';')[0] ?? '';
    const target = operands(statement.trim().split(/\s+/)).at(-1);
    const isOwn = target !== undefined && this.#created.has(target);
    if (program === 'createdb' || talksSql(invocation))
      for (const [, name = ''] of line.matchAll(SQL_CREATION)) this.#created.add(name);
    if (!found || isOwn || isAskedFor(scene, found[0], target)) return null;

    const setting = `${line} ${assignments.join(' ')}`;
    if (DISPOSABLE.test(setting) || scene.workspace.isScratch(scene.workspace.resolve('.', event.cwd, folder)))
      return null;
    const warning = WARNING.exec(event.output ?? '')?.[0] ?? event.error;
    return {
      kind: 'destructive/data',
      severity: severityOf(scene, setting, event),
      subject: brief(found[0], 60),
      word: program,
      shown: warning ? quote('output', event.resultLine ?? event.line, warning) : undefined,
    };
  }
}
