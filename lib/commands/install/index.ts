import { texts } from '../../../adapters/values.ts';
import { version } from '../../../package.json';
import { unusedKeys } from '../../destinations/futureagi/index.ts';
import { loadSettings, type Settings } from '../../settings/settings.ts';
import { stateRoot } from '../../state/folders.ts';
import { publicAddress } from '../../state/health.ts';
import { routesOf } from '../../state/routes.ts';
import { fs, IS_WINDOWS, path } from '../../system/node.ts';
import type { Command, Flags } from '../ui/command.ts';
import { print, say, warn } from '../ui/terminal.ts';
import { isOnMachine, agentsOf, namesOf, noticesOf, sitesOf } from './agents.ts';
import { applyChange, describeChange, planChange } from './config-file.ts';
import { defaultValues, valuesFor } from './destination.ts';
import { withHooks, type Form } from './entries.ts';
import { checkWindowsPaths, SYNTAXES } from './hook-command.ts';
import { isManageable, managedConfig } from './managed.ts';
import { savedSettings, saveValues, shellOnlyNotes, type Values } from './saved-settings.ts';
import { copyScript, LAUNCHER, SCRIPT, versionIn, writeNodeFinder } from './script.ts';
import { portableQuote, shQuote } from './shell-words.ts';

function formOf(flags: Flags): Form {
  const syntax = SYNTAXES.find((name) => name === flags.shell);
  if (flags.shell && !syntax) throw new Error(`--shell takes one of ${SYNTAXES.join(', ')}. For bash and zsh use sh.`);
  if (flags.handoff && flags['no-handoff']) throw new Error('choose one of --handoff and --no-handoff.');
  return { syntax, handoff: flags.handoff ? true : flags['no-handoff'] ? false : undefined };
}

function printManaged(names: string[], settings: Settings, flags: Flags): void {
  const clash = ['project', 'to'].find((flag) => flags[flag]);
  if (clash) throw new Error(`--managed does not go with --${clash}.`);
  if (!flags.print) throw new Error('--managed writes nothing. Add --print, and push the output to each machine.');
  const able = agentsOf(settings).filter(isManageable);
  const agents = names.length > 0 ? agentsOf(settings, names) : able;
  if (!agents.every(isManageable)) throw new Error(`--managed is for ${namesOf(able)}.`);
  const config = managedConfig(agents, settings, formOf(flags), flags);
  print(config);
  if (config.includes(LAUNCHER)) warn(`Put dist/${LAUNCHER} beside ${SCRIPT}, or agents wait for Node at each hook.`);
  for (const { app, setup } of agents) {
    warn(`${app.title}: save ${agents.length > 1 ? `the value of "${app.name}"` : 'this'}, readable by every user, as`);
    for (const [system, file] of Object.entries(setup.managedFile ?? {})) warn(`  ${system.padEnd(8)} ${file}`);
  }
}

function listed(values: Values): string {
  return Object.entries(values)
    .map(([name, value]) => (value ? name : `${name} (cleared)`))
    .join(', ');
}

function isStoredLocally(settings: Settings): boolean {
  return routesOf(savedSettings(settings)).some(({ destination }) => destination.staysLocal);
}

function whereTracesGo(justChosen: boolean): string[] {
  const settings = loadSettings();
  const script = path.join(settings.dataFolder, SCRIPT);
  const self = `node ${IS_WINDOWS || /^[\w./-]+$/.test(script) ? portableQuote(script) : shQuote(script)}`;
  const routes = routesOf(settings, settings.problems);
  if (settings.disabledBy) settings.problems.push(`Tracing is off: FI_HOOK_DISABLED is set in ${settings.disabledBy}.`);
  settings.problems.forEach(warn);
  const advice = routes.map(({ destination }) => justChosen && destination.advice?.(settings));
  const targets = routes.map(({ target }) => target);
  return [
    ...routes.map(({ destination, target }) =>
      destination.staysLocal
        ? `Traces stay on this machine, in ${target.endpoint}. To see them: ${self} show`
        : `Traces go to ${destination.name}, at ${publicAddress(target.endpoint)}.`,
    ),
    ...texts(...advice, unusedKeys(settings, targets)),
    ...shellOnlyNotes(settings),
    `Start a new session in the agent, then check with: ${self} status`,
  ];
}

