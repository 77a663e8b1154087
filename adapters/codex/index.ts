import { COMPACTION, outputContent } from '../common.ts';
import type { Adapter, Event, Json, Place } from '../contract.ts';
import { object, prose, text, texts, unwrap, word } from '../values.ts';
import { callStart, mayHoldFile } from './calls.ts';
import history from './history.ts';
import { folder, setup } from './setup.ts';
import reader from './transcript.ts';

// A subagent has turn ids of its own.
function turnOrAgent(payload: Json): Place {
  const agent = text(payload.agent_id);
  return { turn: agent ? undefined : text(payload.turn_id), agent };
}

function hookedCall(payload: Json): Event {
  const name = text(payload.tool_name) ?? 'Unknown tool';
  const start = callStart(name, text(payload.tool_use_id), payload.tool_input, turnOrAgent(payload));
  // Hooks leave out a command's `workdir`.
  return name === 'Bash' ? { ...start, folderUnknown: true } : start;
}

function postToolUse(payload: Json): Event[] {
  const start = hookedCall(payload);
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

/** An event of the turn, or of the subagent if the hook fired in one. */
function ownEvents(payload: Json, phase: Event['phase'], facts?: Partial<Event>): Event[] {
  const { turn, agent } = turnOrAgent(payload);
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
  return ownEvents(payload, 'end', { status: 'ok', content: { response: payload.last_assistant_message } });
}

function compaction(payload: Json, phase: 'start' | 'end'): Event[] {
  const place = turnOrAgent(payload);
  const status = phase === 'end' ? 'ok' : undefined;
  const details = { 'compaction.trigger': word(payload.trigger) };
  const event: Event = { ...COMPACTION, ...place, phase, match: [COMPACTION.name, place.agent], status, details };
  // A typed /compact is a turn with a model call, but with no prompt and no stop.
  return payload.trigger === 'manual' ? [...ownEvents(payload, phase, { status }), event] : [event];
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
    UserPromptSubmit: (payload) => ownEvents(payload, 'start', { append: true, content: { prompt: payload.prompt } }),
    PreToolUse: (payload) => [hookedCall(payload)],
    PermissionRequest: (payload) => [
      { type: 'tool', phase: 'note', match: hookedCall(payload).match, approvalAsked: true },
    ],
    PostToolUse: postToolUse,
    SubagentStart: (payload) => ownEvents(payload, 'start'),
    SubagentStop: stop,
    Stop: stop,
    Interrupt: (payload) => ownEvents(payload, 'end', { status: 'aborted' }),
    PreCompact: (payload) => compaction(payload, 'start'),
    PostCompact: (payload) => compaction(payload, 'end'),
  },
  envelope(payload, _env, hook) {
    // On SubagentStop, transcript_path is the parent's.
    const named = hook === 'SubagentStop' ? payload.agent_transcript_path : payload.transcript_path;
    return {
      session: text(payload.session_id),
      folders: texts(payload.cwd),
      transcripts: texts(named).map((path) => ({ path })),
    };
  },
  transcript: { folder, reader, history },
  setup,
};

export default codex;
