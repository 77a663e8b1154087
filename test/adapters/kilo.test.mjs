import { testRecorded } from '../support/replays.mjs';

testRecorded('kilo', '.config/kilo/plugins/hook-to-otlp.js');
