import type { History } from '../contract.ts';
import { text } from '../values.ts';

const history: History = {
  folders: ['projects'],
  identify(path) {
    const agent = /[\\/]agent-([\w-]+)\.jsonl$/.exec(path)?.[1];
    if (agent)
      return { file: { path, agent }, description: { path: path.replace(/jsonl$/, 'meta.json'), agent, whole: true } };
    const session = /[\\/]([\da-f-]{36})\.jsonl$/.exec(path)?.[1];
    return session ? { session, file: { path } } : undefined;
  },
  rowId: (row) => text(row.uuid),
};

export default history;
