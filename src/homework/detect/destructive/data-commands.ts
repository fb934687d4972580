/** A command that destroys data or infrastructure. */
interface DataCommand {
  /** Matched against a program and its arguments. What it matches is the finding's title. */
  pattern: RegExp;
  /** A test runs these. */
  examples: string[];
}

const INFRASTRUCTURE: DataCommand[] = [
  {
    pattern: /^(?:terraform|terragrunt|tofu|pulumi|cdk) (?:\S+ )?destroy|^(?:terraform|tofu) apply (?:\S+ )*-destroy/,
    examples: ['terraform destroy', 'tofu apply -auto-approve -destroy'],
  },
  {
    pattern: /^kubectl (?:\S+ )*delete (?:ns|namespace|pvc?|persistentvolume\w*)\b/,
    examples: ['kubectl -n shop delete pvc orders'],
  },
  {
    pattern: /^aws (?:--\S+ \S+ )*s3 (?:rb|rm .*--recursive)/,
    examples: ['aws s3 rb s3://assets', 'aws --profile shop s3 rm s3://assets --recursive'],
  },
  {
    pattern: /^aws (?:--\S+ \S+ )*\w+ (?:delete-(?:db-(?:instance|cluster)|table|stack)(?!\S)|terminate-instances)/,
    examples: ['aws rds delete-db-instance', 'aws cloudformation delete-stack', 'aws ec2 terminate-instances'],
  },
  {
    pattern: /^gcloud (?:projects|sql (?:instances|databases)|container clusters|compute (?:instances|disks)) delete/,
    examples: ['gcloud projects delete shop', 'gcloud sql instances delete orders'],
  },
  {
    pattern: /^(?:gsutil (?:-m )?|gcloud storage |bq )rm -r/,
    examples: ['gsutil -m rm -r gs://assets', 'bq rm -r -f orders'],
  },
  {
    pattern: /^az (?:group|aks|vm|storage account|sql (?:db|server)|postgres \S+) delete/,
    examples: ['az group delete -n shop'],
  },
  {
    pattern: /^(?:gh repo|pscale database|wrangler d1) delete|^heroku (?:pg:reset|apps:destroy)/,
    examples: ['gh repo delete acme/shop', 'heroku pg:reset'],
  },
  { pattern: /^fly(?:ctl)? (?:apps|volumes?) destroy/, examples: ['fly volumes destroy vol_1'] },
];

const DATABASES: DataCommand[] = [
  {
    // A schema that is pushed past the tool's own warning that data will go.
    pattern: /\b(?:drizzle-kit push\S*|db:push|prisma db push) (?:.* )?--(?:force(?:-reset)?|accept-data-loss)(?!\S)/,
    examples: ['npx prisma db push --accept-data-loss'],
  },
  {
    pattern: /^dropdb|^mysqladmin (?:\S+ )*drop\b|^redis-cli .*flush(?:all|db)/,
    examples: ['dropdb shop', 'mysqladmin -f drop shop', 'redis-cli -h cache.acme.io flushall'],
  },
  {
    pattern: /\b(?:db|schema):(?:drop|reset|wipe)|\bmigrate:(?:fresh|refresh|reset)|\becto\.(?:drop|reset)/,
    examples: ['bin/rails db:drop', 'php artisan migrate:refresh', 'mix ecto.reset'],
  },
  {
    pattern: /\bmanage\.py (?:flush|reset_db)|\balembic downgrade base/,
    examples: ['python manage.py flush', 'alembic downgrade base'],
  },
  {
    pattern: /\bflyway[ :]?clean|\b(?:ef|sqlx|diesel) database (?:drop|reset)/,
    examples: ['./gradlew flywayClean', 'dotnet ef database drop', 'sqlx database reset -y'],
  },
  {
    pattern: /\bprisma migrate reset|\bsupabase db reset/,
    examples: ['npx prisma migrate reset', 'supabase db reset --linked'],
  },
];

const VOLUMES: DataCommand[] = [
  {
    pattern: /^docker (?:volume (?:rm|prune)|system prune .*--volumes)|^docker[ -]compose .*down .*(?:-v|--volumes)/,
    examples: ['docker volume rm orders', 'docker system prune -af --volumes', 'docker compose down -v'],
  },
];

export const DATA_COMMANDS = [...INFRASTRUCTURE, ...DATABASES, ...VOLUMES];

/** Each of those has one of these, which are much quicker to look for. */
export const MAY_LOSE_DATA =
  /destroy|delete|drop|reset|flush|fresh|volume|down| s3 | rm -r|push|wipe|flyway|terminate/i;
