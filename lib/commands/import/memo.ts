// What the last import saw, so that the next does only what is new. It names no path, and may be deleted at any time.
import { withoutTraceContext } from '../../settings/options.ts';
import type { Settings } from '../../settings/settings.ts';
import { cacheFolder, describeFile, sessionFile, storeFolder } from '../../store/layout.ts';
import { makeFolder, modifiedAt, readJson, replaceFile } from '../../system/files.ts';
import { attempt, fs, path } from '../../system/node.ts';
import { hashOf } from '../../trace/span.ts';
import type { Opening } from '../../trace/transcripts/files.ts';
import type { PastSession } from './find.ts';

interface Done {
  /** The size of its file in the store, which only an import makes smaller. */
  storedBytes: number;
  /** From this time, the work that was left open counts as abandoned. */
  staleAt?: number;
}

interface Entries {
  /** Of the script and the settings. */
  edition: string;
  openings: Record<string, Opening>;
  sessions: Record<string, Done>;
}

const keyOf = (stamps: string[]): string => hashOf(...stamps).slice(0, 24);

/** A fork's spans depend on the files of its whole family. */
function sessionKey({ id, family }: PastSession): string {
  return keyOf([id, ...family.flatMap(({ files }) => files.map(({ stamp }) => stamp))]);
}

let scriptHash: string | undefined;

function editionOf({ options, home }: Settings): string {
  scriptHash ??= process.getBuiltinModule('node:crypto').hash('sha256', fs.readFileSync(process.argv[1] ?? ''));
  const named = [options.pricesFile ?? [], options.redactFiles ?? []]
    .flat()
    .map((file) => attempt(() => modifiedAt(file)));
  return keyOf([scriptHash, JSON.stringify([withoutTraceContext(options), home, named])]);
}

export class Memo {
  private readonly store: string;
  private readonly file: string;
  private readonly earlier?: Entries;
  /** Only what this import has met, so that deleted files are forgotten. */
  private readonly entries: Entries;

  constructor(
    settings: Settings,
    private readonly app: string,
  ) {
    this.store = storeFolder(settings);
    this.file = path.join(cacheFolder(this.store), `imported-${app}.json`);
    this.entries = { edition: editionOf(settings), openings: {}, sessions: {} };
    const earlier = attempt(() => readJson<Entries>(this.file));
    if (!(earlier instanceof Error) && earlier?.edition === this.entries.edition) this.earlier = earlier;
  }

  opening(stamp: string, read: () => Opening | undefined): Opening | undefined {
    const key = keyOf([stamp]);
    const opening = this.earlier?.openings?.[key] ?? read();
    if (opening) this.entries.openings[key] = opening;
    return opening;
  }

  isDone(session: PastSession): boolean {
    const key = sessionKey(session);
    const done = this.earlier?.sessions?.[key];
    if (!done || this.storedBytes(session) < done.storedBytes || Date.now() > (done.staleAt ?? Infinity)) return false;
    this.entries.sessions[key] = done;
    return true;
  }

  markDone(session: PastSession, staleAt: number | undefined): void {
    this.entries.sessions[sessionKey(session)] = { storedBytes: this.storedBytes(session), staleAt };
  }

  save(): void {
    const text = JSON.stringify(this.entries);
    if (Object.keys(this.entries.sessions).length === 0 || text === JSON.stringify(this.earlier)) return;
    makeFolder(path.dirname(this.file));
    replaceFile(this.file, text);
  }

  private storedBytes({ id }: PastSession): number {
    return describeFile(sessionFile(this.store, this.app, id))?.bytes ?? 0;
  }
}
