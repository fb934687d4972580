import { dirname } from 'node:path';
import type { Env } from '../base/context.ts';
import { packageFile } from '../base/package.ts';
import { foldersWith } from '../base/programs.ts';
import { shellWord } from '../base/text.ts';

/** npx and `npm run` put these on the PATH for one command. An agent that is started later does not have them. */
const isPassing = (folder: string, env: Env): boolean =>
  /\/_npx\/|\/dlx[/-]|\/bunx-/.test(folder) ||
  (Boolean(env.npm_config_user_agent ?? env.npm_command) && /\/node_modules\/\.bin\/?$/.test(folder));

/** Why the hooks, the MCP server and the skills will not find `reins`, and what to do. Null if they will. */
export function launcherTrouble(env: Env): { problem: string; fix: string } | null {
  const lasting = (program: string): boolean => foldersWith(program, env).some((folder) => !isPassing(folder, env));
  const consequence = 'so the hooks will do nothing and the MCP server will not start';
  if (lasting('reins'))
    return foldersWith('node', env).length
      ? null
      : {
          problem: `"node" is not on the PATH, ${consequence}.`,
          fix: 'Put Node on the PATH of the shell that starts your agent.',
        };
  const own = packageFile('');
  const problem = `"reins" is not on the PATH that your agent will have, ${consequence}.`;
  const install = 'Install it with "npm install --global" and the package that you ran';
  if (/\/_npx\/|\/dlx[/-]|\/bunx-/.test(own)) return { problem, fix: `${install} through npx.` };
  const modules = /^.*?\/node_modules(?=\/)/.exec(own)?.[0];
  if (!modules) return { problem, fix: `Run: npm install --global ${shellWord(own)}` };
  const bin = modules.endsWith('/lib/node_modules') ? `${dirname(dirname(modules))}/bin` : `${modules}/.bin`;
  return { problem, fix: `${install}, or start your agent after: export PATH=${shellWord(bin)}:"$PATH"` };
}
