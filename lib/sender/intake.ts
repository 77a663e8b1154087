// The sender's first half: from the inbox, through the tracer, into the outbox.
import { findApp } from '../../adapters/index.ts';
import { isObject } from '../../adapters/values.ts';
import { pricer } from '../prices/pricer.ts';
import type { ContentKind } from '../privacy/content.ts';
import type { Options } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { commit, completeCommit, inQueueOf, type Changes } from '../state/commit.ts';
import { noteLoss, updateHealth } from '../state/health.ts';
import { inboxFolder, recordsIn } from '../state/inbox.ts';
import { pack } from '../state/outbox.ts';
import { privacyRules } from '../state/privacy-rules.ts';
import type { Route } from '../state/routes.ts';
import { readLiveSessions, recallSession, saveSession } from '../state/sessions.ts';
import { modifiedAt, readJson } from '../system/files.ts';
import { log } from '../system/log.ts';
import { path } from '../system/node.ts';
import { nextDue } from '../trace/finish.ts';
import { putInOrder, type HookRecord } from '../trace/record.ts';
import { CONFIRM_MS, SETTLE_MS, type Session } from '../trace/session.ts';
import { hashOf } from '../trace/span.ts';
import { Tracer } from '../trace/tracer.ts';
import { Addresses } from './addresses.ts';

/** A backlog is taken in slices, which bounds memory and keeps the heartbeat going. */
const SLICE_RECORDS = 500;
/** A hook writes its file in one go, so one that is still not whole after this long never will be. */
const TORN_AFTER_MS = 10_000;
const NARROWINGS_KEPT = 200;

function isWhole(record: HookRecord | undefined): record is HookRecord {
  const { at, options, events } = record ?? {};
  return Number.isFinite(at) && Array.isArray(options?.content) && Array.isArray(events) && events.every(isObject);
}

/** What the intake needs from its sender. */
interface Host {
  settings(): Settings;
  /** Their keys are redacted from transcripts. */
  routesWithKeys(): Route[];
  isLockHeld(): boolean;
  /** Every span goes to this route, whichever its hooks named. */
  takesAllSpans: boolean;
}

export class Intake {
  private readonly folder: string;
  private readonly tracer: Tracer;
  private readonly addresses: Addresses;
  /** Inbox files that have not been read, oldest first. */
  private unread: string[] = [];
  /** Records that were read but wait to learn their session, with their file names. */
  private readonly held = new Map<HookRecord, string>();
  private readonly torn = new Set<string>();
  /** The content that each session's latest hook was allowed. */
  private readonly latestKinds = new WeakMap<Session, ContentKind[]>();
  private behind = false;

  constructor(
    private readonly route: Route,
    private readonly host: Host,
  ) {
    this.folder = route.workFolder;
    this.addresses = new Addresses(route);
    completeCommit(this.folder);
    const opened = <T extends Session | undefined>(session: T): T => {
      if (session) this.latestKinds.set(session, session.options.content);
      return session;
    };
    const sessions = readLiveSessions(this.folder, (problem) => this.complain(host.settings().options, problem, 1));
    this.tracer = new Tracer(new Set(sessions.map(opened)), {
      get settings() {
        return host.settings();
      },
      defaultScope: route.destination.scope,
      tokensOnTurn: route.destination.tokensOnTurn,
      recall: (app, id) => opened(recallSession(this.folder, app, id)),
      privacy: (options) => privacyRules(host.settings(), options, host.routesWithKeys()),
      pricer: (options) => pricer(options.pricesFile, (problem) => this.complain(options, problem)),
      complain: (options, app, problem) => this.complain(options, `${app}: ${problem}`),
    });
  }

  /**
   * Takes in the records from before `horizon`, and returns whether that queued any span.
   * With `closeAll`, nothing is left waiting or open.
   */
  step(horizon: number, closeAll: boolean): boolean {
    const changes: Changes = new Map();
    const records = this.readSlice(horizon, changes);
    for (const record of records) this.addresses.note(record);
    // Within a backlog, time is that of the records, so spans come out as they would have live.
    const now = Math.min(horizon, this.oldestUnread() ?? Infinity);
    this.behind = now < horizon;
    this.traceHeld(closeAll ? Infinity : now, changes);
    if (closeAll) this.tracer.abandonAll(now - CONFIRM_MS);

    const batches = this.tracer.finish(now);
    for (const [routeId, batch] of batches.flatMap((whole) => this.addresses.divide(whole))) {
      const queue = this.host.takesAllSpans ? this.route.id : routeId;
      for (const [{ file }, text] of pack(batch)) changes.set(inQueueOf(queue, file), text);
    }
    for (const session of this.tracer.changed) {
      this.noteNarrowing(session);
      if (saveSession(session, changes)) continue;
      this.tracer.sessions.delete(session);
      this.addresses.forget(session.app, session.id);
    }
    this.tracer.changed.clear();
    // A step can take long, or the machine can sleep in the middle of one.
    if (!this.host.isLockHeld()) throw new Error('another sender took over');
    commit(this.folder, changes);

    const fresh = records.filter(({ replayed }) => !replayed);
    if (fresh.length > 0) {
      updateHealth(this.folder, ({ lastHook }) => fresh.forEach(({ app, at }) => (lastHook[app] = at)));
    }
    return batches.length > 0;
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
    return recordsIn(this.folder).filter((name) => !held.has(name));
  }

  private readSlice(horizon: number, changes: Changes): HookRecord[] {
    if (this.unread.length <= SLICE_RECORDS) this.unread = this.list().sort((a, b) => parseInt(a) - parseInt(b));
    // A time far ahead means that the clock has stepped back.
    const isReady = (name: string): boolean => parseInt(name) <= horizon || parseInt(name) > horizon + 4 * SETTLE_MS;
    const ready = new Set(this.unread.slice(0, SLICE_RECORDS).filter(isReady));
    this.unread = this.unread.filter((name) => !ready.has(name));
    this.torn.clear();

    return [...ready].flatMap((name) => {
      const file = path.join(inboxFolder(this.folder), name);
      const record = readJson<HookRecord>(file);
      if (isWhole(record)) {
        this.held.set(record, name);
        return [record];
      }
      const writtenAt = modifiedAt(file) ?? 0;
      if (Math.abs(Date.now() - writtenAt) < TORN_AFTER_MS) this.torn.add(name);
      else {
        this.complain(this.host.settings().options, 'a hook was stopped while it stored its event', 1);
        changes.set(`inbox/${name}`, null);
      }
      return [];
    });
  }

  private traceHeld(now: number, changes: Changes): void {
    const stillHeld = new Set(this.tracer.add(putInOrder([...this.held.keys()]), now));
    for (const [record, name] of this.held) {
      if (stillHeld.has(record)) continue;
      this.held.delete(record);
      changes.set(`inbox/${name}`, null);
    }
  }

  private noteNarrowing(session: Session): void {
    const kinds = session.options.content;
    const isNarrower = this.latestKinds.get(session)?.some((kind) => !kinds.includes(kind));
    this.latestKinds.set(session, kinds);
    if (!isNarrower) return;
    const narrowing = { at: Date.now(), sessionHash: hashOf(session.app, session.id), kinds };
    updateHealth(this.folder, (health) => {
      health.narrowings = [...health.narrowings, narrowing].slice(-NARROWINGS_KEPT);
    });
  }

  private complain(options: Options, message: string, lost = 0): void {
    log(options.logFile, 'sender', { destination: this.route.destination.name, error: message });
    noteLoss(this.folder, lost, message);
  }
}
