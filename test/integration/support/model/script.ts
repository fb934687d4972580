/** One reply of the model: words, a call, or both. */
export interface Step {
  text?: string;
  /** A command for whichever shell tool the client offers. */
  shell?: string;
  /** A call to this tool, offered or not. A string as `input` makes it a Responses custom tool call. */
  tool?: string;
  input?: object | string;
  namespace?: string;
  /** A structured answer, given the way the client asks for one. */
  json?: object;
  /** The request is left open for ever. */
  hang?: boolean;
  /** The API refuses the request with this message. */
  error?: string;
}

/** The model's replies to the newest user text that contains `when`: one more for each tool result since. */
export interface Script {
  when: string;
  steps: Step[];
  /** The same for subagents, by the words of their task. */
  tasks?: Record<string, Step[]>;
}

export const RESULT = Symbol('tool result');

/** User texts and tool results, oldest first. */
export type History = (string | typeof RESULT)[];

const SHELL_INPUTS: Record<string, (command: string) => object | string> = {
  Bash: (command) => ({ command, description: 'Run a command' }),
  bash: (command) => ({ command, description: 'Run a command' }),
  shell: (command) => ({ command }),
  exec_command: (cmd) => ({ cmd }),
  run_shell_command: (command) => ({ command }),
  // In Codex's code mode the only way to a shell is JavaScript.
  exec: (cmd) => `text(await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })}));`,
};

/** Depends on the request alone, so a client's retries and side requests do not advance the script. */
export function nextStep(script: Script, history: History, tools: string[]): Step {
  const startOf = (when: string) => history.findLastIndex((entry) => entry !== RESULT && entry.includes(when));
  const [when, steps] =
    Object.entries({ [script.when]: script.steps, ...script.tasks }).find(([words]) => startOf(words) >= 0) ?? [];
  if (!steps) return { text: 'OK.' };
  const start = startOf(when);
  const step = steps[history.slice(start).filter((entry) => entry === RESULT).length] ?? { text: 'Done.' };
  if (step.json) {
    const tool = tools.find((name) => name === 'StructuredOutput');
    return tool ? { tool, input: step.json } : { text: JSON.stringify(step.json) };
  }
  if (step.shell === undefined) return step;
  const tool = tools.find((name) => Object.hasOwn(SHELL_INPUTS, name));
  return tool ? { text: step.text, tool, input: SHELL_INPUTS[tool](step.shell) } : { text: 'I have no shell.' };
}
