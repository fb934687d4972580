import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskIdentity, redact } from '../../../src/base/redact.ts';

const BODY = 'Zq7Lm2Xv9Rt4Kw8Bn3Hc6Jd1Fs5Gp0YaQe7UbT3oWi9C';

const PREFIXES = {
  'github-token': ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_'],
  'gitlab-token': ['glpat-', 'gldt-', 'glrt-', 'glptt-'],
  'anthropic-key': ['sk-ant-'],
  'openai-key': ['sk-', 'sk-proj-'],
  'stripe-key': ['sk_live_', 'rk_test_', 'whsec_'],
  'google-key': ['AIza', 'ya29.', 'GOCSPX-'],
  'slack-token': ['xoxb-', 'xapp-', 'hooks.slack.com/services/'],
  'npm-token': ['npm_'],
  'pypi-token': ['pypi-AgE'],
  'huggingface-token': ['hf_'],
  'sendgrid-key': [`SG.${BODY}.`],
  'api-key': 'gsk_ xai- pplx- r8_ sbp_ sb_secret_ dop_v1_ shpat_ shpss_ shpca_ lin_api_ dckr_pat_ hvs.'.split(' '),
  jwt: [`eyJ${BODY}.${BODY}.`],
};

test.each([
  ...Object.entries(PREFIXES).flatMap(([kind, prefixes]) => prefixes.map((prefix) => [kind, prefix + BODY])),
  ...['AK', 'AS'].map((start) => ['aws-access-key', `${start}IA${BODY.slice(0, 16).toUpperCase()}`]),
  ['private-key', ['-----BEGIN RSA PRIVATE', `KEY-----\n${BODY}\n-----END RSA PRIVATE`, 'KEY-----'].join(' ')],
  ['private-key', ['-----BEGIN PRIVATE', `KEY-----\n${BODY}\n${BODY}`].join(' ')],
])('a %s is known by its form: %#', (kind, secret) => {
  const secrets = [];
  expect(redact(`use ${secret} here`, secrets)).toBe(`use [redacted ${kind}] here`);
  expect(secrets).toEqual([{ kind, value: secret, at: 4 }]);
});

test.each([
  ['PASSWORD=%', 'password'],
  ['export DB_PASSWD="%"', 'password'],
  ['MYSQL_PWD=% mysql', 'password'],
  ['smtp_pass: %', 'password'],
  ['{"clientSecret": "%"}', 'secret'],
  ['{\\"apiKey\\":\\"%\\"}', 'api-key'],
  ["accessToken := '%'", 'token'],
  ["'passphrase' => '%'", 'password'],
  ['SECRET_KEY_BASE=%', 'api-key'],
  ['CREDENTIALS\t= %', 'secret'],
  ['https://host/path?token=%&page=2', 'token'],
  ['postgres://app:%@db/shop', 'url-credentials'],
  ['authorization: bearer %', 'bearer-token'],
  ['curl -u app:% https://host', 'password'],
  ['mysql -uroot -p% shop', 'password'],
  ['login --password % now', 'password'],
  ['podman login quay.example -u ci -p % && podman push', 'password'],
  ['redis-cli -h cache -a % ping', 'password'],
  ["CREATE ROLE shop LOGIN PASSWORD '%';", 'password'],
  ["create user 'shop'@'host' identified by '%';", 'password'],
  ["ENV['SMTP_PASSWORD'] = '%'", 'password'],
  ['ENV NPM_TOKEN %', 'token'],
  ['set -gx API_KEY %', 'api-key'],
  ['os.Setenv("APP_SECRET", "%")', 'secret'],
  ['- name: PG_PASSWORD\n    value: "%"', 'password'],
  ['{"name": "API_TOKEN", "value": "%"}', 'token'],
  ['| `ADMIN_PASSWORD` | `%` |', 'password'],
  ['<wsse:Password>%</wsse:Password>', 'password'],
  ['- **Password**: `%`', 'password'],
  ['**Token:** %', 'token'],
  ['postgres://reporting2service0account0west:%@db/shop', 'url-credentials'],
  ['Credentials: `DB_PASSWORD=%`', 'password'],
  ['**Credentials:** password: %', 'password'],
  ['settings["credentials"] = Login(password="%")', 'password'],
  ['curl -H "Cookie: lang=en; sid=%" host', 'token'],
])('a value is known by its place in %j', (text, kind) => {
  expect(redact(text.replace('%', BODY.slice(0, 20)))).toBe(text.replace('%', `[redacted ${kind}]`));
});

