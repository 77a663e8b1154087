import { appNames } from '../../adapters/index.ts';
import { version } from '../../package.json';
import { runHook } from '../hook/run.ts';
import { errorCode, errorMessage } from '../system/node.ts';
import { exportCommand } from './export/index.ts';
import { flush } from './flush.ts';
import { importCommand } from './import/index.ts';
import { install } from './install/index.ts';
import { uninstall } from './install/uninstall.ts';
import { replay } from './replay/index.ts';
import { report } from './report/index.ts';
import { show } from './show/index.ts';
import { status } from './status/index.ts';
import { parseCommandLine, type Command } from './ui/command.ts';
import { print, warn } from './ui/terminal.ts';

const COMMANDS: Record<string, Command> = {
  install,
  uninstall,
  status,
  show,
  report,
  import: importCommand,
  export: exportCommand,
  replay,
  flush,
};

type Row = [string, string];

function columns(rows: Row[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

function printHelp(): void {
  print(
    'hook-to-otlp turns coding-agent sessions into OpenTelemetry traces.\n',
    'As a hook, with the payload on stdin:',
    '  hook-to-otlp APP [EVENT]',
    `  APP is one of: ${appNames.join(', ')}\n`,
    'Commands:',
    ...columns(Object.entries(COMMANDS).map(([name, command]) => [`${name} ${command.usage}`, command.summary])),
    '\nEach command takes --help. --version prints the version.',
  );
}

function printCommandHelp(name: string, { usage, summary, flags }: Command): void {
  const rows = Object.entries(flags).map(([flag, { value = '', help }]): Row => [`--${flag} ${value}`, help]);
  print(`hook-to-otlp ${name} ${usage}\n`, `${summary}.\n`, ...columns(rows));
}

async function dispatch(word: string, args: string[]): Promise<number> {
  const command = Object.hasOwn(COMMANDS, word) && COMMANDS[word];
  if (command) {
    const { words, flags } = parseCommandLine(command, args);
    if (!flags.help) return command.run(words, flags);
    printCommandHelp(word, command);
  } else if (word === '--version' || word === '-v') print(version);
  else if (['', 'help', '--help', '-h'].includes(word)) printHelp();
  else {
    // With a JSON object on stdin this is a hook for an unknown app, which logs that and exits 0.
    if (!word.startsWith('-')) await runHook(word, args);
    throw new Error(`"${word}" is not a command or an app. See --help.`);
  }
  return 0;
}

/** Never exits 2, which would block an agent that ran a mistyped hook. */
export async function runCommand(word: string, args: string[]): Promise<void> {
  // The reader may stop early, as `head` does.
  process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));
  try {
    process.exitCode = await dispatch(word, args);
  } catch (error) {
    warn(`hook-to-otlp: ${errorMessage(error)}`);
    process.exitCode = 1;
  }
}
