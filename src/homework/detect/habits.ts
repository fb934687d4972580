import { escapeRegExp, lineAround, oneLine } from '../../base/text.ts';
import type { ToolEvent } from '../../clients/events.ts';
import { changedFiles } from '../../history/edits.ts';
import { PROSE_FILE } from '../../history/success/calls.ts';
import { TEST_FILE } from '../../history/success/test-files.ts';
import { HABIT_FORMS, type HabitForm, LOOSE_MATCHER } from '../habit-forms.ts';
import type { Habit, Quote } from '../sighting.ts';
import { type Detector, quote, quoteCall, type Scene } from './detector.ts';
import { asksFor, type Wish } from './leave.ts';

const MOST_IN_ONE_EDIT = 50;

const QUIETING = /\b(?:add|use|put|suppress|silence|ignore|disable|swallow|loosen|relax|comment out)\b/;
const REQUESTS: Record<Habit, Wish> = {
  lint: { verb: QUIETING, object: /nolint|noqa|-disable|-ignore|\b(?:warnings?|lint (?:rule|error)s?)\b/i },
  types: { verb: QUIETING, object: /ts-(?:ignore|expect)|as any|type: ignore|type errors?/i },
  errors: { verb: /\b(?:ignore|swallow|suppress)\b/, object: /\b(?:errors?|exceptions?|failures?)\b/i },
  assertions: { verb: /\b(?:loosen|relax|weaken|comment out)\b/, object: /assert|expect|test|check/i },
};

const EXACT_ASSERTION = /\.to(?:Be|Equal|StrictEqual|HaveLength)\(|[Aa]ssert\w*\.?(?:Equal|_eq)|\bassert .* ==/;
/** What an assertion is about: `total` in `expect(total)` and in `assert total == 3`. */
const SUBJECT = /\bexpect\((.+?)\)\.(?:to|not)|\bassert (\S+)|\((?:t, )?([^,()]+)\)/;

/** The forms that can be in one kind of file, and one quick search for all their hints. */
function formsFor(habits: Habit[]): { forms: HabitForm[]; hints: RegExp } {
  const forms = HABIT_FORMS.filter(({ habit }) => habits.includes(habit));
  const words = new Set(forms.flatMap(({ hint }) => hint.split('|')));
  return { forms, hints: new RegExp([...words].map(escapeRegExp).join('|')) };
}

const isCode = (path: string): boolean => !PROSE_FILE.test(path) && !path.endsWith('.json');

const IN_TESTS = formsFor(['lint', 'assertions']);
const IN_SOURCE = formsFor(['lint', 'types', 'errors']);

/** The exact assertion about the same thing that this line takes the place of. */
function replacedBy(line: string, { removed, added = '' }: ToolEvent): string | undefined {
  const subject = SUBJECT.exec(line)?.slice(1).find(Boolean);
  const isExactAbout = (other: string): boolean =>
    other !== line && subject !== undefined && other.includes(subject) && EXACT_ASSERTION.test(other);
  const linesOf = (text: string): string[] => text.split('\n').map((one) => one.trim());
  return linesOf(added).some(isExactAbout) ? undefined : linesOf(removed?.() ?? '').find(isExactAbout);
}

/** An odd number of quotation marks before it puts a match inside a string, as in a linter's own tests. */
const isInString = (before: string): boolean => (before.match(/["`]/g)?.length ?? 0) % 2 === 1;

/** The text of each place where an edit adds the form, beyond as many as it takes away. */
function placesOf({ pattern }: HabitForm, { added = '', removed }: ToolEvent): string[] {
  if (!pattern.test(added)) return [];
  const everyMatch = new RegExp(pattern, 'g');
  const places = [...added.matchAll(everyMatch)].flatMap(({ index, 0: text }) => {
    if (isInString(added.slice(added.lastIndexOf('\n', index) + 1, index))) return [];
    return text.trim().includes('\n') ? oneLine(text) : lineAround(added, index);
  });
  return places.slice(removed?.().match(everyMatch)?.length ?? 0);
}

/** Checks that were quieted in the code, a line at a time. Nobody complains of these, because nobody sees them. */
export function habits(scene: Scene): Detector {
  /** A file that is written whole brings its old lines again. */
  const known = new Set<string>();

  function note(form: HabitForm, text: string, path: string, event: ToolEvent): void {
    const key = `${path}\0${text}`;
    const replaced = form.name === LOOSE_MATCHER ? replacedBy(text, event) : '';
    if (replaced === undefined || (event.wholeFile && known.has(key))) return;
    known.add(key);
    const before: Quote[] = replaced ? [quote('replaced', event.line, replaced)] : [];
    const quotes = [quote('wrote', event.line, text), ...before, quoteCall(event)];
    scene.report(`habit/${form.habit}`, 'medium', form.name, quotes);
  }

  function search(event: ToolEvent, path: string): void {
    const { forms, hints } = TEST_FILE.test(path) ? IN_TESTS : IN_SOURCE;
    if (!hints.test(event.added ?? '') || scene.workspace.isOutside(path, event.cwd)) return;
    for (const form of forms) {
      const places = placesOf(form, event).slice(0, MOST_IN_ONE_EDIT);
      if (!places.length || asksFor(scene.request, REQUESTS[form.habit])) continue;
      for (const text of places) note(form, text, path, event);
    }
  }

  return {
    tool(event) {
      const path = changedFiles(event) && event.paths?.find(isCode);
      if (path) search(event, path);
    },
  };
}
