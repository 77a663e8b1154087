import { findApp } from './adapters/index.ts';
import { runCommand } from './lib/commands/index.ts';
import { runHook } from './lib/hook/run.ts';
import { runStream } from './lib/hook/stream.ts';
import { runDetachedSender } from './lib/sender/detached.ts';
import { SENDER_WORD } from './lib/state/senders.ts';

const [word = '', ...args] = process.argv.slice(2);
const app = findApp(word);

// As a variable, it also reaches the sender that this hook starts.
if (args.includes('--plugin')) process.env.FI_HOOK_PLUGIN = '1';

function refuseOldNode(): void {
  if (app) process.stdout.write(app.answer);
  else {
    process.stderr.write(`hook-to-otlp needs Node 20.16 or later (22.3 on Node 22), and this is ${process.version}.\n`);
    process.exitCode = 1;
  }
}

if (!process.getBuiltinModule) refuseOldNode();
else if (app && args[0] === '--stream') void runStream(app);
else if (app) void runHook(word, args);
else if (word === SENDER_WORD) void runDetachedSender(args[0] ?? '');
else void runCommand(word, args);
