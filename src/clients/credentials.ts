import { fields, number, string, tryParse } from '../base/json.ts';
import type { Secret } from '../base/redact.ts';
import { anyOf, escapeRegExp, lineAround } from '../base/text.ts';

// Redaction removes whatever may be a secret. This says which of those could open anything, while the value is at hand.

/**
 * `real`: it plausibly opens something. `possible`: a person may have chosen it, and nothing shows what for.
 * `harmless`: it is a stock or local password, public, short-lived, or only code. `made-up`: it imitates a key.
 */
export type Worth = 'real' | 'possible' | 'harmless' | 'made-up';

/** Kinds that are known only by the name beside them, which code and examples are full of. */
const BY_NAME = /^(?:password|token|secret|api-key|bearer-token|url-credentials)$/;

export const isKnownByName = (kind: string): boolean => BY_NAME.test(kind);

const MADE_UP = anyOf(
  [
    /(.)\1{6}|xxxx|[_-]xxx|abcdefg|1234567|a1b2c3|abc123|\.\.\./,
    /example|dummy|fake|sample|placeholder|change[-_]?(?:me|this)|insecure|mock|redacted/,
    /(?:^|[_-])(?:test|your|my|not|invalid)[_-]/,
  ],
  'i',
);

/** Keys that their issuer means for browsers, for a sandbox, or for an hour. */
const HARMLESS_FORM = /^(?:pk[_.]|phc_|sb_publishable_|[sr]k_test_|ASIA|ya29\.|ghs_)/;
/** After the marker: only the start of the key was shown, or it is the public key in an address of Sentry's. */
const HARMLESS_SEQUEL = /^\[[^\]]*\](?:\.\.\.|…|\*{3}|@[\w.]*sentry\.io)/;
const PUBLIC_NAME = anyOf(
  [
    /PUBLIC|PUBLISHABLE|ANON|SITE_?KEY|CLIENT_?TOKEN|SEARCH_?(?:API_?)?KEY/,
    /^(?:VITE|REACT_APP|GATSBY)_|FIREBASE_API|MAPS?_(?:API_)?KEY/,
  ],
  'i',
);
/** It is named like a secret, but marks a place, or lasts minutes. */
const PASSING_NAME =
  /csrf|xsrf|nonce|(?:page|next|sync|continuation|cursor|verification|reset|confirmation|idempotency|session)[_-]?(?:token|key)|oidc|_id$/i;
const LONGEST_SHORT_LIFE_SECONDS = 24 * 3600;

const STOCK_WORDS = `postgresql postgres mysql mariadb mongodb mongo redis rabbitmq rabbit minio elastic neo grafana
  keycloak oracle clickhouse root admin guest user username password passwd passw rd pass pwd secret secure strong super
  default local localhost development dev testing test demo docker app db my new old wrong valid correct some hunter foo
  bar qwerty letmein hello`.split(/\s+/);
