import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { LAYERS } from './layers.mjs';

const BUILT_INS = {
  regex: '^[^.]',
  allowTypeImports: true,
  message: 'The bundle must run as ESM and as CommonJS: use process.getBuiltinModule.',
};

function mayNotImport(files, regex) {
  const upward = { regex, message: 'Imports go one way: see the map in docs/development.md.' };
  return { files, rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [BUILT_INS, upward] }] } };
}

export default [
  { ignores: ['dist', '.cache', '**/node_modules'] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { languageOptions: { globals: globals.node } },
  {
    files: ['emit.ts', 'adapters/**/*.ts', 'lib/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // Stored state is plain JSON, so its maps are objects.
      '@typescript-eslint/no-dynamic-delete': 'off',
      'no-restricted-syntax': ['error', { selector: 'ImportExpression', message: 'Nothing is loaded at run time.' }],
    },
  },
  mayNotImport(['emit.ts'], '^\\./test/'),
  mayNotImport(['adapters/**/*.ts'], '\\.\\./lib/'),
  ...LAYERS.map((layer, index) =>
    mayNotImport([`lib/${layer}/**/*.ts`], `\\.\\./(${['test', ...LAYERS.slice(0, index)].join('|')})/`),
  ),
];
