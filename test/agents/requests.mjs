// Takes out of the model requests what differs between any two runs, so that the rest can be compared for equality.
import path from 'node:path';

// Each pattern is narrow, so that text which a hook slips into a request still shows.
const VARYING = [
  /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g,
  /\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?/g,
  /\b[A-Z][a-z]+day, [A-Z][a-z]+ \d\d?, \d{4}/g,
  /(?<=Today's date: )\w{3} \w{3} \d\d \d{4}|(?<=\. Date: )[\d/]+/g,
  /(?<=127\.0\.0\.1:)\d+/g,
  // The scripted model's ids, and its token counts, which follow the order of concurrent calls.
  /(?<=_mock)[0-9a-f]{11}/g,
  /(?<=(duration_ms|_tokens)(>|: ))\d+/g,
  // Claude Code
  /(?<="device_id":")\w+/g,
  /\ba[0-9a-f]{16}\b/g,
  // Codex
  /(?<="wall_time_seconds":|Wall time:? |aborted by user after )[\d.e-]+/g,
  /(?<="chunk_id":"|Chunk ID: |"nickname":")[\w ]+/g,
  /(?<="session_id":|<command_sessions>running )\d+/g,
  // OpenCode
  /(?<=\bses_)\w+/g,
  // Gemini CLI, Qwen Code and Copilot CLI
  /(?<=PGID: |shellId: )\d+/g,
  /(?<=, elapsed: )\d+(?=s, total_turns)/g,
  // On a busy machine Qwen Code loses the output of a quick command, with or without hooks.
  /(?<=\nDirectory: .*\nOutput: ).*(?=\nError: )/g,
  // Gemini CLI lists its two built-in skills in the order in which their files were read.
  /<skill>\s*<name>(antigravity-support|skill-creator)<\/name>[^]*?<\/skill>/g,
  /antigravity-support|skill-creator/g,
];

// Codex adds the repository's state to this telemetry only if git has answered in time.
const RACY_KEY = 'x-codex-turn-metadata';

function scrub(value, home) {
  if (typeof value === 'string') {
    // The folder's name alone, since agents also spell the path with dashes.
    const homeless = value.replaceAll(path.basename(home), '*');
    return VARYING.reduce((text, pattern) => text.replace(pattern, '*'), homeless);
  }
  if (Array.isArray(value)) return value.map((item) => scrub(item, home));
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value).filter(([key]) => key !== RACY_KEY);
  return Object.fromEntries(entries.map(([key, item]) => [key, scrub(item, home)]));
}

/**
 * Takes the result of `runScenario`. Subagents run concurrently, so each gets a list of its own. Side calls, such as for
 * a title, race each other and the agent's exit, and are left out: a hook's text shows in the scripted requests, and a
 * reply that a hook caused is a model call that the truth lacks.
 */
export function normalRequests({ requests, home }) {
  const lists = {};
  for (const { agent, path, body } of requests) if (agent) (lists[agent] ??= []).push(scrub({ path, body }, home));
  return lists;
}
