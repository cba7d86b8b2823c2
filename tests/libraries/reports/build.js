// node build.js NAME: installs each variant's packages, and bundles its page into built/NAME.VARIANT.
// A page sees its variant as the constant VARIANT, and as @VARIANT@ in its markup.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));
const name = process.argv[2];
const read = (file) => readFileSync(`${name}/${file}`, 'utf8');

/** With `before`, the packages' own dependencies are also those of the report's day. */
function install({ packages, before }) {
  const wanted = Object.keys(packages).sort().map((one) => `${one}@${packages[one]}`);
  if (before) wanted.push(`--before=${before}`);
  const home = resolve('built', createHash('sha1').update(wanted.join(' ')).digest('hex').slice(0, 12));
  if (existsSync(`${home}/done`)) return home;
  mkdirSync(home, { recursive: true });
  const options = ['--prefix', home, '--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--loglevel=error'];
  execFileSync('npm', ['install', ...options, ...wanted], { stdio: 'inherit' });
  writeFileSync(`${home}/done`, '');
  return home;
}

const main = readdirSync(name).find((file) => file.startsWith('main.'));
for (const [variant, description] of Object.entries(JSON.parse(read('case.json')).variants)) {
  const out = `built/${name}.${variant}`;
  mkdirSync(out, { recursive: true });
  writeFileSync(`${out}/index.html`, read('index.html').replaceAll('@VARIANT@', variant));
  if (!main) continue;
  writeFileSync(`${out}/main.css`, '');
  await build({
    stdin: { contents: read(main), loader: 'jsx', resolveDir: install(description) },
    outfile: resolve(out, 'main.js'),
    bundle: true,
    jsx: 'automatic',
    logLevel: 'error',
    define: {
      VARIANT: JSON.stringify(variant),
      'process.env.NODE_ENV': '"production"',
      __VUE_OPTIONS_API__: 'true',
      __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
    },
  });
}
