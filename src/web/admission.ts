import { timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

/** A request that is turned away. */
export class Refusal extends Error {
  readonly status: number;
  readonly kind: string;

  constructor(status: number, kind: string, message: string) {
    super(message);
    this.status = status;
    this.kind = kind;
  }
}

export function isSecret(given: string | null | undefined, secret: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/**
 * Any site that the person visits can send requests to this machine, and can have its own name resolve to it. So a
 * request must name loopback as its host, and come from no page but this one.
 */
export function requireOwnPage(
  { host, origin, 'sec-fetch-site': site }: IncomingHttpHeaders,
  port: number,
  changes: boolean,
): void {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  if (!hosts.includes(host ?? ''))
    throw new Refusal(403, 'wrong_host', 'This page answers only as 127.0.0.1 or localhost.');
  if (origin === undefined ? changes : origin !== `http://${host}`)
    throw new Refusal(403, 'wrong_origin', 'This request did not come from the page itself.');
  if (changes && site !== undefined && site !== 'same-origin')
    throw new Refusal(403, 'wrong_origin', 'This request did not come from the page itself.');
}

/** It is in the address of the page and of its files. It is no cookie, which every other port of this host would get. */
export function requireToken({ authorization }: IncomingHttpHeaders, url: URL, token: string, changes: boolean): void {
  if (isSecret(authorization, `Bearer ${token}`) || (!changes && isSecret(url.searchParams.get('token'), token)))
    return;
  throw new Refusal(
    403,
    'wrong_token',
    'This address lacks the token. Use the one that "reins ui" printed: it is new each time.',
  );
}
