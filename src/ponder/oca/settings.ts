import type { Env } from '../../base/context.ts';

const DEFAULT_DSN = 'postgres://localhost/oneiro';
const MODES = ['auto', 'on', 'off'] as const;

export interface OcaSettings {
  mode: (typeof MODES)[number];
  dsn: string;
  /** The address without its password, for messages. */
  address: string;
  warnings: string[];
}

export const isPostgresUrl = (dsn: string): boolean => /^postgres(?:ql)?:\/\//i.test(dsn);

/** What is not a URL is not shown at all, because there is no telling where its password is. */
function withoutPassword(dsn: string): string {
  if (!isPostgresUrl(dsn)) return 'PONDER_OCA_DSN';
  return dsn.replace(/([?&]\w*password=)[^&]*/gi, '$1***').replace(/^(\w+:\/\/[^:/@]*:).*@/s, '$1***@');
}

export function ocaSettings(env: Env): OcaSettings {
  const asked = env.PONDER_OCA?.trim().toLowerCase() || 'auto';
  const mode = MODES.find((name) => name === asked);
  const dsn = env.PONDER_OCA_DSN?.trim() || DEFAULT_DSN;
  return {
    mode: mode ?? 'auto',
    dsn,
    address: withoutPassword(dsn),
    warnings: mode ? [] : [`PONDER_OCA must be one of ${MODES.join(', ')}. It is taken as auto.`],
  };
}
