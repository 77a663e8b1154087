// Traces one past session, and stores what is new.
import type { Attributes, Event, Report } from '../../../adapters/contract.ts';
import { texts } from '../../../adapters/values.ts';
import local from '../../destinations/local.ts';
import { pricer } from '../../prices/pricer.ts';
import { toStored, type Privacy } from '../../privacy/content.ts';
import { resolveUser } from '../../sender/identity.ts';
import { withoutTraceContext, type Options } from '../../settings/options.ts';
import { describeRepo, localRepoAttributes } from '../../settings/repo.ts';
import type { Settings } from '../../settings/settings.ts';
import { narrowToWorkspace } from '../../settings/workspace.ts';
import { privacyRules } from '../../state/privacy-rules.ts';
import type { Route } from '../../state/routes.ts';
import { folderAttributes } from '../../store/folders.ts';
import { damageIn, type CacheEntries } from '../../store/summaries.ts';
import { entryOf } from '../../store/totals.ts';
import { finish } from '../../trace/finish.ts';
import { abandon, stopWaiting } from '../../trace/lifecycle.ts';
import { assignKnown } from '../../trace/merge.ts';
import {
  CONFIRM_MS,
  IDLE_MS,
  isPrompt,
  newSession,
  SETTLE_MS,
  type Followed,
  type Session,
} from '../../trace/session.ts';
import type { Span } from '../../trace/span.ts';
import { batchOf, toSpan } from '../../trace/to-span.ts';
import { toFollow } from '../../trace/transcripts/files.ts';
import { optionsIn, traceRows, type Reading, type Verdict } from '../../trace/transcripts/read.ts';
import { mergedRows, type Row } from '../../trace/transcripts/rows.ts';
import type { Archive, PastSession } from './find.ts';
import { IMPORTED, Stored } from './stored.ts';

/** Ended work is written out this often, which bounds memory. */
const EVENTS_PER_WRITE = 200;

export interface Job {
  archive: Archive;
  settings: Settings;
  routes: Route[];
  /** What holds in the folders that sessions began in, since many begin in the same. */
  workspaces: Map<string, { narrowed: Settings; resource: Attributes }>;
  progress(bytes: number): void;
}

export interface Imported {
  app: string;
  id: string;
  spans: number;
  /** The ids of its subagents. */
  subagents: string[];
  problems: string[];
  /** A setting left out all of it, or a part. */
  isLeftOut: boolean;
  /** Another import may find more in the same files, since a folder's settings or a file's trouble may change. */
  mayGrow: boolean;
  /** When the work that was left open will count as abandoned. */
  staleAt?: number;
  summary?: CacheEntries;
}

class Importer {
  private readonly session: Session;
  private readonly stored: Stored;
  private readonly reading: Reading;
  private readonly outcome: Imported;
  /** The ids that live tracing gave to turns, by the transcript's. */
  private readonly turnIds = new Map<string | undefined, string>();
  private readonly damaged = new Map<Followed, number[]>();
  private home?: { folder: string; isLeftOut: boolean };
  private repo?: Report['repo'];
  private promptTimes?: number[];
  private hasPrompt = false;
  private hasWork = false;

  /** `rowIds` are those of the rows that this session and its family have had. */
  constructor(
    private readonly job: Job,
    { id, files }: PastSession,
    private readonly rowIds: Set<string> | undefined,
    private readonly isWanted: boolean,
  ) {
    const { archive, settings } = job;
    const app = archive.app.name;
    this.outcome = { app, id, spans: 0, subagents: [], problems: [], isLeftOut: false, mayGrow: false };
    this.stored = new Stored(settings, app, id);
    const scope = this.stored.scope ?? settings.options.scope ?? local.scope;
    // The first work moves the start back to its own.
    const session = newSession({ app, id, scope, workspace: '', options: settings.options }, Infinity);
    this.session = session;
    session.root.end = 0;
    session.resource[IMPORTED] = true;
    const allowed = optionsIn(settings, settings.options, []) ? undefined : 'nothing';
    session.transcripts = files.map((file) => ({ ...toFollow(file, archive.folder, file.firstAt), allowed }));
    this.reading = {
      session,
      format: archive,
      settings,
      now: Infinity,
      privacy: this.useOptions(settings.options),
      enter: (folders) => this.enter(folders),
      judge: (row) => this.judge(row),
    };
  }

  run(): Imported {
    const { job, session, outcome } = this;
    let unwritten = 0;
    for (const row of traceRows(this.reading, session.transcripts)) {
      job.progress(row.bytes);
      this.checkRow(row);
      this.followRepo(row);
      // Its forks must still learn which rows are its own.
      if (this.home?.isLeftOut && !this.rowIds) break;
      if ((unwritten += row.events.length) < EVENTS_PER_WRITE) continue;
      unwritten = 0;
      this.write(row.at);
    }
    for (const [file, lines] of this.damaged) outcome.problems.push(...damageIn(file.path, lines));
    for (const { path, error } of session.transcripts.filter((file) => file.error)) {
      outcome.problems.push(`skipped ${path}: ${error}`);
      outcome.mayGrow = true;
    }
    if (session.root.end > 0) this.end();
    return outcome;
  }

  private useOptions(options: Options): Privacy {
    const labels = { ...options.labels, user: resolveUser(options.labels.user) };
    this.session.options = { ...withoutTraceContext(options), labels };
    return { ...privacyRules(this.job.settings, options, this.job.routes), salt: () => '' };
  }

