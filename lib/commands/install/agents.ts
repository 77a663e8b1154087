// The apps that can be set up, and the places where their hooks can be.
import type { Adapter } from '../../../adapters/contract.ts';
import { APPS } from '../../../adapters/index.ts';
import type { Setup } from '../../../adapters/setup.ts';
import { texts } from '../../../adapters/values.ts';
import type { Settings } from '../../settings/settings.ts';
import { fs, path } from '../../system/node.ts';

const PROJECT_FOLDER = '.fi-hook';

/** An app, as it is set up under this user's settings. */
export interface Agent {
  app: Adapter;
  setup: Setup;
  settings: Settings;
}

/** One agent's config file: the user's, the administrator's, a plugin's, or that of the repository at `root`. */
export interface Site extends Agent {
  file: string;
  root?: string;
  /** Where the script is kept for it. */
  scriptFolder: string;
  managed?: boolean;
  /** For a plugin's copy: its NAME@MARKETPLACE, and when the agent made it. */
  plugin?: { id: string; at: number };
  /** The full paths that a managed command runs. */
  program?: { node: string; script: string };
}

export const installCommand = ({ app, root, managed }: Pick<Site, 'app' | 'root' | 'managed'>): string =>
  `install ${app.name}${managed ? ' --managed --print' : root ? ' --project' : ''}`;

/** Those named, or all of them. */
export function agentsOf(settings: Settings, names: string[] = []): Agent[] {
  const { env, home } = settings;
  const agents = APPS.flatMap((app) => (app.setup ? { app, setup: app.setup(env, home), settings } : []));
  if (names.length === 0) return agents;
  return [...new Set(names.map((name) => name.toLowerCase()))].map((name) => {
    const agent = agents.find(({ app }) => app.name === name);
    if (!agent) throw new Error(`"${name}" is not an app with hooks to install. Choose from: ${namesOf(agents)}.`);
    return agent;
  });
}

export const namesOf = (agents: Agent[]): string => agents.map(({ app }) => app.name).join(', ');
export const isOnMachine = ({ setup }: Agent): boolean => fs.existsSync(setup.folder);

/** The repository around the working folder, or else that folder. Never the home folder, whose files are the user's. */
export function projectRoot({ home }: Settings): string | undefined {
  const realHome = fs.existsSync(home) ? fs.realpathSync(home) : home;
  for (let folder = process.cwd(); ; folder = path.dirname(folder)) {
    if (folder === realHome || folder === path.dirname(folder)) break;
    if (fs.existsSync(path.join(folder, '.git'))) return folder;
  }
  return process.cwd() === realHome ? undefined : process.cwd();
}

/** The user's own file, or with a `root` the repository's. */
export function siteOf(agent: Agent, root?: string): Site {
  const { setup, settings } = agent;
  return root
    ? { ...agent, root, file: path.join(root, setup.projectFile), scriptFolder: path.join(root, PROJECT_FOLDER) }
    : { ...agent, file: path.resolve(setup.userFile), scriptFolder: settings.dataFolder };
}

export function sitesOf(agents: Agent[], inProject: boolean): Site[] {
  return agents.map((agent) => {
    const root = inProject ? projectRoot(agent.settings) : undefined;
    if (inProject && !root) throw new Error('--project is for a repository. Run it in one, not in the home folder.');
    return siteOf(agent, root);
  });
}

export function noticesOf({ app, setup, settings }: Agent, managed = false): string[] {
  const folder =
    settings.options.transcripts && !app.transcript?.importOnly && app.transcript?.folder(settings.env, settings.home);
  const reading = `Its transcripts in ${folder} are read for tokens and failures. FI_HOOK_TRANSCRIPTS=0 stops that.`;
  return texts(folder && reading, !managed && setup.notice);
}
