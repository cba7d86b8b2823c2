// Bundles each page of src/ into dist/, with a plain HTML file around it.
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const names = readdirSync('src').filter((file) => file.endsWith('.page.js')).map((file) => file.replace('.page.js', ''));
rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: [...names.map((name) => ({ in: `src/${name}.page.js`, out: name })), { in: 'src/workbox.worker.js', out: 'worker' }],
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'safari16.5',
  logLevel: 'error',
});
cpSync('node_modules/tinymce', 'dist/tinymce', { recursive: true });
for (const name of names) {
  writeFileSync(
    `dist/${name}.html`,
    `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name}</title><link rel="stylesheet" href="${name}.css"><div id="root"></div><script src="${name}.js"></script>\n`,
  );
}
