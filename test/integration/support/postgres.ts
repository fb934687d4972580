import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';

function programs(): string {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [...versions.map((version) => join(DEBIAN, version, 'bin')), ...process.env.PATH.split(':')];
  const folder = folders.find((path) => existsSync(join(path, 'initdb')));
  if (!folder) throw new Error('These tests need the PostgreSQL server programs. .ci/run installs them.');
  return folder;
}

/** A new cluster that listens only on a socket in a folder of its own. PostgreSQL will not run as root. */
export async function startPostgres() {
  const bin = programs();
  const folder = mkdtempSync(join(tmpdir(), 'reins-pg-'));
  const owner = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (owner.uid) chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder, env: { HOME: folder, LC_ALL: 'C' } };
  const data = join(folder, 'data');
  execFileSync(join(bin, 'initdb'), ['-D', data, '-U', 'admin', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);

  const settings = ['-k', folder, '-c', 'listen_addresses=', '-c', 'fsync=off', '-c', 'log_statement=all'];
  const server = spawn(join(bin, 'postgres'), ['-D', data, ...settings], {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  await new Promise((ready, failed) => {
    server.on('exit', () => failed(new Error(`PostgreSQL did not start:\n${log}`)));
    server.stderr.setEncoding('utf8').on('data', (text) => {
      log += text;
      if (log.includes('ready to accept connections')) ready(null);
    });
  });

  const psqlArgs = (database) => ['-XqAt', '-v', 'ON_ERROR_STOP=1', '-h', folder, '-U', 'admin', '-d', database];
  const execute = (database, sql) =>
    execFileSync(join(bin, 'psql'), [...psqlArgs(database), '-c', sql], { ...options, encoding: 'utf8' });
  let count = 0;
  return {
    /** What the server has logged, with the text of every statement. */
    log: () => log,
    /** An empty database. */
    database() {
      const name = `oca_${++count}`;
      execute('postgres', `CREATE DATABASE ${name}`);
      return {
        dsn: `postgres://admin@/${name}?host=${folder}`,
        execute: (sql) => execute(name, sql),
        rows: (table) => JSON.parse(execute(name, `SELECT coalesce(json_agg(t ORDER BY id), '[]') FROM ${table} t`)),
        /** Holds a table locked until the function that it returns is called. */
        async lock(table) {
          const session = spawn(join(bin, 'psql'), psqlArgs(name), options);
          session.stdin.write(`BEGIN; LOCK ${table}; SELECT 1;\n`);
          await once(session.stdout, 'data');
          return () => once(session.stdin.end() && session, 'exit');
        },
      };
    },
    async stop() {
      server.kill('SIGINT');
      await once(server, 'exit');
      rmSync(folder, { recursive: true });
    },
  };
}
