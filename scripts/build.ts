// Builds dist/: the program in lazy chunks, the WebAssembly modules, the page and the licences.
import { hash } from 'node:crypto';
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, type OutputChunk, type OutputOptions } from 'rolldown';

const POWERSHELL = resolve('node_modules/tree-sitter-powershell');

/** The compiler takes seconds to load, so its output is kept for as long as the source stays the same. */
async function compileWasm(name: string): Promise<void> {
  const flags = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];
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

async function bundle(input: Record<string, string>, more: OutputOptions = {}): Promise<OutputChunk[]> {
  const { output } = await build({
    input,
    platform: 'node',
    external: (id) => id === './before-tool.ts',
    makeAbsoluteExternalsRelative: false,
    // The runtime of tree-sitter has an `eval` for modules with inline JavaScript, which no grammar has.
    checks: { eval: false },
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20.19' },
    output: {
      dir: 'dist',
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      comments: false,
      chunkFileNames: 'chunks/[name]-[hash].js',
      paths: { './before-tool.ts': './before-tool.js' },
      ...more,
    },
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

/** The hook runs before every tool call, and parsing its own code is a third of its time. So it is one small file. */
const HOOK_OUTPUT: OutputOptions = {
  codeSplitting: { groups: [{ name: 'guarding', tags: ['$initial'] }] },
  minify: { mangle: { toplevel: false }, codegen: { removeWhitespace: false, asciiOnly: true } },
};

/** Loading a file costs more than parsing a small one. A group takes in all that its modules import. */
const PROGRAM_OUTPUT: OutputOptions = {
  codeSplitting: {
    groups: [
      { name: 'core', test: /src[\\/](?:cli[\\/]answer-hook|hooks[\\/]respond|base[\\/](?:text|remembering))\.ts$/ },
      { name: 'dialects', test: /src[\\/]clients[\\/]\w+[\\/]dialect\.ts$/ },
    ],
  },
};

rmSync('dist', { recursive: true, force: true });
const chunks = [
  ...(await bundle({ reins: 'src/cli/bin.ts', 'history-worker': 'src/cli/thread.ts' }, PROGRAM_OUTPUT)),
  ...(await bundle({ 'before-tool': 'src/cli/before-tool.ts' }, HOOK_OUTPUT)),
];
await compileWasm('prune');
copyFileSync('node_modules/web-tree-sitter/web-tree-sitter.wasm', 'dist/tree-sitter.wasm');
copyFileSync(`${POWERSHELL}/tree-sitter-powershell.wasm`, 'dist/powershell.wasm');
const page = await bundlePage();
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licences([...chunks, ...page]));
chmodSync('dist/reins.js', 0o755);
