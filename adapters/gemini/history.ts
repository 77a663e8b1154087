import type { History, PastFile } from '../contract.ts';

/** tmp/PROJECT/chats has a file for each session, and a folder named after the session for its subagents. */
function identify(path: string): PastFile | undefined {
  const [, project, session, name] = /^(.*)[\\/]chats[\\/](?:([\w-]+)[\\/])?([\w-]+)\.jsonl$/.exec(path) ?? [];
  return project
    ? { session, file: { path, agent: session && name }, folderIn: `${project}/.project_root` }
    : undefined;
}

const history: History = {
  folders: ['tmp'],
  identify,
  near: (path) => [path.replace(/[\\/][^\\/]*$/, '')],
};

export default history;
