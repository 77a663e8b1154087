// An agent is one file that exports:
//   tools(project)       builders for a step (use) and its tool calls (shell, read, write, edit, subagent)
//   scenarios(project)   name -> scenario
//   prepare({ home, project, env, apiKey })   optional: the settings that a first start would leave
//   launch({ project, modelUrl, apiKey, scenario, extraArgs }) -> { env, args({ prompt, resume }) }
//   terminal             { quit, ready? }; without `ready` the first prompt goes on the command line
import * as claudeCode from './claude-code.mjs';
import * as cline from './cline.mjs';
import * as codex from './codex.mjs';
import * as copilot from './copilot.mjs';
import * as gemini from './gemini.mjs';
import * as grok from './grok.mjs';
import * as kilo from './kilo.mjs';
import * as opencode from './opencode.mjs';
import * as pi from './pi.mjs';
import * as qwen from './qwen.mjs';

export const apps = { 'claude-code': claudeCode, codex, opencode, gemini, copilot, qwen, pi, cline, kilo, grok };
