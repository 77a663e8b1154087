import { callOf, ended, sessionEnded, timed } from '../calls.ts';
import { ignore } from '../common.ts';
import type { Adapter, Event, Json } from '../contract.ts';
import { object, text, texts } from '../values.ts';
import history from './history.ts';
import { folder, setup } from './setup.ts';
import { resultOf, typedPrompt } from './texts.ts';
import reader from './transcript.ts';

function afterTool(payload: Json): Event[] {
  const call = callOf(payload.tool_name, payload.tool_input);
  const { llmContent, returnDisplay, error } = object(payload.tool_response);
  const result = resultOf(call.name, llmContent, returnDisplay);
  return [{ ...ended(call, error ? { ...result, errorType: 'error' } : result), standIn: true }];
}

const gemini: Adapter = {
  name: 'gemini',
  title: 'Gemini CLI',
  prefix: 'gemini',
  answer: '',
  eventField: 'hook_event_name',
  turnsByTime: true,
  hooks: timed({
    // On a resume it names a transcript that is never written again.
    SessionStart: ignore,
    SessionEnd: sessionEnded,
    BeforeAgent: (payload) => [{ type: 'turn', phase: 'start', content: { prompt: typedPrompt(payload.prompt) } }],
    BeforeTool: (payload) => [{ ...callOf(payload.tool_name, payload.tool_input), phase: 'start', standIn: true }],
    AfterTool: afterTool,
    // It also follows an API error, and its text repeats parts of the answer.
    AfterAgent: (payload) => [
      { type: 'turn', phase: 'end', status: payload.prompt_response === '[no response text]' ? undefined : 'ok' },
    ],
    BeforeModel: ignore,
    AfterModel: ignore,
    BeforeToolSelection: ignore,
    // It fires before nearly every model call, also when it compresses nothing.
    PreCompress: ignore,
    Notification: ignore,
  }),
  envelope: (payload) => ({
    session: text(payload.session_id),
    folders: texts(payload.cwd),
    transcripts: texts(payload.transcript_path).map((path) => ({ path })),
  }),
  transcript: { folder, reader, history },
  setup,
};

export default gemini;
