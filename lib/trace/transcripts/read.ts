// Traces a session's transcripts. Live tracing and `import` differ only in their `judge`.
import type { Totals } from '../../../adapters/contract.ts';
import { toStored, type Privacy } from '../../privacy/content.ts';
import type { Options } from '../../settings/options.ts';
import type { Settings } from '../../settings/settings.ts';
import { narrowToWorkspace } from '../../settings/workspace.ts';
import { applyEvent } from '../apply-event.ts';
import { withdrawAnnouncedTurn } from '../lifecycle.ts';
import { assignKnown } from '../merge.ts';
import { HOOK_LAG_MS, isPrompt, openOf, type Followed, type Session } from '../session.ts';
import type { Format } from './files.ts';
import { countCall, inherit, settle } from './ledger.ts';
import { mergedRows, rowsIn, type Row, type TimedEvent } from './rows.ts';

/**
 * `bare` traces a row without content. An `untraced` row is this session's work, and a `copied` one is not.
 * `wait` leaves it and all later rows for another time.
 */
export type Verdict = 'traced' | 'bare' | 'untraced' | 'copied' | 'wait';

export interface Reading {
  session: Session;
  format: Format;
  settings?: Settings;
  privacy: Privacy;
  /** Infinity for a past session. */
  now: number;
  /** Told a row's folders before they are judged. It may narrow the session's options and `privacy`. */
  enter?(folders: string[]): void;
  /** Asked about each row that has events. It may put other ids in them. */
  judge(row: Row): Verdict;
}

/** The session's options in these folders. Undefined if its transcripts may not be traced there. */
export function optionsIn(settings: Settings, options: Options, folders: string[]): Options | undefined {
  const narrowed = narrowToWorkspace({ ...settings, options, disabledBy: undefined }, folders);
  return narrowed.disabledBy || !narrowed.options.transcripts ? undefined : narrowed.options;
}

export function markOpenTurnsPartial(session: Session): void {
  for (const turn of openOf(session, 'turn')) turn.partial = true;
}

/** Takes one session's rows in order, and decides for each what becomes of its events and its content. */
class RowTracer {
  private readonly allowedIn = new Map<string, Followed['allowed']>();
  /** Claude Code 2.1.12 stamps a session's first prompt with the id of the session before. */
  private foreignPrompt?: Row;
  /** The last work that was read was not traced. */
  private isUntraced: boolean;

  constructor(private readonly reading: Reading) {
    this.isUntraced = reading.session.tracedSince === undefined;
  }

  /** Returns false if the row has to wait. */
  take(row: Row): boolean {
    const { session, now } = this.reading;
    const { file, events, at } = row;
    const folders = row.folders?.length ? row.folders : file.allowed !== 'nothing' && file.allowed?.folders;
    if (folders) {
      this.reading.enter?.(folders);
      file.allowed = this.allowedInFolders(folders);
    }
    const isTracedBefore =
      at <= (file.tracedUntil?.at ?? 0) || (row.position.offset ?? 0) <= (file.tracedUntil?.offset ?? 0);
    // History that is written again keeps its times, and can carry a new turn's id.
    const isRepeated = at < (file.promptAt ?? 0) - HOOK_LAG_MS;
    const isForeign = !file.isOwn && (row.session ?? session.id) !== session.id;
    if (isForeign) this.skipCopy(row);
    if (isForeign && events.some(isPrompt)) this.foreignPrompt = row;
    if (!isTracedBefore && !isRepeated && !isForeign) {
      if (events.length > 0 && !this.takeEvents(row)) return false;
      if (row.totals) {
        this.settleTotals();
        session.ledger.pending = { totals: row.totals, at, path: file.path };
      }
      assignKnown(session.resource, row.resource);
      if (events.some(isPrompt) && at <= now) file.promptAt = at;
    }
    if (!isForeign && events.some((event) => event.usage ?? isPrompt(event))) file.isOwn = true;
    Object.assign(file, row.position);
    return true;
  }

