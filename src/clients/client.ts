import type { Env } from '../base/context.ts';
import type { Place } from '../base/locations.ts';
import type { Dialect } from './dialect.ts';
import type { Finder } from './finder.ts';
import type { ClientName } from './names.ts';
import type { Recorder } from './recorder.ts';
import type { Wiring } from './wiring.ts';

/** Where one session is stored. */
export interface Source {
  client: ClientName;
  file: string;
  /** Picks the session out of a file that holds many; otherwise empty. */
  member: string;
  /** Changes whenever the session does. */
  stamp: string;
  bytes: number;
  modified: number;
}

export type Address = Pick<Source, 'client' | 'file' | 'member'>;

export type Reader = (source: Address, recorder: Recorder) => void;

/** How to put one question to a client with no tools. The prompt goes to its standard input. */
export interface HeadlessCall {
  args: string[];
  env?: Env;
  /** Files to create in the empty folder that it runs in, by their paths from it. */
  files?: Record<string, string>;
  /** The model's reply, from what the client printed. */
  reply(stdout: string): string;
  /** Why it failed, for a client that says so on standard output. */
  problem?(stdout: string): string;
}

export interface HeadlessRequest {
  replySchema: object;
  /** The environment that the client will inherit. */
  env: Env;
  /** Its version, such as `1.19.5`. Empty if it prints none. */
  version(): Promise<string>;
  /** Runs one of the client's commands that prints its settings as JSON. Throws if that fails. */
  inspect(args: string[], env?: Env): Promise<object>;
}

export type Headless = (request: HeadlessRequest) => HeadlessCall | Promise<HeadlessCall>;

/** Everything reins knows about one coding agent. */
export interface Client {
  name: ClientName;
  label: string;
  /** Variables that the client sets for the commands it runs. */
  markers: string[];
  /** Those that hold the session's id. */
  sessionVariables: string[];
  find(place: Place, finder: Finder): void;
  loadReader(): Promise<Reader>;
  /** Takes out of a prompt what the client put there, where that is more than `typedWords` does. */
  loadPersonsWords?(): Promise<(prompt: string) => string>;
  loadHeadless?(): Promise<Headless>;
  loadWiring(): Promise<Wiring>;
  loadDialect(): Promise<Dialect>;
}
