// A command and its coloured output, as a page that looks like a terminal.

const ESCAPE = '\x1b[';

/** By the code that starts each. Any other code ends the latest. */
const STYLES: Record<string, string> = {
  1: 'font-weight: bold; color: #fff',
  2: 'color: #8d96a3',
  31: 'color: #ff7b72',
  32: 'color: #7ee787',
  33: 'color: #e3b341',
  36: 'color: #6cc7e6',
};

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function coloured(output: string): string {
  const [start = '', ...parts] = escaped(output).split(ESCAPE);
  const spans = parts.map((part) =>
    part.replace(/^(\d+)m/, (_, code) => (STYLES[code] ? `<span style="${STYLES[code]}">` : '</span>')),
  );
  return start + spans.join('');
}

export const terminalPage = (command: string, output: string, columns: number): string => `
  <style>
    pre { width: ${columns}ch; padding: 18px 22px; border-radius: 8px; background: #14181f; color: #d5dbe3; font: 13px/1.4 monospace }
  </style>
  <pre>${coloured(`${ESCAPE}32m~/shop $${ESCAPE}39m ${ESCAPE}1m${command}${ESCAPE}22m\n${output}`)}</pre>`;