  settleTotals(): void {
    const { session, format } = this.reading;
    const { ledger } = session;
    const file = session.transcripts.find(({ path }) => path === ledger.pending?.path);
    if (!ledger.pending || !file) return;
    const { totals, at } = ledger.pending;
    ledger.pending = undefined;
    if (session.tracedUntil && ledger.settlements === 0) ledger.hasGap = true;
    if (totals.inherited && ledger.settlements === 0) {
      let parents: Totals | undefined;
      const parent = { path: totals.inherited.path, folder: file.folder, memory: {}, at: 0 };
      for (const row of rowsIn(format, parent, Infinity)) {
        if (row.at > totals.inherited.before + (format.saved?.shiftMs ?? 0)) break;
        parents = row.totals ?? parents;
      }
      inherit(ledger, parents);
    }
    // Side calls that were made with tracing off are not ours to count.
    if (file.allowed === 'nothing' || this.isUntraced) ledger.hasGap = true;
    for (const event of settle(ledger, totals)) this.traceEvent({ ...event, at }, file, false);
  }

  /** A copied reply makes the prompt before it a copy too. Nothing says whether the totals began with these calls. */
  private skipCopy({ file, events }: Row): void {
    if (!events.some(({ usage }) => usage)) return;
    this.foreignPrompt = undefined;
    if (!file.agent) this.reading.session.ledger.hasGap = true;
  }

  private allowedInFolders(folders: string[]): Followed['allowed'] {
    const { settings, session } = this.reading;
    const key = folders.join('\n');
    if (!this.allowedIn.has(key)) {
      const there = settings ? optionsIn(settings, session.options, folders) : session.options;
      // Text is cut by the session's cap, so a folder with a lower one keeps none.
      const kinds = there && (there.maxChars < session.options.maxChars ? [] : there.content);
      const denied = session.options.content.filter((kind) => !kinds?.includes(kind));
      this.allowedIn.set(key, kinds ? { denied, folders: kinds.length > 0 ? folders : undefined } : 'nothing');
    }
    return this.allowedIn.get(key);
  }

  private takeEvents(row: Row): boolean {
    const { session } = this.reading;
    const { file } = row;
    const { pending } = session.ledger;
    if (pending?.path === file.path && row.at > pending.at) this.settleTotals();
    const prompt = this.foreignPrompt;
    if (prompt?.file === file && row.events.some(({ type }) => type === 'llm' || type === 'turn')) {
      this.foreignPrompt = undefined;
      if (!row.events.some(isPrompt)) this.takeEvents(prompt);
    }
    const verdict = this.reading.judge(row);
    if (verdict === 'copied') this.skipCopy(row);
    if (verdict === 'wait' || verdict === 'copied') return verdict === 'copied';

    if (row.events.some(({ type }) => type !== 'session')) this.isUntraced = verdict === 'untraced';
    const isLeftOut = file.allowed === 'nothing';
    if (isLeftOut) {
      withdrawAnnouncedTurn(session);
      if (row.events.some(({ usage }) => usage)) markOpenTurnsPartial(session);
    }
    for (const event of row.events) {
      if (isLeftOut || verdict === 'untraced') session.ledger.hasGap ||= !!event.usage;
      else {
        if (event.type === 'llm') countCall(session.ledger, event);
        this.traceEvent(event, file, verdict === 'traced');
      }
    }
    return true;
  }

  private traceEvent(event: TimedEvent, { allowed }: Followed, withContent: boolean): void {
    const { session, privacy, now } = this.reading;
    const { denied = [], folders } = typeof allowed === 'object' ? allowed : {};
    const kinds = privacy.kinds.filter(
      (kind) =>
        withContent &&
        session.options.content.includes(kind) &&
        !denied.includes(kind) &&
        event.at >= (session.allowedSince[kind] ?? 0),
    );
    const onlyAddsText = event.phase === 'note' && event.append;
    if (onlyAddsText && kinds.length === 0) return;
    const narrowed = kinds.length < privacy.kinds.length ? { ...privacy, kinds } : privacy;
    applyEvent(session, toStored(event, narrowed, folders), { clock: Math.min(event.at, now) });
  }
}

/** Traces the unread rows of these files, and yields each once it is taken. */
export function* traceRows(reading: Reading, files: Followed[]): Generator<Row> {
  const tracer = new RowTracer(reading);
  for (const row of mergedRows(reading.format, files, reading.now)) {
    if (!tracer.take(row)) return;
    yield row;
  }
  const { transcripts, ledger } = reading.session;
  if (!transcripts.some(({ path, isAhead }) => isAhead && path !== ledger.pending?.path)) tracer.settleTotals();
}
