// The files of the store, as docs/store.md describes them.
import type { Settings } from '../settings/settings.ts';
import { namesIn } from '../system/files.ts';
import { fs, path } from '../system/node.ts';
import { hashOf } from '../trace/span.ts';

const FORMAT = 'v1';
const KEEP_DAYS = 'FI_HOOK_LOCAL_KEEP_DAYS';

interface SessionFile {
  name: string;
  file: string;
  bytes: number;
  writtenAt: number;
  /** Differs once the file has been changed or replaced. */
  stamp: string;
}

export function storeFolder(settings: Settings): string {
  return path.join(settings.dataFolder, 'traces', FORMAT);
}

export function sessionFile(folder: string, app: string, session: string): string {
  return path.join(folder, `${app}-${hashOf('trace', app, session).slice(0, 32)}.jsonl`);
}

export function describeFile(file: string): SessionFile | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const { size, mtimeMs, ctimeMs } = stats;
  return { name: path.basename(file), file, bytes: size, writtenAt: mtimeMs, stamp: `${size} ${ctimeMs}` };
}

/** Only files with our own names, so that a stray copy is neither counted nor deleted. */
export function sessionFiles(folder: string): SessionFile[] {
  return namesIn(folder)
    .filter((name) => /^[\w-]+-[\da-f]{32}\.jsonl$/.test(name))
    .flatMap((name) => describeFile(path.join(folder, name)) ?? []);
}

/** Beside the version's folder, so that a reader of that finds only OTLP. */
export function cacheFolder(folder: string): string {
  return `${folder}-cache`;
}

/** It deletes every project's sessions, so one session's environment may not set it. */
export function keepDays({ sources, envFile }: Settings): number | undefined {
  const saved = sources.saved();
  if (sources.text(KEEP_DAYS) && !saved.text(KEEP_DAYS)) {
    sources.problems.push(`${KEEP_DAYS} in the environment deletes nothing. Set it in ${envFile}`);
  }
  return saved.number(KEEP_DAYS, 1, 36_500);
}
