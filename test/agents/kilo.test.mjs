import { testShortSuite } from './short-suite.mjs';

testShortSuite('kilo', { subagent: { install: ['--project'] } });
