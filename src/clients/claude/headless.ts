import { fields, string, tryParse } from '../../base/json.ts';
import type { Headless } from '../client.ts';

/** With `verbose` set, the result is the last of a list. */
const resultIn = (stdout: string) => fields([tryParse(stdout)].flat().at(-1));

export const headless: Headless = ({ replySchema }) => ({
  args: [
    ...['-p', '--output-format', 'json', '--json-schema', JSON.stringify(replySchema), '--no-session-persistence'],
    ...['--tools', '', '--strict-mcp-config', '--disable-slash-commands', '--settings', '{"disableAllHooks":true}'],
  ],
  reply(stdout) {
    const { structured_output, result } = resultIn(stdout);
    return structured_output ? JSON.stringify(structured_output) : string(result);
  },
  problem: (stdout) => string(resultIn(stdout).result),
});
