// Writes dist/emit.js. The npm script is not called "build", because npm would then
// install the development tools for everyone who installs from a git URL.
import { build } from 'esbuild';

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
  logLevel: 'warning',
});
