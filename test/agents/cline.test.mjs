import { succeed } from '../support/installed.mjs';
import { projectIn } from './harness.mjs';
import { testShortSuite } from './short-suite.mjs';

testShortSuite('cline', {
  failing: { install: ['--project'] },
  subagent: {
    prepare: ({ machine, home }) => succeed(machine, ['install', 'cline', '--project'], { cwd: projectIn(home) }),
  },
});
