// Builds dist/: the program in lazy chunks with their bytecode, the WebAssembly modules, the page and the licences.
import { hash } from 'node:crypto';
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build, type OutputChunk } from 'rolldown';
import { bytecodePath, compileChunk } from '../src/cli/chunks.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };

const POWERSHELL = resolve('node_modules/tree-sitter-powershell');

/** The compiler takes seconds to load, so its output is kept for as long as the source stays the same. */
async function compileWasm(name: string, ...more: string[]): Promise<void> {
  const flags = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort=', ...more];
  const sources = readdirSync('wasm').map((file) => readFileSync(join('wasm', file), 'utf8'));
  const cached = `node_modules/.cache/${name}-${hash('sha256', [...sources, ...flags].join()).slice(0, 8)}.wasm`;
  if (!existsSync(cached)) {
    const { default: asc } = await import('assemblyscript/asc');
    const { error, stderr } = await asc.main([`wasm/${name}.ts`, '--outFile', cached, ...flags]);
    if (error) throw new Error(stderr.toString());
  }
  copyFileSync(cached, `dist/${name}.wasm`);
}

function licences(chunks: OutputChunk[]): string {
  const folders = chunks
    .flatMap(({ moduleIds }) => moduleIds)
    .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set([...folders, POWERSHELL])].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^(?:un)?licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    return `${folder.replace(/^.*node_modules\//, '')}\n\n${readFileSync(join(folder, file), 'utf8').trim()}\n`;
  });
  return notices.join('\n----\n\n');
}

/** Each chunk takes a tenth of a millisecond to load, however small, so what nearly always loads together is kept together. */
const TOGETHER = [
  {
    name: 'base',
    test: /src\/(?:base\/(?:errors|json|locations|package|encoding|files|text|git|project|sqlite|lock|append-log|hash|wasm)|cli\/bare-context|clients\/names)\.ts$/,
  },
  {
    name: 'command-line',
    test: /src\/(?:base\/(?:layout|suggest|operation|inputs)|cli\/(?:parse|execute|words|streams))\.ts$/,
  },
];

async function bundle(
  dir: string,
  input: Record<string, string>,
  groups: typeof TOGETHER = [],
): Promise<OutputChunk[]> {
  const { output } = await build({
    input,
    platform: 'node',
    // The runtime of tree-sitter has an `eval` for modules with inline JavaScript, which no grammar has.
    checks: { eval: false },
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20.19', define: { REINS_VERSION: JSON.stringify(version) } },
    output: { dir, format: 'cjs', strict: true, dynamicImportInCjs: false, comments: false, codeSplitting: { groups } },
  });
  return output.filter((file) => file.type === 'chunk');
}

/** The page of `reins ui`: one script and one style sheet, which joins the others in the order of their names. */
async function bundlePage(): Promise<OutputChunk[]> {
  const source = 'src/web/page';
  const { output } = await build({
    input: { page: `${source}/main.tsx` },
    platform: 'browser',
    output: { dir: 'dist/page', format: 'esm', minify: true, comments: false },
  });
  const sheets = readdirSync(`${source}/styles`).map((name) => `${source}/styles/${name}`);
  writeFileSync(
    'dist/page/page.css',
    sheets
      .sort()
      .map((path) => readFileSync(path, 'utf8'))
      .join('\n'),
  );
  for (const name of ['index.html', 'icon.svg']) copyFileSync(`${source}/${name}`, `dist/page/${name}`);
  return output.filter((file) => file.type === 'chunk');
}

/** The loader copies a chunk's exports once, so none may be a variable that is set later. */
function requireFixedExports({ fileName, code }: OutputChunk): void {
  for (const [, name] of code.matchAll(/^\tget: function\(\) \{\n\t\treturn (\w+);/gm))
    if (new RegExp(`^(?:let ${name}\\b|var (?:\\w+, )*${name}[,;])`, 'm').test(code))
      throw new Error(`${fileName} exports ${name}, which can change`);
}

/** Larger chunks are libraries of which little runs, so compiling on demand is as quick. */
const LARGEST_COMPILED = 300_000;

function storeBytecode(filename: string): void {
  setFlagsFromString('--no-lazy');
  const script = compileChunk(filename);
  // The bytecode records the flags, and is refused under any others.
  setFlagsFromString('--lazy');
  writeFileSync(bytecodePath(filename), script.createCachedData());
}

rmSync('dist', { recursive: true, force: true });
await bundle('dist', { reins: 'src/cli/bin.ts' });
await bundle('dist', { 'history-worker': 'src/cli/thread-bin.ts' });
const chunks = await bundle(
  'dist/chunks',
  {
    main: 'src/cli/main.ts',
    hook: 'src/cli/hook.ts',
    thread: 'src/cli/thread.ts',
  },
  TOGETHER,
);
// This runs before every tool call. Built alone, it is a few chunks with only what it uses, in place of thirty.
chunks.push(...(await bundle('dist/chunks', { 'before-tool': 'src/cli/before-tool.ts' })));
chunks.forEach(requireFixedExports);
for (const { fileName, code } of chunks)
  if (code.length <= LARGEST_COMPILED) storeBytecode(resolve('dist/chunks', fileName));
await compileWasm('prune');
// Its constants go where wasm/window.ts leaves room for them.
await compileWasm('text', '--memoryBase', String(0x10400));
copyFileSync('node_modules/web-tree-sitter/web-tree-sitter.wasm', 'dist/tree-sitter.wasm');
copyFileSync(`${POWERSHELL}/tree-sitter-powershell.wasm`, 'dist/powershell.wasm');
const page = await bundlePage();
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licences([...chunks, ...page]));
chmodSync('dist/reins.js', 0o755);
