import { testShortSuite } from './short-suite.mjs';

testShortSuite('kilo', { failing: { install: ['--project'] } });
