// A session is projects/FOLDER/ID.jsonl. Its subagents' files are below ID/subagents, and in 2.0 beside it.
import type { History } from '../contract.ts';
import { text, word } from '../values.ts';
import { uniqueCallId } from './calls.ts';

const history: History = {
  folders: ['projects'],
  identify(path) {
    const agent = /[\\/]agent-([^\\/]+)\.jsonl$/.exec(path)?.[1];
    if (!agent) {
      const session = /[\\/]([\da-f-]{36})\.jsonl$/.exec(path)?.[1];
      return session ? { session, file: { path } } : undefined;
    }
    const session = /[\\/]([\da-f-]{36})[\\/]subagents[\\/]/.exec(path)?.[1];
    return { session, file: { path, agent }, description: { path: path.replace(/jsonl$/, 'meta.json'), agent } };
  },
  near: (path) => [path.replace(/\.jsonl$/, '/subagents')],
  describe(document, { path, agent }, memory) {
    if (document.isFork === true) memory.awaitsTask = true;
    const parent = word(document.parentAgentId);
    const spawnedBy = uniqueCallId(text(document.toolUseId), parent);
    const link = /[\\/]workflows[\\/]([\w-]+)[\\/][^\\/]*$/.exec(path)?.[1];
    return [
      { type: 'subagent', phase: 'update', id: agent, name: text(document.agentType), link, spawnedBy, agent: parent },
    ];
  },
  // Only some progress rows are skipped unread, so one must never be what a session and its fork are known by.
  rowId: (row) => (row.type === 'progress' ? undefined : text(row.uuid)),
};

export default history;