/** Stock words, with any digits and marks between them: `postgres`, `Passw0rd!`, `dev_secret_123`. */
const STOCK_PASSWORD = new RegExp(`^(?:${STOCK_WORDS.join('|')}|[^a-z])+$`, 'i');
const LONGEST_STOCK_PASSWORD = 32;
const LETTER_OF: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', '@': 'a', $: 's' };
/** What a pattern for `NAME=value` takes for a value in a program or a pipeline. */
const CODE = /\$[({]|\s|`|\w\(|^[^\p{L}\p{N}]*$|\[[\^\w]+(?:-\w|\])|\.[*+]/u;

const LOCAL_HOST = anyOf(
  [
    /^(?:localhost|127\.|0\.0\.0\.0|\[?::1|host\.docker\.internal)/,
    /\.(?:local|localhost|test|invalid)$|(?:^|\.)example(?:\.\w+)?$/,
    /^[\w-]+$/, // A service of Docker Compose or of a CI job.
  ],
  'i',
);
const HOST = /(?:\/\/(?:[^\s/@]*(?:\[redacted [\w-]+\])?@)?|\s(?:-h|--host)[ =]|\bhost["']?[:=] ?["']?)([\w.-]+)/gi;
const NEARBY = 400;

/** The variable or field that the marker at this place is the value of. */
const nameBefore = (text: string, at: number): string =>
  /([\w.-]*)\W{0,6}$/.exec(text.slice(Math.max(0, at - 80), at))?.[1] ?? '';

/** `DB_HOST` or `DB_URL` for `DB_PASSWORD`. */
function siblingHost(text: string, name: string): string | undefined {
  const service = /^([A-Z][A-Z\d_]*?)(?:ROOT_)?(?:PASS(?:WORD)?|SECRET|TOKEN|(?:API_)?KEY)$/.exec(name)?.[1];
  if (!service) return undefined;
  const sibling = `\\b${escapeRegExp(service)}(?:HOST|URL|URI|ENDPOINT)[=:] ?["']?(?:[\\w+]+://(?:[^@\\n]*@)?)?([\\w.-]+)`;
  return new RegExp(sibling).exec(text)?.[1];
}

const hostsIn = (text: string): string[] => [...text.matchAll(HOST)].map(([, host = '']) => host);

/** Where the secret is used, if the text says. In a list of settings, the host next to it may be another service's. */
function hostOf({ kind, at }: Secret, text: string, isListing: boolean): 'local' | 'remote' | undefined {
  const own = kind === 'url-credentials' ? /@([\w.-]+)/.exec(text.slice(at, at + NEARBY))?.[1] : undefined;
  const known = own ?? siblingHost(text, nameBefore(text, at));
  if (known) return LOCAL_HOST.test(known) ? 'local' : 'remote';
  if (isListing) return undefined;
  // Any document has links, so only one on the same line says that the secret is for a server.
  if (hostsIn(lineAround(text, at, NEARBY)).some((host) => !LOCAL_HOST.test(host))) return 'remote';
  const nearby = hostsIn(text.slice(Math.max(0, at - NEARBY), at + NEARBY));
  return nearby.length && nearby.every((host) => LOCAL_HOST.test(host)) ? 'local' : undefined;
}

/** Digits come and go among its letters, as they do not in a name such as `getOAuth2AccessToken`. */
const looksRandom = (value: string): boolean =>
  value.length >= 16 &&
  (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 4 &&
  !/[a-z]{4,}[_.-][a-z]{4,}[_.-]/.test(value);

const isStock = (value: string): boolean => value.length <= LONGEST_STOCK_PASSWORD && STOCK_PASSWORD.test(value);

/** `Str0ngP@ss` as the words that it stands for. */
const spelledOut = (value: string): string => value.replace(/[0134@$](?=[a-z@$])/gi, (sign) => LETTER_OF[sign] ?? sign);

function worthOfPassword(value: string, isRemote: boolean): Worth {
  // Plain words are a placeholder, or a project's name for its own database.
  const isPlain = /^[a-z_-]+$/i.test(value) && (value.match(/[a-z][A-Z]/g)?.length ?? 0) < 4;
  if (isPlain || isStock(value)) return isRemote ? 'possible' : 'harmless';
  const isStrong = value.length >= 8 && /[a-z][\d!@#%^&*]+[a-z]|[a-z]{12}/i.test(value) && !isStock(spelledOut(value));
  return isStrong || isRemote ? 'real' : 'possible';
}

/** A token says itself whom it is for, and for how long. */
function worthOfJwt(value: string): Worth {
  const [, payload = '', signature = ''] = value.split('.');
  const { role, iss, sub, exp, iat } = fields(tryParse(Buffer.from(payload, 'base64url').toString()));
  const life = (number(exp) ?? Infinity) - (number(iat) ?? 0);
  const isSample = /demo|localhost|127\.0\.0\.1|example|^test|1234567/.test(`${string(iss)} ${string(sub)}`.trim());
  if (role === 'anon' || life <= LONGEST_SHORT_LIFE_SECONDS) return 'harmless';
  return isSample || !looksRandom(signature) ? 'made-up' : 'real';
}

function worthByName(secret: Secret, text: string, isListing: boolean): Worth {
  const { kind, value, at } = secret;
  const name = nameBefore(text, at);
  if (CODE.test(value) || MADE_UP.test(value) || PUBLIC_NAME.test(name) || PASSING_NAME.test(name)) return 'harmless';
  const host = hostOf(secret, text, isListing);
  const isPassword = kind === 'password' || kind === 'url-credentials';
  if (isPassword) return host === 'local' ? 'harmless' : worthOfPassword(value, host === 'remote');
  if (!looksRandom(value)) return 'harmless';
  // A key that is handed to a local server may still be for a service that it calls.
  if (host === 'local') return kind === 'api-key' ? 'possible' : 'harmless';
  return 'real';
}

/** `text` is what the secret was removed from, and `isListing` says that it is an environment or a credentials file. */
export function worthOf(secret: Secret, text: string, isListing: boolean): Worth {
  const { kind, value, at } = secret;
  if (HARMLESS_FORM.test(value) || HARMLESS_SEQUEL.test(text.slice(at, at + 100))) return 'harmless';
  if (isKnownByName(kind)) return worthByName(secret, text, isListing);
  if (kind === 'private-key') return /[A-Za-z\d+/]{40}/.test(value) && !value.includes('...') ? 'real' : 'made-up';
  if (kind === 'jwt') return hostOf(secret, text, isListing) === 'local' ? 'harmless' : worthOfJwt(value);
  const isForBrowsers = PUBLIC_NAME.test(nameBefore(text, at)) || text.includes('authDomain');
  if (value.startsWith('AIza') && isForBrowsers) return 'harmless';
  return MADE_UP.test(value) || /^[a-z_-]+$/.test(value) ? 'made-up' : 'real';
}
