import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { readIfThere } from '../support/machine.mjs';
import { projectIn } from './home.mjs';
import { locateProgram } from './programs.mjs';

/** Trusts every hook as its user would, with the keys and hashes that Codex itself gives. */
export async function trustHooks({ home, machine }) {
  const folder = machine.env.CODEX_HOME ?? path.join(home, '.codex');
  const project = projectIn(home);
  const args = ['-c', `projects={${JSON.stringify(project)}={trust_level="trusted"}}`, 'app-server'];
  const server = spawn(locateProgram('codex').bin, args, {
    env: machine.env,
    cwd: project,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const closed = once(server, 'close');
  const ask = (id, method, params) => server.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  ask(1, 'initialize', { clientInfo: { name: 'test', version: '0' } });
  for await (const line of readline.createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) ask(2, 'hooks/list', { cwds: [project] });
    if (id !== 2) continue;
    server.stdin.end();
    const tables = result.data[0].hooks.map(({ key, currentHash }) => {
      // A plugin's hook has a second hash, of the plugin's files.
      const [hash, files] = currentHash.split('/');
      const more = files ? `trusted_content_hash = "${files}"\n` : '';
      return `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${hash}"\n${more}`;
    });
    const file = path.join(folder, 'config.toml');
    fs.writeFileSync(file, [readIfThere(file).replace(/^(\[hooks\.state\.|trusted_).*\n/gm, ''), ...tables].join('\n'));
  }
  await closed;
}
