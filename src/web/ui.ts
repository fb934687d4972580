import { spawn } from 'node:child_process';
import type { Context } from '../base/context.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { serve } from './server.ts';

interface Result extends Outcome {
  url: string;
  port: number;
  /** A browser was started. */
  opened: boolean;
}

function browserFor({ env }: Context): string[] | null {
  if (env.BROWSER) return env.BROWSER === 'none' ? null : [env.BROWSER];
  if (process.platform === 'darwin') return ['open'];
  if (process.platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler'];
  if (env.WSL_DISTRO_NAME) return ['wslview'];
  // With no display, xdg-open would start a text browser that nobody sees.
  return env.DISPLAY || env.WAYLAND_DISPLAY ? ['xdg-open'] : null;
}

/** Not through base/process.ts, which ends whatever it started: the browser has to outlive reins. */
function open(context: Context, url: string): Promise<boolean> {
  const [program, ...args] = browserFor(context) ?? [];
  if (!program) return Promise.resolve(false);
  return new Promise((resolve) => {
    spawn(program, [...args, url], { env: context.env, detached: true, stdio: 'ignore' })
      .on('spawn', () => resolve(true))
      .on('error', () => resolve(false))
      .unref();
  });
}

/** Returns once the server listens. That keeps the process alive, and ends with it. */
export async function run(
  { port: wanted, noOpen }: { port: number; noOpen: boolean },
  context: Context,
): Promise<Result> {
  const { url, launchUrl, port } = await serve(context, wanted);
  const opened = !noOpen && context.terminal !== null && (await open(context, launchUrl));
  return { url, port, opened, warnings: [], next: null };
}

export const render = ({ url, opened }: Result, { cyan, dim }: Style): string =>
  `${opened ? 'The inbox is opening in your browser:' : 'Open the inbox at:'}\n\n  ${cyan(url)}\n\n${dim('Keep the address to yourself: it lets its holder decide. Ctrl-C ends this.')}`;
