import { texts, unwrap } from '../../adapters/values.ts';
import { ALL_CONTENT, CONTENT_KINDS, type ContentKind } from '../privacy/content.ts';
import { readFolderLists, type FolderList } from './folder-lists.ts';
import { parseSwitch, splitList, type Sources } from './sources.ts';

export type TraceScope = 'session' | 'turn';

export interface Labels {
  project?: string;
  user?: string;
  tags?: string[];
  metadata?: Record<string, string>;
  environment?: string;
  release?: string;
}

export interface SpanContext {
  traceId: string;
  spanId: string;
}

/**
 * The settings that can differ between sessions bound for one account. They are stored with each event,
 * so one sender serves them all. They must hold no key.
 */
export interface Options {
  content: ContentKind[];
  /** The file that chose `content`, which is read again before anything is sent. */
  contentFile?: string;
  /** Files of the user's own secret patterns. */
  redactFiles?: string[];
  maxChars: number;
  transcripts: boolean;
  /** Also those that only add to what hooks tell, which by default are not opened. */
  allTranscripts?: boolean;
  folderLists?: FolderList[];
  /** Whether the local store gets the repository's name and branch. */
  localRepo?: boolean;
  labels: Labels;
  scope?: TraceScope;
  parent?: SpanContext;
  link?: SpanContext;
  seed?: string;
  logFile?: string;
  dumpFile?: string;
  pricesFile?: string;
}

export const CONTENT_SETTING = 'FI_HOOK_CAPTURE_CONTENT';
export const DEFAULT_MAX_CHARS = 4096;

export function readContentKinds(sources: Sources): ContentKind[] {
  const words = splitList(sources.text(CONTENT_SETTING)?.toLowerCase());
  const kinds = words.flatMap((word) => {
    const kind = CONTENT_KINDS.find((known) => known === word);
    const all = word === 'all' || parseSwitch(word);
    if (!kind && all === undefined) sources.reject(CONTENT_SETTING, `1, 0 or a list of ${CONTENT_KINDS.join(', ')}`);
    return kind ? [kind] : all ? ALL_CONTENT : [];
  });
  return CONTENT_KINDS.filter((kind) => kinds.includes(kind));
}

export function readMaxChars(sources: Sources): number | undefined {
  const value = sources.number('FI_HOOK_MAX_CONTENT_CHARS', 0, 1_000_000);
  return value && Math.floor(value);
}

function readMetadata(sources: Sources, value: string): Record<string, string> | undefined {
  try {
    const pairs: [string, unknown][] = value.startsWith('{')
      ? Object.entries(JSON.parse(value))
      : splitList(value).map((pair) => {
          const [, key = '', text] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
          if (!key) throw new Error('no key');
          return [key.trim(), text?.trim()];
        });
    return Object.fromEntries(
      pairs.map(([key, item]) => [key, typeof item === 'string' ? item : JSON.stringify(item)]),
    );
  } catch {
    sources.reject('FI_HOOK_METADATA', 'a JSON object or key=value,key=value');
    return undefined;
  }
}

/** Langfuse's own plugins take a JSON array, and people bring theirs along. */
function readTags(value: string | undefined): string[] {
  const array = unwrap(value);
  return Array.isArray(array) ? texts(...array.map(String)) : splitList(value);
}

export function readLabels(sources: Sources): Labels {
  const metadata = sources.text('FI_HOOK_METADATA');
  const tags = readTags(sources.text('FI_HOOK_TAGS'));
  return {
    project: sources.text('FI_PROJECT_NAME'),
    user: sources.text('FI_HOOK_USER_ID'),
    tags: tags.length > 0 ? tags : undefined,
    metadata: metadata ? readMetadata(sources, metadata) : undefined,
    environment: sources.text('FI_HOOK_ENVIRONMENT'),
    release: sources.text('FI_HOOK_RELEASE'),
  };
}

function parseTraceparent(value: string | undefined): SpanContext | undefined {
  if (!value) return undefined;
  const [, traceId, spanId] =
    /^00-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}$/.exec(value.toLowerCase()) ?? [];
  return traceId && spanId ? { traceId, spanId } : undefined;
}

function readScope(sources: Sources): TraceScope | undefined {
  const scope = sources.text('FI_HOOK_TRACE_SCOPE')?.toLowerCase();
  if (scope === undefined || scope === 'session' || scope === 'turn') return scope;
  sources.reject('FI_HOOK_TRACE_SCOPE', 'session or turn');
  return undefined;
}

function readTraceContext(sources: Sources): Pick<Options, 'scope' | 'parent' | 'link' | 'seed'> {
  const traceparent = sources.text('FI_HOOK_TRACEPARENT');
  const parent = parseTraceparent(traceparent);
  if (traceparent && !parent)
    sources.reject('FI_HOOK_TRACEPARENT', '00-<32 hex digits>-<16 hex digits>-<2 hex digits>');
  const seed = sources.text('FI_HOOK_TRACE_SEED');
  return {
    // A seed names one trace for each turn.
    scope: readScope(sources) ?? (seed ? 'turn' : undefined),
    parent,
    // The host may have made this one up and never send it, so it is a link and not a parent.
    link: parent ? undefined : parseTraceparent(sources.text('TRACEPARENT')),
    seed,
  };
}

function readContent(sources: Sources): Partial<Options> {
  return {
    content: readContentKinds(sources),
    contentFile: sources.sourceOf(CONTENT_SETTING)?.file,
    // Every source's patterns apply, so that none can undo another's.
    redactFiles: sources.all.flatMap((source) => sources.path('FI_HOOK_REDACT_FILE', source) ?? []),
  };
}

export function readTranscripts(sources: Sources): Pick<Options, 'transcripts' | 'allTranscripts'> {
  const all = sources.text('FI_HOOK_TRANSCRIPTS')?.toLowerCase() === 'all';
  return { transcripts: all || sources.switch('FI_HOOK_TRANSCRIPTS', true, false), allTranscripts: all || undefined };
}

export function readOptions(sources: Sources): Options {
  return {
    content: [],
    ...(sources.sourceOf(CONTENT_SETTING) && readContent(sources)),
    ...readTraceContext(sources),
    maxChars: readMaxChars(sources) ?? DEFAULT_MAX_CHARS,
    ...readTranscripts(sources),
    folderLists: readFolderLists(sources),
    localRepo: sources.switch('FI_HOOK_LOCAL_REPO', true, false),
    labels: readLabels(sources),
    logFile: sources.path('FI_HOOK_LOG_FILE'),
    dumpFile: sources.path('FI_HOOK_DUMP_FILE'),
    pricesFile: sources.path('FI_HOOK_PRICES'),
  };
}

/** This shell's trace context has nothing to do with a past session. */
export function withoutTraceContext(options: Options): Options {
  return { ...options, parent: undefined, link: undefined, seed: undefined };
}

/** What a source below the one in charge may still do: show less. */
export function narrowContent(options: Options, lower: Sources): void {
  if (lower.all.some(({ values }) => values[CONTENT_SETTING] !== undefined)) {
    const allowed = readContentKinds(lower);
    options.content = options.content.filter((kind) => allowed.includes(kind));
  }
  options.maxChars = Math.min(options.maxChars, readMaxChars(lower) ?? Infinity);
}