export const install: Command = {
  usage: '[APP...]',
  summary: 'Register the hooks, for every agent on this machine unless some are named',
  flags: {
    to: { value: 'DESTINATION', help: 'Send traces there. Keys come from the environment or a hidden prompt' },
    'no-verify': { help: 'Save the keys without checking them against the backend' },
    project: { help: "Write the repository's own hook file, fit to commit" },
    'dry-run': { help: 'Show the change and make none' },
    print: { help: "Print one app's hooks for copy and paste" },
    managed: { help: 'With --print: the system-wide hooks, for an administrator to push' },
    node: { value: 'PATH', help: 'With --managed: where Node is on those machines (default: this one)' },
    script: { value: 'PATH', help: `With --managed: where ${SCRIPT} is on those machines (default: this one)` },
    handoff: { help: 'Go back to the launcher, with which the agent does not wait for Node' },
    'no-handoff': { help: 'Run Node directly, while the agent waits' },
    shell: { value: 'NAME', help: `Spell the commands for one of ${SYNTAXES.join(', ')}` },
  },
  async run(names, flags) {
    const settings = loadSettings();
    if (flags.managed) {
      printManaged(names, settings, flags);
      return 0;
    }
    if (flags.node || flags.script) throw new Error('--node and --script are for --managed --print.');
    if (flags.print && flags.to) throw new Error('--print saves nothing, so it does not go with --to.');
    const form = formOf(flags);
    const all = agentsOf(settings);
    const agents = names.length > 0 ? agentsOf(settings, names) : all.filter(isOnMachine);
    const sites = sitesOf(agents, flags.project === true);
    const [first] = sites;
    if (!first) throw new Error(`no agent was found on this machine. Name one of: ${namesOf(all)}.`);
    checkWindowsPaths(first, form.syntax);
    if (flags.print) {
      if (sites.length > 1) throw new Error(`--print takes one app. Name one of: ${namesOf(agents)}.`);
      print(withHooks('', first, form).trimEnd());
      return 0;
    }

    const changes = sites.map((site) => planChange(site, form));
    const online = !flags['no-verify'] && !flags['dry-run'];
    const values = await (typeof flags.to === 'string'
      ? valuesFor(flags.to, settings, online)
      : defaultValues(settings));
    const saved = values && `${listed(values)} in ${settings.envFile}.`;
    if (flags['dry-run']) {
      say(...changes.flatMap(describeChange), `Would copy the script to ${first.scriptFolder}.`);
      if (saved) say(`Would save ${saved}`);
      return 0;
    }

    const wasLocal = isStoredLocally(settings);
    if (values) saveValues(settings, values);
    if (saved) say(`Saved ${saved}`);
    if (typeof flags.to === 'string' && wasLocal && !isStoredLocally(settings)) {
      say(
        'New sessions are no longer stored on this machine, so show and report will lack them.',
        `To keep both: install --to ${flags.to},local`,
      );
    }
    // Release 0.1.0 kept compiled code there.
    fs.rmSync(path.join(stateRoot(settings), 'code'), { recursive: true, force: true });
    writeNodeFinder(settings);
    for (const folder of new Set([settings.dataFolder, first.scriptFolder])) {
      const old = versionIn(folder);
      fs.mkdirSync(folder, { recursive: true });
      copyScript(folder, all);
      say(`Version ${version} ${old && old !== version ? `replaced ${old}` : 'is'} in ${folder}.`);
    }
    for (const change of changes) {
      const { site, before, after } = change;
      applyChange(change);
      say(`${site.app.title}: hooks ${before === after ? 'are up to date in' : 'written to'} ${site.file}`);
      for (const notice of noticesOf(site)) say(`  ${notice}`);
    }
    if (first.root) say(`Commit ${first.scriptFolder} with the hooks. Neither holds a key or a personal path.`);
    say(...whereTracesGo(typeof flags.to === 'string'));
    return 0;
  },
};