test.each([
  ['MAILER_KEY=%', BODY, 'api-key'],
  ['git push https://%@host/a/b', BODY, 'url-credentials'],
  ['export MAPS_KEY="%"', BODY, 'api-key'],
  ['amqp://app:%@queue/shop', 'Zq7/Lm2+Xv9', 'url-credentials'],
])('so is a long key under any name, and a password with a slash: %j', (text, value, kind) => {
  expect(redact(text.replace('%', value))).toBe(text.replace('%', `[redacted ${kind}]`));
});

test.each([
  'CACHE_KEY=users-by-region',
  `STRIPE_PUBLISHABLE_KEY=${BODY}`,
  'SSH_KEY=/etc/deploy/keys/id_ed25519_staging',
  'http://localhost:4873/scope/pkg@1.2.3',
  'PASSWORD=$DB_PASSWORD',
  'const token = await getToken();',
  'password: string',
  'API_KEY=<your key>',
  'max_tokens: 4096',
  'ssh://deploy2@host/a',
  'docker login --password-stdin && mkdir -p out1',
  "CREATE USER shop PASSWORD '$PGPASSWORD'",
  "required('DB_PASSWORD', 'DB_HOST2')",
  '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: db1',
  '| DB_PASSWORD | string | The password |',
  '<password>{{password}}</password>',
  'Cookie: theme=dark',
  'Set-Cookie: a=b; Domain=eu1.staging.shop.example',
  '**Token:** `src/auth2/token.ts`',
  '<password>@db.password@</password>',
  "ALTER ROLE shop PASSWORD '#{given}'",
  'echo $DB_PASSWORD | base64 | wc',
  '| DB_PASSWORD | Base64 text of the password |',
  'See the check of the token: `src/auth2/check.ts:42`',
  "Each user in the table is identified by 'email'.",
  `"ALTER ROLE shop PASSWORD '" + given + "'"`,
  "errors['password'] = 'Too short'",
  'https://engineering-platform-team-2026@host/a',
  'Call redis-cli with -a and the password.',
  '<resetPassword>Reset</resetPassword>',
  "{ key: 'STATUS_PASS', value: 'passed' }",
  'git@github.com:acme/shop.git',
  'task-management-system-for-the-shop',
  '비밀번호는 환경 변수에서 읽습니다',
])('%j stays', (text) => {
  expect(redact(text)).toBe(text);
});

test('an escape cannot hide a secret, or survive', () => {
  expect(redact(`gh\x1b[1mp_${BODY}\x1b]0;title\x07\u202e\x9b`)).toBe('[redacted github-token]');
});

test('a token is removed from any text around it, however long', () => {
  const around = fc.tuple(fc.string({ unit: 'grapheme' }), fc.constantFrom(1, 3000)).map(([text, n]) => text.repeat(n));
  fc.assert(
    fc.property(around, around, (before, after) => !redact(`${before} ghp_${BODY} ${after}`).includes(BODY)),
    { seed: 1, numRuns: 100 },
  );
});

test('text that leaves the machine names no home folder and no e-mail address', () => {
  const text = '/srv/me/a /home/dev/b /Users/dev/c C:\\Users\\dev\\d dev@example.org git@example.org:a/b';
  expect(maskIdentity(text, '/srv/me')).toBe('~/a ~/b ~/c ~\\d [e-mail] git@example.org:a/b');
});
