import { succeed } from '../support/installed.mjs';
import { testShortSuite } from './short-suite.mjs';

// Grok Build runs these agents' hooks as well as its own.
const withOthers = { prepare: ({ machine }) => succeed(machine, ['install', 'claude-code', 'cursor']) };

testShortSuite('grok', {
  basic: withOthers,
  subagent: withOthers,
  failing: { install: ['--project'], args: ['--trust'] },
});
