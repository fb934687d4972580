// Builds dist/: the program in lazy chunks, the WebAssembly scanner, and the licences of what is bundled.
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile } from 'esbuild';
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

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    reins: 'src/cli/bin.ts',
    'history-worker': 'src/history/worker.ts',
    digests: 'src/cli/digests.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  define: { REINS_VERSION: JSON.stringify(version) },
  metafile: true,
});
await compileScanner();
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licences(metafile));
chmodSync('dist/reins.js', 0o755);
