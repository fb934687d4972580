import type { Context } from '../../base/context.ts';
import type { Operation, Style } from '../../base/operation.ts';
import type { Observed } from '../jobs/observer.ts';
import type { Ending, Recorder } from '../logbook/recorder.ts';

// The recorder opens on first use, so that a repeated done, which runs nothing, leaves no record.

const RECORDED = /^(?:start|update|prepare|test|done|standards(?: propose)?|accept(?: emergency)?|land)$/;

const PLAIN: Style = {
  bold: String,
  dim: String,
  red: String,
  yellow: String,
  green: String,
  cyan: String,
  path: String,
  width: 100,
};

type Loaded = Awaited<ReturnType<Operation['load']>>;
type Input = Parameters<Loaded['run']>[0];

async function record(verb: string, { run, render }: Loaded, input: Input, context: Context) {
  const began = context.now();
  let recorder: Promise<Recorder | null> | undefined;
  const withRecorder = (act: (recorder: Recorder) => void | Promise<void>): Promise<void> => {
    recorder ??= import('../logbook/recorder.ts').then(({ Recorder }) => Recorder.open(context, verb, input, began));
    // Whatever becomes of the record, the command's result stands.
    return recorder.then((opened) => (opened ? act(opened) : undefined)).catch(() => {});
  };
  const warnings: string[] = [];
  const finish = (ending: Ending): Promise<void> =>
    withRecorder((opened) => {
      warnings.push(...opened.warnings);
      return opened.finish(ending);
    });
  // Copied without being read: the terminal and standard input are costly to open.
  const observed: Observed = Object.defineProperties({} as Context, Object.getOwnPropertyDescriptors(context));
  observed.observer = (happening) => withRecorder((opened) => opened.saw(happening));
  observed.progress = (text) => {
    context.progress(text);
    void withRecorder((opened) => opened.said(text));
  };

  if (verb !== 'done') await withRecorder(() => {});
  try {
    const result = await run(input, observed);
    if (!recorder && 'reused' in result && result.reused) return result;
    await finish({ result: { ...result }, text: () => render(result, PLAIN, input) });
    return { ...result, warnings: [...result.warnings, ...warnings] };
  } catch (error) {
    await finish({ error });
    if (error instanceof Error) error.message = [error.message, ...warnings].join('\n\n');
    throw error;
  }
}

/** Gives the commands that do a task's work a journal for `progress`, and an entry in the logbook. */
export function recorded(operation: Operation): Operation {
  if (!RECORDED.test(operation.name)) return operation;
  return {
    ...operation,
    async load() {
      const loaded = await operation.load();
      return {
        render: loaded.render,
        run: (input, context) =>
          input.dryRun ? loaded.run(input, context) : record(operation.name, loaded, input, context),
      };
    },
  };
}
