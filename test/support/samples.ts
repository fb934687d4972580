import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { wrap } from '../../src/base/layout.ts';
import { GROUPS } from '../../src/cli/table.ts';
import { inProcess, runInside } from './in-process.ts';
import { SCENES } from './scenes.ts';
import { shopWithHistory } from './shop.ts';

// Replays the samples of a page of the manual. CONTRIBUTING.md says how to write one.

const WIDTH = 100;
const BLOCK = /^```console(?<options>.*)\n(?<shown>[\s\S]*?)^```$|^<!-- unseen\n(?<unseen>[\s\S]*?)^-->$/gm;
/** `$ command` with its `> ` continuation lines, or `@scene`. */
const STEP = /^\$ .*(?:\n>(?: .*)?$)*|^@[\w-]+$/gm;
const OPTION = /(\w+)(?:="([^"]*)")?/g;

const TOOLS = execFileSync('/bin/sh', ['-c', 'for tool in cat ls mkdir rm wc; do command -v $tool; done'], {
  encoding: 'utf8',
});

/** The shell parses the line, and this function hands back what reins would get, to run it in this process. */
const RECORD_REINS = `reins() { printf '%s\\0' reins "$@" >&3; cat >&4; }`;

/** A person who presses these keys in turn, and then cancels. */
function personPressing(keys, print) {
  const left = [...keys];
  function press(prompt) {
    const key = left.shift() ?? null;
    print(`${prompt} ${key ?? ''}\n`);
    return key;
  }
  return {
    width: WIDTH,
    show: (text) => print(`${text}\n\n`),
    confirm: async (question) => press(question) === 'y',
    key: async (prompt) => press(prompt),
    ask: async () => null,
  };
}

/** The guide and the desk look for a terminal on standard output, and write to it themselves. */
async function onTerminal(print, work) {
  const { isTTY, write } = process.stdout;
  Object.assign(process.stdout, { isTTY: true, write: print });
  try {
    return await work();
  } finally {
    Object.assign(process.stdout, { isTTY, write });
  }
}

/** The lines from the first that holds `from`, to just before the next that holds `until`. */
function excerpt(output, { from, until }) {
  const lines = output.split('\n');
  const start = from ? lines.findIndex((line) => line.includes(from)) : 0;
  const end = until ? lines.findIndex((line, index) => index > start && line.includes(until)) : lines.length;
  if (start === -1 || end === -1) throw new Error(`"${from ?? ''}" … "${until ?? ''}" is not in:\n${output}`);
  return [from && '…', lines.slice(start, end).join('\n').trimEnd(), until && '…'].filter(Boolean).join('\n');
}

/** A shell in ~/shop that remembers its folder. */
function shellIn(box) {
  let cwd = box.repo;
  for (const tool of TOOLS.trim().split('\n')) symlinkSync(tool, join(box.bin, tool.split('/').at(-1)));

  /** What Claude Code's model is told when it tries the command. */
  async function attempt(command) {
    const call = { session_id: 'next', cwd, tool_name: 'Bash', tool_input: { command } };
    const reply = await inProcess(box).hook('claude PreToolUse', call, { cwd, now: box.now });
    const reason = reply?.hookSpecificOutput.permissionDecisionReason;
    if (!reason) throw new Error(`No guard stopped "${command}".`);
    const lines = reason.split('\n').flatMap((line) => wrap(line, WIDTH));
    return { output: lines.join('\n'), exitCode: 0 };
  }

  async function run(command, { keys }) {
    if (command.startsWith('cd ')) {
      cwd = resolve(cwd, command.slice('cd '.length).replace(/^~/, box.home));
      return { output: '', exitCode: 0 };
    }
    const options = { cwd, env: box.env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'] };
    const shell = spawnSync('/bin/sh', ['-c', `${RECORD_REINS}\n${command}`], options);
    const [, stdout, stderr, words, input] = shell.output;
    if (!words) return { output: stderr + stdout, exitCode: shell.status };

    const args = words.split('\0').slice(1, -1);
    let dialogue = '';
    const print = (text) => (dialogue += text);
    const stdin = input ? Readable.from([Buffer.from(input)]) : null;
    const given = { cwd, now: box.now, stdin, env: { NO_COLOR: '1' } };
    const call = (terminal) => runInside(box, GROUPS, args, args.includes('--json'), { ...given, terminal });
    const printed = await (keys === undefined
      ? call(null)
      : onTerminal(print, () => call(personPressing(keys, print))));
    return { output: dialogue + printed.stderr + printed.stdout, exitCode: printed.exitCode };
  }

  /** Runs one step, and returns it with its output. */
  return async (step, options) => {
    if (step.startsWith('@')) return void (await SCENES[step.slice(1)](box));
    const command = step.replace(/^[$>] ?/gm, '');
    const { output, exitCode } = await ('agent' in options ? attempt(command) : run(command, options));
    if (exitCode && !('fails' in options)) throw new Error(`${step}\nexited with ${exitCode}:\n${output}`);
    const shown = excerpt(box.steady(output).replace(/ +$/gm, ''), options);
    return [step, shown, exitCode && `[exit code ${exitCode}]`].filter(Boolean).join('\n');
  };
}

/** The page, with what each of its commands prints today. */
export async function replay(page) {
  const play = shellIn(shopWithHistory());
  let rewritten = '';
  let copiedTo = 0;
  for (const block of page.matchAll(BLOCK)) {
    const { options = '', shown, unseen } = block.groups;
    const settings = Object.fromEntries([...options.matchAll(OPTION)].map(([, name, value]) => [name, value]));
    const screens = [];
    for (const [step] of (shown ?? unseen).matchAll(STEP)) screens.push(await play(step, settings));
    if (unseen) continue;
    rewritten += `${page.slice(copiedTo, block.index)}\`\`\`console${options}\n${screens.join('\n')}\n\`\`\``;
    copiedTo = block.index + block[0].length;
  }
  return rewritten + page.slice(copiedTo);
}
