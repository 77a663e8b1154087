// Writes what makes this repository a marketplace and dist/ a plugin, from the adapters. Run it after the bundle.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { agentsOf } from '../lib/commands/install/agents.ts';
import { forEverySystem, windowsCommand } from '../lib/commands/install/hook-command.ts';
import { pluginHooksFile } from '../lib/commands/install/plugin.ts';
import { CMD_LAUNCHER, CMD_LAUNCHER_TEXT, LAUNCHER, launcherText, SCRIPT } from '../lib/commands/install/script.ts';
import { loadSettings } from '../lib/settings/settings.ts';

const { name, version, description, license } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const author = { name };
const agents = agentsOf(loadSettings({ HOME: '/nonexistent' }));

/** A desktop app's PATH lacks these, and no `install` has noted where Node is. */
const WITH_NODE = 'PATH="$PATH":/opt/homebrew/bin:/usr/local/bin';

const SKILLS = {
  status: ['Say whether this agent is being traced', 'Show what it prints. It exits 1 when it has found a problem.'],
  report: ['Write a page of what sessions cost, and where it went', 'Tell the user which file it wrote.'],
};

function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);
}

/**
 * For Codex, which falls back on cmd.exe, where `node` could be a repository's node.cmd. To cmd.exe all before the `&`
 * sets a variable. To PowerShell and bash all after the `#` is a comment.
 */
const withCmdForm = (others, inCmd) => `set fi_unused=1; ${others} # & ${inCmd}`;

/**
 * For Cursor, which has one command for all systems. On Windows it pipes the payload to the first statement, and
 * elsewhere it may append a here-document to the last. So the first is `set`, with which PowerShell keeps the payload
 * and other shells do no harm. PowerShell then reads "\" as a whole string, runs Node and exits. To other shells that
 * quote stays open, and hides those statements.
 */
const withPipedWindowsForm = (posix, script, args) =>
  `set fi_in; set fi_script ${script}; set fi_unused "\\"; $fi_in | ${windowsCommand('node', '$fi_script', args)}; "\\"; ${posix}`;

/** One file serves every system, and nothing in it may exit 2, not even once an update has removed the folder. */
function handlerFor({ app, setup }, event) {
  const { rootVariable, windowsKey } = setup.marketplace;
  const args = `${app.name} ${event} --plugin`;
  const inRoot = (file) => `"\${${rootVariable}}/${file}"`;
  const launch = `/bin/sh ${inRoot(LAUNCHER)} ${args}`;
  // PowerShell reads the braces only once the agent has put the folder in their place, which Copilot CLI may not.
  const script = windowsKey === 'powershell' ? `"$env:${rootVariable}/${SCRIPT}"` : inRoot(SCRIPT);
  const windows = windowsCommand('node', script, args);
  // The user's own shell may be fish, and a here-document may follow.
  const posix = setup.shell
    ? `${WITH_NODE} ${launch} 2>/dev/null || true`
    : `/bin/sh -c '${WITH_NODE} "$@" 2>/dev/null || true' - ${launch}`;
  if (setup.usesCmd) return { command: posix, [windowsKey]: withCmdForm(windows, `${inRoot(CMD_LAUNCHER)} ${args}`) };
  if (windowsKey) return { command: posix, [windowsKey]: windows };
  if (setup.shell) return { command: forEverySystem(`${WITH_NODE} ${launch}`, windows) };
  return { command: withPipedWindowsForm(posix, script, args) };
}

function hooksOf(agent) {
  const { required, hooks, entry } = agent.setup;
  const entries = Object.entries(hooks).map(([event, extra]) => {
    const handler = handlerFor(agent, event);
    const item = entry(handler.command, extra, { event });
    Object.assign(item.hooks?.[0] ?? item, handler);
    return [event, [item]];
  });
  return { ...required, hooks: Object.fromEntries(entries) };
}

const skillText = (command, summary, then) => `---
name: ${command}
description: ${summary}
disable-model-invocation: true
---

Run \`node "\${CLAUDE_PLUGIN_ROOT}/${SCRIPT}" ${command}\`. If that path still holds a variable, ${SCRIPT} is two folders above this file's folder.
${then}

Never ask for a key, and never read or write the env file. The user saves keys in a terminal of their own, by running the same
script with \`install --to DESTINATION\`.
`;

// The plugin is dist/ and not the root, where Claude Code would install the development tools.
write('.claude-plugin/marketplace.json', {
  name,
  description,
  owner: author,
  plugins: [{ name, version, description, source: './dist' }],
});
for (const agent of agents.filter(({ setup }) => setup.marketplace)) {
  const { manifestFolder, manifest } = agent.setup.marketplace;
  const hooks = `./${pluginHooksFile(agent)}`;
  write(`dist/${manifestFolder}/plugin.json`, { name, version, description, author, license, hooks, ...manifest });
  write(`dist/${hooks}`, hooksOf(agent));
}
for (const [command, [summary, then]] of Object.entries(SKILLS)) {
  write(`dist/skills/${command}/SKILL.md`, skillText(command, summary, then));
  // Codex's way to keep a skill from the model until the user asks for it.
  write(`dist/skills/${command}/agents/openai.yaml`, 'policy:\n  allow_implicit_invocation: false\n');
}
write(`dist/${LAUNCHER}`, launcherText(agents));
write(`dist/${CMD_LAUNCHER}`, CMD_LAUNCHER_TEXT);
write(
  `dist/${SCRIPT}.sha256`,
  `${createHash('sha256')
    .update(fs.readFileSync(`dist/${SCRIPT}`))
    .digest('hex')}  ${SCRIPT}\n`,
);
