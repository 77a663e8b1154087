// Writes dist/emit.js. The npm script is not called "build", because npm would then
// install the development tools for everyone who installs from a git URL.
import fs from 'node:fs';
import { build } from 'esbuild';

const PAGE = 'lib/commands/report/page';

/** A template literal keeps the text's lines, so it can be read in the bundle. */
const literal = (text) => `\`\n${text.replace(/\\|`|\$\{/g, '\\$&')}\``;

/** The report's page is a program of its own. The bundle holds it as text, which a hook skips faster than code. */
async function pageSource() {
  const { outputFiles } = await build({
    entryPoints: [`${PAGE}/main.ts`],
    bundle: true,
    format: 'esm',
    target: 'es2023',
    write: false,
    logLevel: 'warning',
  });
  const [script, style] = [outputFiles[0].text, fs.readFileSync(`${PAGE}/style.css`, 'utf8')].map(literal);
  return { contents: `export function pageSource() { return { script: ${script}, style: ${style} }; }` };
}

await build({
  entryPoints: ['emit.ts'],
  outfile: 'dist/emit.js',
  bundle: true,
  // With no import or export left in it, the file runs as CommonJS too.
  format: 'esm',
  platform: 'node',
  target: 'node20.16',
  banner: {
    js: '#!/usr/bin/env node\n// hook-to-otlp, MIT licence. Built from emit.ts by `npm run bundle`.\n"use strict";',
  },
  plugins: [{ name: 'page', setup: ({ onLoad }) => onLoad({ filter: /report.page-source\.ts$/ }, pageSource) }],
  logLevel: 'warning',
});
