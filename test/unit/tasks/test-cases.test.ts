import { expect, test } from 'vitest';
import { testCasesIn } from '../../../src/tasks/receipt/test-cases.ts';

const listed = (path, text) => testCasesIn(path, text).map(({ name, skipped }) => (skipped ? `-${name}` : name));

// A name after a minus is skipped.
test.each([
  [
    'a.test.ts',
    "it('a', () => {});\ntest.skip(\"b\", () => {});\nxit(`c`, () => {});\ntest.todo('later');",
    ['a', '-b', '-c'],
  ],
  ['a.test.ts', "describe.skip('g', () => {\n  it('a', () => {\n    f();\n  });\n});\nit('b', () => {});", ['-a', 'b']],
  ['a.test.ts', "describe('g', () => {\n  it.only('a', f);\n  it('b', f);\n});", ['a', '-b']],
  ['a.test.ts', "describe.only('g', () => {\n  it('a', f);\n});\nit('b', f);", ['a', '-b']],
  [
    'a.test.ts',
    "test.each([\n  ['x', g('y')],\n])('a %s', () => {\n  f();\n});\ntest.skip.each([1])('b', f);",
    ['a %s', '-b'],
  ],
  ['a.test.ts', "test(\n  'a',\n  f,\n);\ntest.skip(\n  'b',\n  f,\n);", ['a', '-b']],
  [
    'a.test.ts',
    "test.skipIf(isWindows)('a', f);\ntest.skipIf(true)('b', f);\ntest('c', { skip: true }, f);",
    ['a', '-b', '-c'],
  ],
  [
    'a.spec.js',
    "it('a', function () {\n  this.skip();\n});\nit('b', function () {\n  if (slow) {\n    this.skip();\n  }\n});",
    ['-a', 'b'],
  ],
  ['a.spec.js', "test.describe('g', () => {\n  test('a', () => {\n    test.skip(mobile, 'why');\n  });\n});", ['a']],
  [
    'a.test.js',
    "// it('a', f);\n/*\nit('b', f);\n*/\nconst s = `\nit('c', f);\n`;\nit('d', () => /`/.test('/*'));\nit('e', () => `*/`);",
    ['d', 'e'],
  ],
  [
    'a.test.js',
    "test.each`\n  x\n  @{'`'}\n`('a', f);\nit(name, () => {});\nit('b', f);".replace('@', '$'),
    ['a', 'name', 'b'],
  ],
  ['src/a.js', "test('a', f);", []],
  ['tests/a.test.js.bak', "test('a', f);", []],
  [
    'test_a.py',
    'def test_a():\n    pass\n@pytest.mark.skip(\n    reason="x",\n)\nasync def test_b():\n    pass\ndef helper():\n    pass',
    ['test_a', '-test_b'],
  ],
  [
    'test_a.py',
    '@pytest.mark.skipif(WIN, reason="x")\ndef test_a():\n    pass\ndef test_b(\n    db,\n):\n    pytest.skip("x")',
    ['test_a', '-test_b'],
  ],
  [
    'app/tests.py',
    '@unittest.skip("x")\nclass A(T):\n    def test_a(self):\n        pass\nclass B(T):\n    def test_b(self):\n        pass',
    ['-test_a', 'test_b'],
  ],
  ['test_a.py', 'pytestmark = pytest.mark.skip\ndef test_가():\n    pass\n# def test_b():', ['-test_가']],
  [
    'a_test.go',
    'func TestA(t *testing.T) {\n\tt.Skip("x")\n}\nfunc TestB(t *testing.T) {\n\tif short {\n\t\tt.Skip()\n\t}\n}\nfunc TestMain(m *testing.M) {}',
    ['-TestA', 'TestB'],
  ],
  [
    'src/lib.rs',
    "fn real<'a>(x: &'a str) {}\nmod tests {\n    #[test]\n    fn a() {}\n    #[tokio::test]\n    #[ignore]\n    async fn b() {}\n    #[test] fn c() {}\n}",
    ['a', '-b', 'c'],
  ],
  [
    'src/test/ATest.java',
    'class ATest {\n  @Test\n  void a() {}\n  @Disabled("x")\n  @Test\n  public void b() {}\n  void helper() {}\n  @Test void c() {}\n}',
    ['a', '-b', 'c'],
  ],
  ['ATest.kt', '@Disabled\nclass ATest {\n  @Test\n  fun `adds up`() {}\n}', ['-adds up']],
  [
    'Shop.Tests/A.cs',
    'class A\n{\n  [Fact]\n  public void One()\n  {\n  }\n  [Fact(Skip = "x")]\n  public async Task Two()\n  {\n  }\n}',
    ['One', '-Two'],
  ],
  [
    'spec/a_spec.rb',
    "describe A do\n  it 'a' do\n    skip 'x'\n  end\n  xit 'b' do\n  end\n  it 'c' do\n    skip 'x' if slow\n  end\nend",
    ['-a', '-b', 'c'],
  ],
  ['test/a_test.exs', 'defmodule A do\n  @tag :skip\n  test "a" do\n  end\n  test "b" do\n  end\nend', ['-a', 'b']],
  [
    'tests/ATest.php',
    "class ATest\n{\n    public function testA()\n    {\n        $this->markTestSkipped('x');\n    }\n    public function testB()\n    {\n    }\n}",
    ['-testA', 'testB'],
  ],
  ['a_test.cc', 'TEST(A, One) {\n}\nTEST_F(A, DISABLED_Two) {\n}', ['A, One', '-A, Two']],
  [
    'ATests.swift',
    'class A {\n  func testA() throws {\n    throw XCTSkip("x")\n  }\n  @Test func b() {}\n}',
    ['-testA', 'b'],
  ],
  ['a.bats', '@test "a" {\n  skip\n}\n@test "b" {\n  true\n}', ['-a', 'b']],
])('%s: %j', (path, text, expected) => expect(listed(path, text)).toEqual(expected));
