// Builds dist/: the program in lazy chunks, the quick commands, the WebAssembly scanner, and the bundled licences.
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { shortHash } from '../src/base/hash.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };

/** The compiler takes seconds to load, so its output is kept for as long as the source stays the same. */
async function compileScanner(): Promise<void> {
  const flags = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];
  const sources = readdirSync('wasm').map((name) => readFileSync(join('wasm', name), 'utf8'));
  const cached = `node_modules/.cache/prune-${shortHash([...sources, ...flags].join())}.wasm`;
  if (!existsSync(cached)) {
    const { default: asc } = await import('assemblyscript/asc');
    const { error, stderr } = await asc.main(['wasm/prune.ts', '--outFile', cached, ...flags]);
    if (error) throw new Error(stderr.toString());
  }
  copyFileSync(cached, 'dist/prune.wasm');
}

function licences({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^(?:un)?licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    return `${folder.replace(/^.*node_modules\//, '')}\n\n${readFileSync(join(folder, file), 'utf8').trim()}\n`;
  });
  return notices.join('\n----\n\n');
}

const COMMON = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
} satisfies BuildOptions;

/**
 * Importing a built-in module reads every one of its exports, which loads much of Node that reins never uses: about
 * a fifth of a short command's time. Taking the same names from the module itself does not.
 */
function withoutBuiltInImports(code: string): string {
  return code.replace(
    /^import (\{[^}]*\}) from ("node:[^"]+");$/gm,
    (_, names: string, module: string) =>
      `var ${names.replaceAll(' as ', ': ')} = process.getBuiltinModule(${module});`,
  );
}

async function buildProgram(): Promise<Metafile> {
  const { metafile, outputFiles } = await build({
    ...COMMON,
    entryPoints: {
      reins: 'src/cli/bin.ts',
      'history-worker': 'src/history/worker.ts',
      digests: 'src/cli/digests.ts',
    },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
    define: { REINS_VERSION: JSON.stringify(version) },
    metafile: true,
    write: false,
  });
  mkdirSync('dist/chunks', { recursive: true });
  for (const { path, text } of outputFiles) writeFileSync(path, withoutBuiltInImports(text));
  return metafile;
}

/** What the quick commands seldom need. Each stands alone, so nothing that it throws is known by its class. */
const PARTS = ['src/base/yaml.ts', 'src/cli/crash.ts', 'src/hooks/deciding.ts', 'src/hooks/homework.ts'];

const partsOnDemand: Plugin = {
  name: 'parts-on-demand',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' && PARTS.some((part) => resolve(part) === resolve(resolveDir, path))
        ? { path: `./${basename(path, '.ts')}.cjs`, external: true }
        : null,
    ),
};

/**
 * Agents wait for hooks and refreshes, and one file loads in a fraction of the time of the chunks that it would
 * share.
 */
async function buildQuickCommands(): Promise<void> {
  const options = {
    ...COMMON,
    outdir: 'dist/quick',
    entryNames: '[name]',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' },
    plugins: [partsOnDemand],
  } satisfies BuildOptions;
  // The code can reach these, and the commands never do.
  const unused = ['*/reader.ts', '*/headless.ts', '@clack/prompts'];
  await Promise.all([
    build({ ...options, entryPoints: ['src/cli/refresh.ts', ...PARTS], external: unused }),
    build({ ...options, entryPoints: ['src/cli/hook.ts'], external: [...unused, '*/wiring.ts'] }),
  ]);
}

rmSync('dist', { recursive: true, force: true });
const [metafile] = await Promise.all([buildProgram(), buildQuickCommands()]);
await compileScanner();
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licences(metafile));
chmodSync('dist/reins.js', 0o755);
