import { anyOf } from '../../base/text.ts';
import { SKIP, TEST_FILE } from '../../history/success/test-files.ts';

// Finds the tests in a source file by how frameworks declare them, and what they belong to by indentation.

export interface TestCase {
  name: string;
  /** Its lines without the name, spaces or anything that skips it. */
  body: string[];
  skipped: boolean;
}

interface Language {
  files: RegExp;
  comment: '//' | '#';
  /** Tried at the start of each line. The name is the first group that matched. */
  declaration: RegExp;
  /** It marks the function after it as a test. */
  marker?: RegExp;
  /** Tests stand among the code, in any file. */
  inline?: true;
}

const TITLE = String.raw`(?:'((?:\\.|[^'\\\n])*)'|"((?:\\.|[^"\\\n])*)"|\x60([^\x60\n]*)\x60)`;
const startingWith = (...sources: string[]): RegExp => new RegExp(`^[ \\t]*(?:${sources.join('|')})`);
/** `it('…')`, with modifiers, and with a table or a condition before the title. */
const CALL = String.raw`(?:await |void )?(?:t\.|Deno\.)?[xf]?(?:it|test|specify|testWidgets)(?!\.(?:describe|step|before|after|use|extend|todo))(?:\.\w+)*(?:(?:<.*>)?[(\x60][\s\S]{0,4000}?[)\x60])??\(\s*(?:\{\s*name:\s*)?(?:${TITLE}|([\w.]+),\s*(?:async|function|\())`;
const BLOCK = `[xf]?(?:it|test|specify|scenario|example|property)[ (]+${TITLE}`;

