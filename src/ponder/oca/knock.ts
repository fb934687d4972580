import { connect, type Socket } from 'node:net';
import type { Env } from '../../base/context.ts';
import { codeOf } from '../../base/errors.ts';

const PATIENCE_MS = 200;
const ON_THIS_MACHINE =
  /^postgres(?:ql)?:\/\/(?:[^@/?]*@)?(?:(?<host>localhost|127\.0\.0\.1)(?::(?<port>[1-9]\d{0,4}))?\/\w*|\/\w*\?host=(?<folder>\/[\w/.-]*))$/;

const NOBODY_THERE = ['ECONNREFUSED', 'ENOENT', 'EADDRNOTAVAIL', 'ENETUNREACH', 'EAFNOSUPPORT'];

async function refusalOf(socket: Socket): Promise<Error | null> {
  const error = await new Promise<Error | undefined>((settle) =>
    socket.setTimeout(PATIENCE_MS).on('timeout', settle).on('connect', settle).on('error', settle),
  );
  socket.destroy();
  return error && NOBODY_THERE.includes(codeOf(error) ?? '') ? error : null;
}

/**
 * The error that a connection meets if no server is there, found without the driver, which takes longer to load than
 * most commands take to run. Null if one may be there: only plain addresses on this machine are tried.
 */
export async function absenceAt(dsn: string, env: Env): Promise<Error | null> {
  const { host, port = '5432', folder } = ON_THIS_MACHINE.exec(dsn)?.groups ?? {};
  // The driver fills in an address from variables such as PGPORT.
  if (!(host || folder) || Number(port) > 65_535 || Object.keys(env).some((name) => name.startsWith('PG'))) return null;
  if (folder) return refusalOf(connect(`${folder}/.s.PGSQL.${port}`));
  // Looking "localhost" up would take longer than trying both of its addresses.
  const refusal = await refusalOf(connect(Number(port), '127.0.0.1'));
  return refusal && host === 'localhost' && !(await refusalOf(connect(Number(port), '::1'))) ? null : refusal;
}