  /** The settings of the folder that a session began in hold for all of it, as they do for its hooks. */
  private enter(folders: string[]): void {
    const [folder] = folders;
    if (this.home || folder === undefined) return;
    const { settings, workspaces } = this.job;
    const { narrowed, resource } = entryOf(workspaces, folders.join('\n'), () => {
      const narrowed = narrowToWorkspace(settings, folders);
      return { narrowed, resource: folderAttributes(narrowed.options, folders) };
    });
    const { options, disabledBy, problems } = narrowed;
    this.outcome.problems.push(...problems);
    this.home = { folder, isLeftOut: !!disabledBy || !options.transcripts };
    this.outcome.mayGrow ||=
      options.content.length < settings.options.content.length || options.maxChars < settings.options.maxChars;
    this.reading.privacy = this.useOptions(options);
    assignKnown(this.session.resource, resource);
    // The branch and the commit are today's, so they are left out.
    const { repoName, repoRemote } = (options.content.includes('repo') && describeRepo(folder, settings.home)) || {};
    const repo: Event = { type: 'session', phase: 'update', content: { repoName, repoRemote } };
    this.session.root.content = toStored(repo, this.reading.privacy).content;
  }

  private checkRow({ file, damagedLine, events }: Row): void {
    const { outcome } = this;
    if (damagedLine) entryOf(this.damaged, file, () => []).push(damagedLine);
    if (this.home?.isLeftOut || (file.allowed === 'nothing' && events.length > 0))
      outcome.isLeftOut = outcome.mayGrow = true;
    else if (typeof file.allowed === 'object' && file.allowed.denied.length > 0) outcome.mayGrow = true;
  }

  private followRepo({ repo, file }: Row): void {
    const isNew = !this.repo || (!file.agent && repo?.branch && repo.branch !== this.repo.branch);
    if (!this.home || !isNew || file.allowed === 'nothing') return;
    this.repo = assignKnown({ ...this.repo }, repo);
    const { resource, options } = this.session;
    assignKnown(resource, localRepoAttributes({ options, home: this.job.settings.home }, this.home.folder, this.repo));
  }

  private judge({ rowId, events, at }: Row): Verdict {
    const { rowIds, turnIds } = this;
    if (rowId && rowIds?.has(rowId)) return 'copied';
    if (rowId) rowIds?.add(rowId);
    if (this.home?.isLeftOut || !this.isWanted) return 'untraced';
    const lagMs = this.job.archive.app.turnsByTime ? 0 : SETTLE_MS;
    for (const event of events) {
      const liveId = isPrompt(event) && this.stored.liveTurnAt(at, lagMs, () => this.promptAfter(at));
      if (liveId) turnIds.set(event.id, liveId);
      const key = event.type === 'turn' ? 'id' : 'turn';
      if (turnIds.has(event[key])) event[key] = turnIds.get(event[key]);
      if (event.standIn && event.allSince) this.stored.standIns.set(event.allSince, event.name);
      this.hasPrompt ||= isPrompt(event);
    }
    return 'traced';
  }

  /** It reads the files a second time, which only a session with live turns of made-up ids needs. */
  private promptAfter(time: number): number {
    if (!this.promptTimes) {
      const files = this.session.transcripts.map(({ path, agent, folder }) => ({ path, agent, folder, memory: {} }));
      this.promptTimes = [];
      for (const { events, at } of mergedRows(this.job.archive, files, Infinity))
        if (events.some(isPrompt)) this.promptTimes.push(at);
    }
    return this.promptTimes.find((at) => at > time) ?? Infinity;
  }

  /** Work that is open in a session of the last day may still be running, and is left for a later import. */
  private end(): void {
    const { session, outcome } = this;
    const { end } = session.root;
    if (Math.abs(Date.now() - end) > IDLE_MS) abandon(session, end);
    stopWaiting(session, end);
    this.write(end + CONFIRM_MS);
    if (this.hasWork && session.scope === 'session') this.store([toSpan(session, session.root, this.job.archive.app)]);
    if (session.open.size > 0) outcome.staleAt = end + IDLE_MS;
    if (this.hasPrompt && !outcome.isLeftOut && !session.transcripts.some(({ error }) => error))
      this.stored.removeWrongSpans();
    outcome.summary = this.stored.summary();
  }

  private write(now: number): void {
    const { job, session } = this;
    const price = pricer(session.options.pricesFile, (problem) => this.outcome.problems.push(problem));
    const spans = finish(session, { app: job.archive.app, price }, now);
    // The session's span is written once, at the end, so its start can still move.
    session.rootSent = false;
    this.hasWork ||= spans.length > 0;
    this.store(spans.filter(({ type }) => type !== 'session'));
  }

  private store(spans: Span[]): void {
    this.outcome.spans += this.stored.add(batchOf(this.session, spans));
    for (const { type, attributes } of spans)
      if (type === 'subagent') this.outcome.subagents.push(...texts(attributes['gen_ai.agent.id']));
  }
}

/** Imports the sessions with these ids. The others are only read, so that a fork does not take their rows for its own. */
export function importFamily(job: Job, family: PastSession[], ids: string[]): Imported[] {
  const rowIds = family.flatMap(({ files }) => files).length > 1 ? new Set<string>() : undefined;
  return family
    .map((past) => new Importer(job, past, rowIds, ids.includes(past.id)).run())
    .filter(({ id }) => ids.includes(id));
}
