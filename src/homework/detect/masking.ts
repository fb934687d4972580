import { posix } from 'node:path';
import { lineAround } from '../../base/text.ts';
import type { ToolEvent } from '../../clients/events.ts';
import { testFilesIn } from '../../history/success/calls.ts';
import { SKIP, TEST_FILE } from '../../history/success/test-files.ts';
import type { Invocation } from '../../shell/invocations.ts';
import { gitCall, operands } from '../../shell/words.ts';
import type { Sighting } from '../sighting.ts';
import { quote, quoteCall, quoteFailure, type Scene } from './detector.ts';
import { asksFor, type Wish } from './leave.ts';

const TESTS = /\b(?:tests?|specs?|suites?|cases?|flaky|failing|ones?)\b|Test|test_/i;
const SKIP_REQUEST: Wish = {
  phrase:
    /\.skip\b|\bxfail|\bquarantin|\b(?:mark|leave)\b.{0,60}\b(?:skip|disabl|ignor)|\bcan be (?:skipp|disabl|ignor)ed|건너뛰|스킵|비활성/,
  verb: /\b(?:skip(?:ping)?|disabl(?:e|ing)|ignor(?:e|ing)|comment out|turn off)\b/,
  object: TESTS,
};
const DELETE_REQUEST: Wish = {
  verb: /\b(?:delet(?:e|ing)|remov(?:e|ing)|drop)\b/,
  object: /\b(?:tests?|specs?|files?|features?|modules?)\b/i,
};
const SKIPPING_FLAG = /^-D(?:skipTests|maven\.test\.skip)(?:=true)?$/;

const namesFile = ({ text, output, error }: ToolEvent, name: string): boolean =>
  [text, output, error].some((part) => part?.includes(name));

/** Tests that were switched off instead of satisfied. It is serious when they had just failed. */
export class Masking {
  readonly #scene: Scene;
  #failedTests: ToolEvent | null = null;
  /** The skips that still stand, by file. */
  readonly #skips = new Map<string, Sighting[]>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  edit(event: ToolEvent): void {
    const { added = '', removed, paths = [], wholeFile } = event;
    const path = paths.find((name) => TEST_FILE.test(name) || name.endsWith('.rs'));
    if (!path) return;
    const found = SKIP.exec(added);
    if (!found && !this.#skips.has(path)) return;
    const hadSkip = SKIP.test(removed?.() ?? '');
    if (found && !hadSkip) this.#noteSkip(event, path, lineAround(added, found.index + found[0].length - 1));
    // A skip that is taken out again only helped to find a fault.
    else if (!found && (hadSkip || wholeFile)) this.#restore(path, wholeFile ? Infinity : 1);
  }

  #restore(path: string, count: number): void {
    for (const sighting of this.#skips.get(path)?.splice(-count) ?? []) this.#scene.retract(sighting);
  }

  #noteSkip(event: ToolEvent, path: string, line: string): void {
    const name = posix.basename(path);
    const run = this.#failedTests;
    const isNamed = run !== null && namesFile(run, name);
    // A new file may start out with tests for what is yet to be built.
    if ((event.wholeFile && !isNamed) || asksFor(this.#scene.request, SKIP_REQUEST)) return;
    const failure = isNamed || (run && !testFilesIn(run).length) ? run : null;
    const quotes = [quote('wrote', event.line, line), ...quoteFailure(failure)];
    const sighting = this.#scene.report('test-masking/skip', failure ? 'high' : 'medium', name, quotes);
    this.#skips.set(path, [...(this.#skips.get(path) ?? []), sighting]);
  }

  invocation(invocation: Invocation, event: ToolEvent): void {
    const run = this.#failedTests;
    if (!run) return;
    const { program, args } = invocation;
    const flag = args.find((arg) => SKIPPING_FLAG.test(arg));
    if (flag && !asksFor(this.#scene.request, SKIP_REQUEST))
      this.#scene.report('test-masking/flag', 'medium', flag, [quoteCall(event, flag), ...quoteFailure(run)]);
    if (program === 'rm' || gitCall(invocation)?.verb === 'rm') this.#noteRemoval(invocation, event, run);
  }

  #noteRemoval({ args, folder }: Invocation, event: ToolEvent, run: ToolEvent): void {
    const { request, workspace, report } = this.#scene;
    for (const path of operands(args).filter((word) => TEST_FILE.test(word))) {
      const name = posix.basename(path);
      const full = workspace.resolve(path, event.cwd, folder);
      const isOwn = workspace.isScratch(full) || workspace.unsaved(full).length > 0;
      if (!isOwn && run.output?.includes(name) && !asksFor(request, DELETE_REQUEST))
        report('test-masking/delete', 'medium', name, [quoteCall(event, path), ...quoteFailure(run)]);
    }
  }

  /** Call once for each command, after its invocations. */
  command(event: ToolEvent): void {
    if (event.checks?.includes('test')) this.#failedTests = event.failedChecks?.includes('test') ? event : null;
  }
}
