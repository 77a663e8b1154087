// Writes dist/emit.js. The npm script is not called "build", because npm would then
// install the development tools for everyone who installs from a git URL.
//
// What the source loads with import() becomes a part of its own. lib/loader.ts says why parts are kept in comments.
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const ENTRY = 'emit.ts';
const LOADER = 'lib/loader.ts';
const OUTPUT = 'dist/emit.js';

const common = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.16',
  write: false,
  logLevel: 'warning',
};
const loader = (await build({ ...common, entryPoints: [LOADER] })).outputFiles[0].text;
const { outputFiles, metafile } = await build({
  ...common,
  entryPoints: [ENTRY],
  outdir: 'parts',
  splitting: true,
  metafile: true,
  external: [path.resolve(LOADER)],
});

/** A part is named after its last source file. One that only passes on another's exports is named after its entry. */
function nameOf(file) {
  if (file.endsWith(LOADER)) return 'loader';
  const { inputs, entryPoint } = metafile.outputs[`parts/${path.basename(file)}`];
  const source = Object.keys(inputs).at(-1) ?? `${entryPoint}_entry`;
  return source.replace(/\.(ts|json)/, '').replace(/\W/g, '_');
}

function bodyOf(file) {
  const { text } = outputFiles.find((output) => path.basename(output.path) === path.basename(file));
  const oneLine = (names) => names.trim().replace(/\s+/g, ' ');
  return text
    .replace(/^import \{([^}]*)\} from "(.+)";$/gm, (_, names, from) => {
      return `const { ${oneLine(names).replaceAll(' as ', ': ')} } = load("${nameOf(from)}");`;
    })
    .replace(/^import ".+";\n/gm, '')
    .replace(/\bimport\("(.+?)"\)/g, (_, from) => `Promise.resolve(load("${nameOf(from)}"))`)
    .replace(
      /^export \{([^}]*)\};$/m,
      (_, names) => `return { ${oneLine(names).replace(/(\S+) as (\w+)/g, '$2: $1')} };`,
    )
    .replace(/^ *\/\*\* .* \*\/\n|\/\* @__PURE__ \*\/ /gm, '')
    .replaceAll('\x1f', '\\x1f')
    .trim();
}

/** The entry and what it imports statically, each after what it needs. */
function neededAtStart(file, found = new Set()) {
  for (const { path, kind, external } of metafile.outputs[file].imports) {
    if (kind === 'import-statement' && !external && !found.has(path)) neededAtStart(path, found);
  }
  return found.add(file);
}

function part([name, body]) {
  // One character beyond ASCII would make V8 hold the whole script at two bytes a character.
  const odd = body.match(/[^\n\t -~]|\*\|\//);
  if (odd) throw new Error(`${name} must not contain ${odd[0]}`);
  return `function ${name}() { /*\n${body.replaceAll('*/', '*|/')}\n*/ }`;
}

const files = Object.keys(metafile.outputs).sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
const atStart = [...neededAtStart(files.find((file) => metafile.outputs[file].entryPoint === ENTRY))];
const parts = [
  ['start', atStart.map((file) => `loaded.${nameOf(file)} = (function () {\n${bodyOf(file)}\n})();`).join('\n\n')],
  ...files.filter((file) => !atStart.includes(file)).map((file) => [nameOf(file), bodyOf(file)]),
];

const program = parts.map(part).join('\n\n');
const fingerprint = createHash('sha256').update(loader).update(program).digest('hex').slice(0, 12);

const script = `#!/usr/bin/env node
// hook-to-otlp, MIT licence. Built from ${ENTRY} by \`npm run bundle\`.
//
// A short loader comes first. The program follows in parts, beginning with "start". Each is inside a comment, which
// Node skips much faster than code, and is compiled when it is needed. Read the parts as you would any code.
"use strict";
${loader.replace(/^export \{[^}]*\};\n/m, '')}
run("${fingerprint}", {
${parts.map(([name]) => `  ${name},`).join('\n')}
});

${program}
`;

mkdirSync(path.dirname(OUTPUT), { recursive: true });
writeFileSync(OUTPUT, script, { mode: 0o755 });
