// The contract's own events as JSON, for any program that traces itself. An error names a field and quotes no value.
import type { Adapter, Attributes, Event, Json, Usage } from './contract.ts';
import { amount, count, isObject, LATEST_MS, object, text, texts, word } from './values.ts';

const MAX_EVENTS = 1000;
const MAX_ATTRIBUTES = 64;
const TYPES = ['session', 'turn', 'tool', 'subagent', 'llm', 'retrieval', 'event'];
const SLOTS = 'prompt response thinking error toolCalls toolInput toolOutput toolError fileInput fileOutput'.split(' ');
/** The core writes these below the same prefix, and readers find token counts by the ends of their keys. */
const RESERVED_KEY = /^(tool|subagent)\.|(^|\.)(usage|token_count|model_params)\./;
/** In 2001. A time in seconds is smaller than this, and one in a finer unit is past LATEST_MS. */
const EARLIEST_MS = 1e12;

/** Gives the value to use, or throws. */
type Reader = (value: unknown, field: string) => unknown;

function refuse(field: string, problem: string): never {
  throw new Error(`${field} ${problem}`);
}

function rule(expected: string, read: (value: unknown) => unknown): Reader {
  return (value, field) => read(value) ?? refuse(field, `must be ${expected}`);
}

/** Null is how many languages write an absent value. */
function fields(value: unknown, field: string, readerOf: (key: string) => Reader | undefined): Json {
  if (!isObject(value)) refuse(field, 'must be an object');
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(
    given.map(([key, item]) => {
      const inner = (field && `${field}.`) + (word(key) ?? '?');
      return [key, (readerOf(key) ?? refuse(inner, 'is not a field that can be set here'))(item, inner)];
    }),
  );
}

const from = (readers: Record<string, Reader>) => (key: string) =>
  Object.hasOwn(readers, key) ? readers[key] : undefined;
const oneOf = (...words: string[]): Reader =>
  rule(`one of ${words.join(', ')}`, (value) => words.find((one) => one === value));
const isLabel = (value: unknown): boolean => typeof value === 'string' && /^[^\p{Cc}]{1,256}$/u.test(value);

const label = rule('one line of 1 to 256 characters', (value) => (isLabel(value) ? value : undefined));
const id: Reader = (value, field) => label(Number.isSafeInteger(value) ? String(value) : value, field);
const whole = rule('a whole number, 0 or more', count);
const number = rule('a number, 0 or more', amount);
const anyText = rule('text', (value) => (typeof value === 'string' ? value : undefined));
const passages = rule('a list of texts', (value) =>
  Array.isArray(value) && value.every((item) => typeof item === 'string') ? value : undefined,
);
const moment = rule('epoch milliseconds, or an ISO 8601 time with a zone', (value) => {
  const ms = /^\d{4}-.*(Z|[+-]\d\d:?\d\d)$/.test(text(value) ?? '') ? Date.parse(String(value)) : amount(value);
  return ms && ms >= EARLIEST_MS && ms < LATEST_MS ? ms : undefined;
});
const attribute = rule(
  `a number, a boolean, a short line of text or a list of up to ${MAX_ATTRIBUTES} lines`,
  (value) =>
    (Array.isArray(value) ? value.length <= MAX_ATTRIBUTES && value.every(isLabel) : isLabel(value)) ||
    Number.isFinite(value) ||
    typeof value === 'boolean'
      ? value
      : undefined,
);

function attributes(value: unknown, field: string): Json {
  if (Object.keys(object(value)).length > MAX_ATTRIBUTES) refuse(field, `has more than ${MAX_ATTRIBUTES} keys`);
  return fields(value, field, (key) => (word(key) && !RESERVED_KEY.test(key) ? attribute : undefined));
}

