// The sender's first half: from the inbox, through the tracer, into the outbox.
import { findApp } from '../../adapters/index.ts';
import { isObject } from '../../adapters/values.ts';
import { pricer } from '../prices/pricer.ts';
import type { ContentKind } from '../privacy/content.ts';
import type { Options } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { commit, type Changes } from '../state/commit.ts';
import { updateHealth } from '../state/health.ts';
import { inboxFolder } from '../state/inbox.ts';
import { pack, type Parcel } from '../state/outbox.ts';
import { privacyRules } from '../state/privacy-rules.ts';
import type { Route } from '../state/routes.ts';
import { readLiveSessions, recallSession, saveSession } from '../state/sessions.ts';
import { namesIn, readJson } from '../system/files.ts';
import { log } from '../system/log.ts';
import { fs, path } from '../system/node.ts';
import { nextDue } from '../trace/finish.ts';
import { putInOrder, type HookRecord } from '../trace/record.ts';
import { CONFIRM_MS, SETTLE_MS } from '../trace/session.ts';
import type { Batch } from '../trace/span.ts';
import { Tracer } from '../trace/tracer.ts';

/** A backlog is taken in slices, which bounds memory and keeps the heartbeat going. */
const SLICE_RECORDS = 500;
/** A hook writes its file in one go, so one that is still not whole after this long never will be. */
const TORN_AFTER_MS = 10_000;

function isWhole(record: HookRecord | undefined): record is HookRecord {
  const { at, options, events } = record ?? {};
  return Number.isFinite(at) && Array.isArray(options?.content) && Array.isArray(events) && events.every(isObject);
}

export class Intake {
  private readonly tracer: Tracer;
  /** Inbox files that have not been read, oldest first. */
  private unread: string[] = [];
  /** Records that were read but wait to learn their session, with their file names. */
  private readonly held = new Map<HookRecord, string>();
  private readonly torn = new Set<string>();
  private readonly latestKinds = new Map<string, ContentKind[]>();
  private serial = 0;
  private behind = false;

  constructor(
    private readonly route: Route,
    private readonly settings: Settings,
  ) {
    const sessions = readLiveSessions(route.folder, (problem) => this.complain(settings.options, problem));
    this.tracer = new Tracer(new Set(sessions), {
      defaultScope: route.destination.scope,
      recall: (app, id) => recallSession(route.folder, app, id),
      privacy: (options) => privacyRules(settings, options, [route]),
      pricer: (options) => pricer(options.pricesFile, (problem) => this.complain(options, problem)),
      complain: (options, app, problem) => this.complain(options, `${app}: ${problem}`),
    });
  }

  /**
   * Takes in the records from before `horizon`, and returns the parcels that this put in the outbox.
   * With `closeAll`, nothing is left waiting or open.
   */
  step(horizon: number, closeAll: boolean): Parcel[] {
    const changes: Changes = new Map();
    const fresh = this.readSlice(horizon, changes).filter(({ replayed }) => !replayed);
    // Within a backlog, time is that of the records, so spans come out as they would have live.
    const now = Math.min(horizon, this.oldestUnread() ?? Infinity);
    this.behind = now < horizon;
    this.apply(closeAll ? Infinity : now, changes);
    if (closeAll) this.tracer.abandonAll(now - CONFIRM_MS);

    const parcels = this.tracer.finish(now).flatMap((batch) => {
      const serial = `${String(this.serial++).padStart(8, '0')}p${process.pid}x`;
      return pack(batch, Date.now(), serial);
    });
    for (const [parcel, text] of parcels) changes.set(parcel.file, text);
    for (const session of this.tracer.changed) {
      this.latestKinds.set(`${session.app} ${session.id}`, session.options.content);
      if (!saveSession(session, changes)) this.tracer.sessions.delete(session);
    }
    this.tracer.changed.clear();
    commit(this.route.folder, changes);

    if (fresh.length > 0) {
      updateHealth(this.route.folder, ({ lastHook }) => fresh.forEach(({ app, at }) => (lastHook[app] = at)));
    }
    return parcels.map(([parcel]) => parcel);
  }

  /** The horizon at which there is next something to do, if any. */
  nextWork(): number | undefined {
    // An app that only a newer script knows is left for that script's sender.
    const sessions = [...this.tracer.sessions].filter(({ app }) => findApp(app));
    const times = [this.oldestUnread(), ...sessions.map(nextDue)].filter((time) => time !== undefined);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  hasBacklog(): boolean {
    return this.behind;
  }

  /** The content that this session's latest hook was allowed. */
  kindsOf({ app, session }: Batch): ContentKind[] | undefined {
    return this.latestKinds.get(`${app} ${session}`);
  }

  hasOpenWork(): boolean {
    return this.held.size + this.torn.size > 0 || [...this.tracer.sessions].some(({ open }) => open.size > 0);
  }

  /** Whether the inbox holds a file that no step has seen. */
  hasNewRecords(): boolean {
    return this.list().some((name) => !this.torn.has(name));
  }

  private oldestUnread(): number | undefined {
    return this.unread[0] === undefined ? undefined : parseInt(this.unread[0]);
  }

  private list(): string[] {
    const held = new Set(this.held.values());
    return namesIn(inboxFolder(this.route.folder)).filter((name) => parseInt(name) > 0 && !held.has(name));
  }

  private readSlice(horizon: number, changes: Changes): HookRecord[] {
    if (this.unread.length <= SLICE_RECORDS) this.unread = this.list().sort((a, b) => parseInt(a) - parseInt(b));
    // A time far ahead means that the clock has stepped back.
    const isReady = (name: string): boolean => parseInt(name) <= horizon || parseInt(name) > horizon + 4 * SETTLE_MS;
    const ready = new Set(this.unread.slice(0, SLICE_RECORDS).filter(isReady));
    this.unread = this.unread.filter((name) => !ready.has(name));
    this.torn.clear();

    return [...ready].flatMap((name) => {
      const file = path.join(inboxFolder(this.route.folder), name);
      const record = readJson<HookRecord>(file);
      if (isWhole(record)) {
        this.held.set(record, name);
        return [record];
      }
      const writtenAt = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Math.abs(Date.now() - writtenAt) < TORN_AFTER_MS) this.torn.add(name);
      else {
        this.complain(this.settings.options, 'a hook was stopped while it stored its event');
        changes.set(`inbox/${name}`, null);
      }
      return [];
    });
  }

  private apply(now: number, changes: Changes): void {
    const stillHeld = new Set(this.tracer.add(putInOrder([...this.held.keys()]), now));
    for (const [record, name] of this.held) {
      if (stillHeld.has(record)) continue;
      this.held.delete(record);
      changes.set(`inbox/${name}`, null);
    }
  }

  private complain(options: Options, message: string): void {
    log(options.logFile, 'sender', { destination: this.route.destination.name, error: message });
    updateHealth(this.route.folder, (health) => (health.lastError = { at: Date.now(), message }));
  }
}
