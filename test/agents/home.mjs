// The scratch HOME that an agent runs in.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { apps } from './apps/index.mjs';
import { writeFile } from './files.mjs';
import { locateProgram } from './programs.mjs';

export const API_KEY = 'dummy-key';
const PROJECT_FILES = { 'notes.txt': 'hello world\n', 'other.txt': 'second file\n' };

export const projectIn = (home) => path.join(home, 'project');

/** All that the agent inherits. Run the installer with it too. */
export const homeEnv = (agent, home) => ({
  HOME: home,
  TMPDIR: path.join(home, 'tmp'),
  PWD: projectIn(home),
  PATH: `${locateProgram(agent).nodeDir}:/usr/bin:/bin`,
  SHELL: '/bin/bash',
  LANG: 'C.UTF-8',
  TERM: 'xterm-256color',
});

/** Makes a HOME with a small git project and the agent's first-start settings, but no hooks. The caller removes it. */
export function prepareHome(agent) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agent-home-')));
  const project = projectIn(home);
  const env = homeEnv(agent, home);
  fs.mkdirSync(env.TMPDIR);
  for (const [file, content] of Object.entries(PROJECT_FILES)) writeFile(path.join(project, file), content);
  execFileSync('git', ['init', '-q', '-b', 'main'], { cwd: project, env });
  apps[agent].prepare?.({ home, project, env, apiKey: API_KEY });
  return home;
}

/** Cline's terminal interface starts a daemon, whatever its settings say. */
function endLeftovers(home) {
  for (const pid of fs.readdirSync('/proc').filter(Number)) {
    try {
      const variables = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
      if (variables.includes(`HOME=${home}`)) process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It has ended, or is another user's.
    }
  }
}

export function removeHome(home) {
  endLeftovers(home);
  try {
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    // A process that the agent left behind is still writing, which is no failure of the test.
    if (error.code !== 'ENOTEMPTY') throw error;
  }
}
