/** Each folder of lib/ imports only those after it, and adapters/ imports none. docs/development.md has the map. */
export const LAYERS = [
  'commands',
  'hook',
  'sender',
  'state',
  'destinations',
  'store',
  'delivery',
  'prices',
  'trace',
  'settings',
  'privacy',
  'system',
];
