import { loadSettings } from '../../settings/settings.ts';
import { makeFolder, replaceFile } from '../../system/files.ts';
import { errorCode, errorMessage, fs, path } from '../../system/node.ts';
import type { Command } from '../ui/command.ts';
import { say, warn } from '../ui/terminal.ts';
import { select, SELECTION_FLAGS } from '../view/selection.ts';
import { pageOf } from './html.ts';

export const report: Command = {
  usage: '[SESSION]',
  summary: 'Write the stored sessions as one self-contained HTML page, and print its path',
  flags: {
    out: { value: 'FILE', help: 'Where to write it (default: report.html in the data folder)' },
    ...SELECTION_FLAGS,
  },
  run(named, flags) {
    // Every session is read and let go, and left to itself V8 would keep that garbage until the heap had doubled.
    process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=10');
    const settings = loadSettings();
    const selection = select(named, flags, settings);
    selection.problems.forEach(warn);
    if (selection.sessions.length === 0) throw new Error(selection.whyEmpty);
    // Not the working folder, where a page with captured content could get committed.
    const file = path.resolve(String(flags.out ?? path.join(settings.dataFolder, 'report.html')));
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error(`--out must name a regular file, and ${file} is not one`);
    if (existing && flags.file && fs.realpathSync(file) === fs.realpathSync(String(flags.file))) {
      throw new Error('--out must not be the file that is being read');
    }
    const page = pageOf(selection, named.length > 0);
    try {
      makeFolder(path.dirname(file));
      replaceFile(existing ? fs.realpathSync(file) : file, page);
    } catch (error) {
      const reason = errorCode(error) ?? errorMessage(error);
      throw new Error(`cannot write ${file}: ${reason}. Choose another place with --out.`, { cause: error });
    }
    say(file);
    return 0;
  },
};
