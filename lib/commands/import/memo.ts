// What the last import saw, so that the next does only what is new. It names no path, and may be deleted at any time.
import type { Settings } from '../../settings/settings.ts';
import { cacheFolder, storeFolder } from '../../store/layout.ts';
import { makeFolder, modifiedAt, readJson, replaceFile } from '../../system/files.ts';
import { attempt, fs, path } from '../../system/node.ts';
import { hashOf } from '../../trace/span.ts';
import type { Opening } from '../../trace/transcripts/files.ts';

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

function editionOf({ options, home }: Settings): string {
  const named = [options.pricesFile ?? [], options.redactFiles ?? []]
    .flat()
    .map((file) => attempt(() => modifiedAt(file)));
  // This shell's trace context has nothing to do with a past session.
  const lasting = { ...options, parent: undefined, link: undefined, seed: undefined };
  return keyOf([fs.readFileSync(process.argv[1] ?? '', 'latin1'), JSON.stringify([lasting, home, named])]);
}

export class Memo {
  private readonly file: string;
  private readonly earlier?: Entries;
  /** Only what this import has met, so that deleted files are forgotten. */
  private readonly entries: Entries;

  constructor(settings: Settings, app: string) {
    this.file = path.join(cacheFolder(storeFolder(settings)), `imported-${app}.json`);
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

  /** `stamps` are those of all the files that decide a session's spans. */
  isDone(stamps: string[], storedBytes: number): boolean {
    const done = this.earlier?.sessions?.[keyOf(stamps)];
    if (!done || storedBytes < done.storedBytes || Date.now() > (done.staleAt ?? Infinity)) return false;
    this.markDone(stamps, done);
    return true;
  }

  markDone(stamps: string[], done: Done): void {
    this.entries.sessions[keyOf(stamps)] = done;
  }

  save(): void {
    const text = JSON.stringify(this.entries);
    if (Object.keys(this.entries.sessions).length === 0 || text === JSON.stringify(this.earlier)) return;
    makeFolder(path.dirname(this.file));
    replaceFile(this.file, text);
  }
}
