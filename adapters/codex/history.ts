import type { History } from '../contract.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

/** The approval reviewer's file is named nowhere. It is under its local date, which is within a day of UTC's. */
function recentDays(path: string, now: number): string[] {
  const [sessions] = /^.*[\\/]sessions(?=[\\/])/.exec(path) ?? [];
  const dateIn = (days: number): string => new Date(now + days * DAY_MS).toISOString().slice(0, 10);
  return sessions ? [-1, 0, 1].map((days) => `${sessions}/${dateIn(days).replaceAll('-', '/')}`) : [];
}

const history: History = {
  folders: ['sessions', 'archived_sessions'],
  // The first row says whose it is. A compressed one is listed too, so that it is named as unreadable.
  identify: (path) => (/[\\/]rollout-[^\\/]*\.jsonl(\.zst)?$/.test(path) ? { file: { path } } : undefined),
  near: recentDays,
};

export default history;
