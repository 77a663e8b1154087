import { COMPACTION, outputContent } from '../common.ts';
import type { Adapter, Environment, Event, Json, Place } from '../contract.ts';
import { object, prose, text, texts, unwrap, word } from '../values.ts';
import { callOf, mayHoldFile } from './calls.ts';

// A subagent has turn ids of its own.
function placeOf(payload: Json): Place {
  const agent = text(payload.agent_id);
  return { turn: agent ? undefined : text(payload.turn_id), agent };
}

function call(payload: Json): Omit<Event, 'phase'> {
  const name = text(payload.tool_name) ?? 'Unknown tool';
  return { ...callOf(name, payload.tool_input, placeOf(payload)), id: text(payload.tool_use_id) };
}

function postToolUse(payload: Json): Event[] {
  const start = call(payload);
  const { name = '', id, turn, agent } = start;
  const { tool_response: response } = payload;
  const output = outputContent(mayHoldFile(name, payload.tool_input), prose(object(response).content) ?? response);
  const content = { ...start.content, ...output };
  // A command that failed looks like any other here. Other tools fire this hook only when they succeed.
  const end: Event = {
    ...start,
    phase: 'end',
    content,
    ...(name === 'Bash' ? { provisional: true } : { status: 'ok' }),
  };
  const spawned = name === 'spawn_agent' ? text(object(unwrap(response)).agent_id) : undefined;
  return spawned ? [end, { type: 'subagent', phase: 'update', id: spawned, spawnedBy: id, turn, agent }] : [end];
}

/** The turn, or the subagent if the hook fired in one. */
function own(payload: Json, phase: Event['phase'], facts?: Partial<Event>): Event[] {
  const { turn, agent } = placeOf(payload);
  const common = {
    ...facts,
    phase,
    model: text(payload.model),
    details: { permission_mode: word(payload.permission_mode) },
  };
  if (agent) return [{ ...common, type: 'subagent', id: agent, name: text(payload.agent_type) }];
  // Only the transcript tells whether another hook refused the stop.
  return [{ ...common, type: 'turn', id: turn, background: true, provisional: phase === 'end' }];
}

function stop(payload: Json): Event[] {
  return own(payload, 'end', { status: 'ok', content: { response: payload.last_assistant_message } });
}

function compaction(payload: Json, phase: 'start' | 'end'): Event[] {
  const place = placeOf(payload);
  const status = phase === 'end' ? 'ok' : undefined;
  const details = { 'compaction.trigger': word(payload.trigger) };
  const event: Event = { ...COMPACTION, ...place, phase, match: [COMPACTION.name, place.agent], status, details };
  // A typed /compact is a turn with a model call, but with no prompt and no stop.
  return payload.trigger === 'manual' ? [...own(payload, phase, { status }), event] : [event];
}

function folder(env: Environment, home: string): string {
  return text(env.CODEX_HOME) ?? `${home}/.codex`;
}

const codex: Adapter = {
  name: 'codex',
  title: 'Codex',
  prefix: 'codex',
  answer: '',
  eventField: 'hook_event_name',
  hooks: {
    SessionStart: (payload) => [{ type: 'session', phase: 'start', model: text(payload.model) }],
    SessionEnd: () => [{ type: 'session', phase: 'end' }],
    // A message typed in the course of a turn joins it.
    UserPromptSubmit: (payload) => own(payload, 'start', { append: true, content: { prompt: payload.prompt } }),
    PreToolUse: (payload) => [{ ...call(payload), phase: 'start' }],
    PermissionRequest: (payload) => [{ type: 'tool', phase: 'note', match: call(payload).match, approvalAsked: true }],
    PostToolUse: postToolUse,
    SubagentStart: (payload) => own(payload, 'start'),
    SubagentStop: stop,
    Stop: stop,
    Interrupt: (payload) => own(payload, 'end', { status: 'aborted' }),
    PreCompact: (payload) => compaction(payload, 'start'),
    PostCompact: (payload) => compaction(payload, 'end'),
  },
  envelope(payload, _env, hook) {
    // On SubagentStop, transcript_path is the parent's.
    const path = text(hook === 'SubagentStop' ? payload.agent_transcript_path : payload.transcript_path);
    return {
      session: text(payload.session_id),
      folders: texts(payload.cwd),
      transcripts: path ? [{ path, agent: placeOf(payload).agent }] : undefined,
    };
  },
  transcript: { folder, reader: () => import('./transcript.ts') },
  setup: (env, home) => ({
    folder: folder(env, home),
    userFile: `${folder(env, home)}/hooks.json`,
    projectFile: '.codex/hooks.json',
    managedFile: {
      Linux: '/etc/codex/hooks.json',
      macOS: '/etc/codex/hooks.json',
      Windows: 'C:\\ProgramData\\OpenAI\\Codex\\hooks.json',
    },
    hooks: {
      UserPromptSubmit: {},
      // Every call fires this one, and most failures fire no other.
      PreToolUse: {},
      // The transcript has the ends of Bash, apply_patch (also matched as Edit and Write) and MCP calls, and of no
      // other call in a script. A matcher cannot say "not", so this one goes by the first letters.
      PostToolUse: { matcher: '^([^BEWam]|a[^p]|m[^c])' },
      PermissionRequest: {},
      SubagentStart: {},
      SubagentStop: {},
      PreCompact: {},
      PostCompact: {},
      Stop: {},
      // These two get 1 s unless they ask, and Codex warns if they ask for more than 3.
      Interrupt: { timeout: 3 },
      SessionEnd: { timeout: 3 },
    },
    hooksFor: ({ transcripts }) => ({ ...(!transcripts && { PostToolUse: {} }) }),
    entry: (command, { matcher, timeout = 30 }) => ({
      ...(matcher ? { matcher } : {}),
      hooks: [{ type: 'command', command, timeout }],
    }),
    projectRoot: '$(git rev-parse --show-toplevel)',
    handoff: true,
    notice: 'Codex silently skips hooks until you trust them: start codex and accept its question, or use /hooks.',
    diagnose: async (installed) =>
      (await import('./switches.ts')).whyOff(installed, `${folder(env, home)}/config.toml`),
  }),
};

export default codex;