function usage(value: unknown, field: string): Usage {
  const readers = { input: whole, output: whole, cacheRead: whole, cacheWrite: whole, reasoning: whole };
  const read: Usage = fields(value, field, from(readers));
  const { input = Infinity, output = Infinity, cacheRead = 0, cacheWrite = 0, reasoning = 0 } = read;
  if (cacheRead + cacheWrite > input) refuse(`${field}.input`, 'must include cacheRead and cacheWrite');
  if (reasoning > output) refuse(`${field}.output`, 'must include reasoning');
  return read;
}

const ON_ALL = {
  type: oneOf(...TYPES),
  phase: oneOf('start', 'update', 'end'),
  at: moment,
  status: oneOf('ok', 'error', 'aborted'),
  errorType: rule('one word, such as timeout', word),
  model: label,
  attributes,
};
const ON_WORK: Record<string, Reader> = {
  ...ON_ALL,
  id,
  startedAt: moment,
  durationMs: number,
  skill: label,
  content: (value, field) => fields(value, field, (key) => (SLOTS.includes(key) ? (item) => item : undefined)),
};
const ON_STEP = { ...ON_WORK, name: label, turn: id, agent: id };
const FIELDS: Record<string, Record<string, Reader>> = {
  session: ON_ALL,
  turn: ON_WORK,
  tool: {
    ...ON_STEP,
    mcpServer: label,
    exitCode: rule('a whole number', (value) => (Number.isSafeInteger(value) ? value : undefined)),
  },
  subagent: { ...ON_STEP, spawnedBy: id },
  llm: { ...ON_STEP, provider: label, usage, costUsd: number },
  retrieval: { ...ON_STEP, source: label, documentCount: whole, query: anyText, contexts: passages },
  event: ON_STEP,
};

function readEvent(value: unknown, field: string): Event[] {
  const inner = (key: string): string => (field && `${field}.`) + key;
  if (!isObject(value)) refuse(field, 'must be an object');
  const type = String(ON_ALL.type(value.type, inner('type')));
  const given = fields(value, field, from(FIELDS[type] ?? {}));
  const { attributes: details, source, query, contexts, documentCount, ...read } = given;
  const event = { phase: 'end', ...read, details } as Event;
  if (type !== 'session') id(event.id, inner('id'));
  if ((event.startedAt ?? 0) > (event.at ?? Infinity)) refuse(inner('startedAt'), 'must not be later than at');
  if ((event.durationMs ?? 0) > EARLIEST_MS) refuse(inner('durationMs'), 'must be in milliseconds');
  if (type === 'retrieval') {
    const shared = {
      'gen_ai.operation.name': 'retrieval',
      'gen_ai.data_source.id': source,
      'coding_agent.retrieval.document_count': documentCount ?? (contexts as string[] | undefined)?.length,
    } as Attributes;
    const content = { toolInput: query, toolOutput: contexts, ...event.content };
    return [{ ...event, type: 'event', id: `retrieval:${event.id}`, attributes: shared, content }];
  }
  // The core takes the end of a turn that it does not know for the end of the one that is running.
  return type === 'turn' && event.phase === 'end'
    ? [{ type, phase: 'update', id: event.id, at: event.at }, event]
    : [event];
}

function readEvents({ session = null, cwd = null, version = null, events = null, ...single }: Json): Event[] {
  const folder = rule('an absolute path', (value) => /^([A-Za-z]:)?[\\/]/.exec(text(value) ?? ''));
  fields({ session, cwd, version }, '', from({ session: id, cwd: folder, version: label }));
  if (events === null) return readEvent(single, '');
  fields(single, '', () => undefined);
  if (!Array.isArray(events) || events.length > MAX_EVENTS) refuse('events', `must be a list of up to ${MAX_EVENTS}`);
  return events.flatMap((event, index) => readEvent(event, `events[${index}]`));
}

const custom: Adapter = {
  name: 'custom',
  title: 'Custom',
  prefix: 'custom',
  answer: '',
  eventField: 'hook_event_name',
  hooks: { event: readEvents },
  envelope: ({ session, cwd, version }) => ({
    session: String(id(session, 'session')),
    folders: texts(cwd ?? process.cwd()),
    resource: { 'coding_agent.app.version': text(version) },
  }),
};

export default custom;
