import type { History } from '../contract.ts';

const history: History = {
  folders: ['sessions', 'archived_sessions'],
  // The first row says whose it is. A compressed one is listed too, so that it is named as unreadable.
  identify: (path) => (/[\\/]rollout-[^\\/]*\.jsonl(\.zst)?$/.test(path) ? { file: { path } } : undefined),
};

export default history;
