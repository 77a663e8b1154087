// One line for each app.
export { default as claudeCode } from './claude-code/index.ts';
export { default as cline } from './cline/index.ts';
export { default as codex } from './codex/index.ts';
export { default as copilot } from './copilot/index.ts';
export { default as cursor } from './cursor/index.ts';
export { default as custom } from './custom.ts';
export { default as gemini } from './gemini/index.ts';
export { default as grok } from './grok/index.ts';
export { default as kiro } from './kiro/index.ts';
export { default as opencode, kilo } from './opencode/index.ts';
export { default as pi } from './pi/index.ts';
export { default as qwen } from './qwen/index.ts';
export { default as windsurf } from './windsurf/index.ts';