const LANGUAGES: Language[] = [
  { files: /\.(?:[cm]?[jt]sx?|dart)$/, comment: '//', declaration: startingWith(CALL) },
  { files: /\.py$/, comment: '#', declaration: startingWith(String.raw`(?:async )?def (test[^\s(]*)`) },
  {
    files: /\.go$/,
    comment: '//',
    declaration: startingWith(
      String.raw`func (?:\([^)]*\) )?((?:Test|Fuzz)(?!Main\b)[^\s(]*)\(`,
      String.raw`(?:t\.Run|[XPF]?It)\(${TITLE}`,
    ),
  },
  { files: /\.(?:rb|exs)$/, comment: '#', declaration: startingWith(BLOCK, String.raw`def (test_[^\s(]*)`) },
  { files: /\.bats$/, comment: '#', declaration: startingWith(`@test ${TITLE}`) },
  {
    files: /\.rs$/,
    comment: '//',
    declaration: startingWith('(?!)'),
    marker: /^\s*#\[(?:\w+::)*(?:test|rstest|test_case)\b/,
    inline: true,
  },
  { files: /\.zig$/, comment: '//', declaration: startingWith(`test ${TITLE}`), inline: true },
  {
    files: /\.(?:java|kt|scala|groovy|cs|swift|php)$/,
    comment: '//',
    declaration: startingWith(
      String.raw`(?:public )?(?:void|func|function) (test\w*)\(`,
      String.raw`x?(?:it|test)\(${TITLE}`,
    ),
    marker:
      /^\s*(?:@(?:\w+\.)*(?:Parameterized|Repeated)?Test\b|#?\[(?:Test|TestCase|(?:Data)?TestMethod|Fact|Theory)\b)/,
  },
  {
    files: /\.(?:c|cc|cpp|cxx)$/,
    comment: '//',
    declaration: startingWith(
      String.raw`(?:TYPED_)?TEST(?:_[FP])?\((\w+,\s*\w+)`,
      String.raw`(?:TEST_CASE|SCENARIO)\(${TITLE}`,
      String.raw`(?:BOOST_AUTO_TEST_CASE|START_TEST)\((\w+)`,
    ),
  },
];

const MORE_TEST_FILES =
  /(?:^|\/)(?:[^/]*\.\w*Tests?|androidTest|integrationTest|testing|cypress)\/|(?:Spec|IT|_unittest)\.\w+$|(?:^|\/)tests\.py$|\.bats$/;

/** These switch off the test, group or file that they declare or stand over. */
const MARKS_SKIP = anyOf([
  SKIP,
  /^\s*(?:(?:t\.|Deno\.)?(?:it|test|describe|context|suite)(?:\.\w+)*\.(?:skip|todo|ignore|fails|failing|skipIf\(true\))[.(]\s*(?:['"`[(]|each|$)|x(?:it|test|describe|specify|scenario|example)\b[ .(]|[XP](?:It|Describe|Context)\()/,
  /^\s*(?:@(?:(?:pytest\.)?mark\.|unittest\.)?(?:skip(?![\w.])|skip[Ii]f\(True\b|expectedFailure)|@(?:module|describe)?tag :?skip\b|@(?:\w+\.)+(?:Disabled|Ignore)\b)/,
  /^\s*(?:@Test.*(?:@Disabled\b|@Ignore\b|enabled\s*=\s*false|\.disabled\()|\[.*(?:\bSkip\s*=|[ ,]Ignore\b)|\w*TEST\w*\(.*\bDISABLED_)/,
  /^\s*(?:it|test|describe|context)\b.*[,{]\s*(?:skip:\s*(?:true|['"])|:skip\b)/,
]);
/** These skip a test when they stand directly in it, under no condition. */
const STATES_SKIP =
  /^\s*(?:(?:\w+\.Skip(?:f|Now)?|pytest\.(?:skip|xfail)|self\.skipTest|\$this->markTest(?:Skipped|Incomplete)|GTEST_SKIP|Assert\.Ignore|(?:throw|raise) (?:XCTSkip|(?:unittest\.)?SkipTest))\(|(?:this|t|ctx|context|test)\.(?:skip|fixme)\((?:\)|true\b|['"][^,]*$)|(?:skip|pending)(?:\s*$|[ (]+['"](?!.*['")] (?:if|unless) )))/;
const FILE_SKIP =
  /^(?:pytestmark\s*=\s*\[?\s*pytest\.mark\.(?:skip|xfail)\b|pytest\.skip\(|\s*@moduletag :?skip\b|\/\/go:build ignore\b)/m;
const FOCUS =
  /^\s*(?:(?:it|test|describe|context|suite)(?:\.\w+)*\.only\b|f(?:it|describe|context)[ (]+['"`]|F(?:It|Describe)\()/;
const DECORATION = /^\s*(?:@(?!test )|#\[|\[[A-Z])/;
const LEADING_DECORATIONS = /^\s*(?:(?:@[\w.]+|\[\w+\])\s+(?=\S))+/;
const FUNCTION_NAME =
  /(?:\b(?:fn|fun|func|function|def)\s+(?:`([^`]+)`|([^\s(<]+))|^(?!\s*[@[#])[^("']*?([\p{L}\w]+)\s*\()/u;

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const LONG_STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''`;
const NOT_CODE = {
  '//': new RegExp(
    String.raw`${LONG_STRING}|${STRING}|\x60(?:\\[\s\S]|\$\{(?:${STRING})\}|[^\x60\\])*\x60?|//.*|/\*[\s\S]*?(?:\*/|$)|(?<=[(,=>:&|!] ?|return )/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+/`,
    'g',
  ),
  '#': new RegExp(`${LONG_STRING}|${STRING}|#.*`, 'g'),
};

/** A test that is commented out, or is only a sample inside a string, is no test. */
const codeOf = (text: string, { comment }: Language): string =>
  text.replace(NOT_CODE[comment], (part) => (/^(?:\/[/*]|#)/.test(part) ? '' : part.replace(/\s*\n\s*/g, ' ')));

const indentOf = (line: string): number => line.search(/\S/);

const isTestPath = (path: string): boolean => TEST_FILE.test(path) || MORE_TEST_FILES.test(path);

const languageOf = (path: string): Language | undefined =>
  LANGUAGES.find(({ files, inline }) => files.test(path) && (inline || isTestPath(path)));

export const mayHoldTests = (path: string): boolean => languageOf(path) !== undefined;

/** A declaration, and the lines that are indented under it. */
interface Scope {
  indent: number;
  skipped: boolean;
  focused: boolean;
  test: TestCase | null;
}

/** The rest of a declaration that goes on at its own indentation, such as `])('title', () => {`, or a lone brace. */
const CONTINUES = /^\s*(?:[)\]].*[{:]|\{)\s*$/;
const LOOK_AHEAD = 100;

/** The test that the line at `at` declares. `heading` is that line with the decorators over it. */
function declaredAt(lines: string[], at: number, heading: string[], language: Language): TestCase | null {
  const line = lines[at] ?? '';
  const mayBeCall = /^\s*[\w. ]+(?:<.*>)?[(`]/.test(line) && /\b[xf]?(?:it|test)/.test(line);
  const source = mayBeCall ? statementAt(lines, at) : line;
  const isMarked = heading.some((part) => language.marker?.test(part));
  const match =
    language.declaration.exec(source) ?? (isMarked ? FUNCTION_NAME.exec(line.replace(LEADING_DECORATIONS, '')) : null);
  const name = match?.slice(1).find((group) => group !== undefined);
  if (!match || name === undefined) return null;
  const [rest = ''] = source.slice(match.index + match[0].length).split('\n', 1);
  const body = substance(rest.replace(/^.*?(?:=>|[{:]|\bdo\b|$)/, ''));
  return { name: name.replace('DISABLED_', ''), body, skipped: false };
}

/** The scopes that are open at a line, outermost first. */
class Scopes {
  /** Every scope so far that is a test. */
  readonly tests: Scope[] = [];
  readonly #file: Scope;
  readonly #open: Scope[] = [];

  constructor(skipped: boolean) {
    this.#file = { indent: -1, skipped, focused: false, test: null };
  }

  get #innermost(): Scope {
    return this.#open.at(-1) ?? this.#file;
  }

  closeFrom(indent: number): void {
    while (this.#innermost.indent >= indent) this.#open.pop();
  }

  open(line: string, heading: string[], test: TestCase | null): void {
    const parent = this.#innermost;
    const statesSkip = !test && STATES_SKIP.test(line);
    const focuses = FOCUS.test(line);
    const marksSkip = !statesSkip && !focuses && heading.some((part) => MARKS_SKIP.test(part));
    const scope = {
      indent: indentOf(line),
      skipped: parent.skipped || marksSkip,
      focused: parent.focused || focuses,
      test,
    };
    if (statesSkip) parent.skipped = true;
    else if (test) this.tests.push(scope);
    else this.#open.findLast((outer) => outer.test)?.test?.body.push(...substance(line));
    this.#open.push(scope);
  }
}

/** A decorator's arguments may take several lines. */
const isArgumentOf = (decorator: string | undefined, line: string): boolean =>
  decorator !== undefined && (indentOf(line) > indentOf(decorator) || /^\s*[)\]]/.test(line));

export function testCasesIn(path: string, text: string): TestCase[] {
  const language = languageOf(path);
  if (!language) return [];
  const lines = codeOf(text, language)
    .split('\n')
    .filter((line) => line.trim());
  const scopes = new Scopes(FILE_SKIP.test(text));
  let decorators: string[] = [];

  for (const [at, line] of lines.entries()) {
    if (isArgumentOf(decorators[0], line)) continue;
    const continues = CONTINUES.test(line);
    scopes.closeFrom(indentOf(line) + Number(continues));
    if (continues) continue;
    const heading = [...decorators, line];
    const test = declaredAt(lines, at, heading, language);
    const isDecorator = !test && DECORATION.test(line);
    decorators = isDecorator ? heading : [];
    if (!isDecorator) scopes.open(line, heading, test);
  }

  // Singling one test out switches off the others in its file.
  const hasFocus = scopes.tests.some(({ focused }) => focused);
  return scopes.tests.flatMap(({ test, skipped, focused }) =>
    test ? { ...test, skipped: skipped || (hasFocus && !focused) } : [],
  );
}

/** A line with those that belong to it, for a title that comes after a table or a line break. */
function statementAt(lines: string[], at: number): string {
  const [first = '', ...rest] = lines.slice(at, at + LOOK_AHEAD);
  const end = rest.findIndex((line) => indentOf(line) <= indentOf(first));
  return [first, ...(end < 0 ? rest : rest.slice(0, end + Number(/^\s*[)\]]/.test(rest[end] ?? ''))))].join('\n');
}

/** A line as a formatter cannot change it. Nothing, if it only closes something. */
function substance(line: string): string[] {
  const bare = line.replace(/[\s;,'"`]/g, '');
  return /[\p{L}\p{N}]/u.test(bare) && bare !== 'end' ? [bare] : [];
}
