// The real programs, at pinned versions, in a git-ignored cache.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { brotliDecompressSync } from 'node:zlib';

export const cacheDir = path.resolve(process.env.HOOK_TEST_CACHE || path.join(import.meta.dirname, '../../.cache'));

/** Pins what the programs depend on, too. Move it when a version below is newer. */
const PUBLISHED_BEFORE = '2027-01-03';
const NODE_22 = '22.22.3';

// Install scripts are not run, so where one would link a native binary, `bin` names that binary itself.
export const programs = {
  'claude-code': {
    name: '@anthropic-ai/claude-code',
    version: '2.1.358',
    // Earlier releases are a Node script.
    get bin() {
      const isNative = this.version.localeCompare('2.1.113', 'en', { numeric: true }) >= 0;
      return isNative ? `@anthropic-ai/claude-code-linux-${process.arch}/claude` : '.bin/claude';
    },
  },
  codex: { name: '@openai/codex', version: '0.177.4', bin: '.bin/codex' },
  opencode: { name: 'opencode-ai', version: '1.19.5', bin: `opencode-linux-${process.arch}/bin/opencode` },
  gemini: { name: '@google/gemini-cli', version: '0.72.0', bin: '.bin/gemini' },
  copilot: { name: '@github/copilot', version: '1.0.102', bin: '.bin/copilot' },
  qwen: { name: '@qwen-code/qwen-code', version: '0.24.4', bin: '.bin/qwen', node: NODE_22 },
  pi: { name: '@earendil-works/pi-coding-agent', version: '1.12.0', bin: '.bin/pi', node: NODE_22 },
  cline: { name: 'cline', version: '3.0.76', bin: '.bin/cline' },
  kilo: {
    name: `@kilocode/cli-linux-${process.arch}`,
    version: '7.7.9',
    bin: `@kilocode/cli-linux-${process.arch}/bin/kilo`,
  },
  grok: { name: '@xai-official/grok', version: '1.0.41', bin: `@xai-official/grok-linux-${process.arch}/bin/grok` },
};

const packageDir = (agent) => path.join(cacheDir, 'agents', `${agent}-${programs[agent].version}`);

// Undefined when the running Node is new enough.
function newerNodeDir(agent) {
  const nodeMajor = parseInt(programs[agent].node ?? 0);
  return parseInt(process.versions.node) < nodeMajor ? path.join(cacheDir, 'agents', `node-${nodeMajor}`) : undefined;
}

/** Where the agent's program is, and the folder of the `node` that it must find first on PATH. */
export function locateProgram(agent) {
  const bin = path.join(packageDir(agent), 'node_modules', programs[agent].bin);
  if (!fs.existsSync(bin)) throw new Error(`${agent} is not installed: run "npm run test:agents -- ${agent}"`);
  const newerNode = newerNodeDir(agent);
  return { bin, nodeDir: newerNode ? path.join(newerNode, 'bin') : path.dirname(process.execPath) };
}

// Builds beside the target and renames, so an interrupted or concurrent install leaves nothing half done.
function installOnce(dir, command, argsFor) {
  if (fs.existsSync(dir)) return;
  console.error(`Installing ${path.basename(dir)}`);
  const staging = `${dir}.${process.pid}`;
  fs.mkdirSync(path.dirname(dir), { recursive: true });
  try {
    execFileSync(command, argsFor(staging), { stdio: ['ignore', 'ignore', 'inherit'] });
    if (!fs.existsSync(dir)) fs.renameSync(staging, dir);
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

/** Grok Build's program comes compressed. */
function unpack(bin) {
  if (fs.existsSync(bin) || !fs.existsSync(`${bin}.br`)) return;
  fs.writeFileSync(`${bin}.${process.pid}`, brotliDecompressSync(fs.readFileSync(`${bin}.br`)), { mode: 0o755 });
  fs.renameSync(`${bin}.${process.pid}`, bin);
}

export function installProgram(agent) {
  const { name, version, node } = programs[agent];
  const npmFlags = [
    '--ignore-scripts',
    '--no-package-lock',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    `--before=${PUBLISHED_BEFORE}`,
  ];
  installOnce(packageDir(agent), 'npm', (dir) => ['install', '--prefix', dir, ...npmFlags, `${name}@${version}`]);
  unpack(path.join(packageDir(agent), 'node_modules', programs[agent].bin));

  const newerNode = newerNodeDir(agent);
  if (!newerNode) return;
  try {
    installOnce(newerNode, 'micromamba', (dir) => ['create', '-qy', '-p', dir, '-c', 'conda-forge', `nodejs=${node}`]);
  } catch (cause) {
    throw new Error(`${agent} needs Node ${parseInt(node)}: run the tests with it, or put micromamba on PATH`, {
      cause,
    });
  }
}
