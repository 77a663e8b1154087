// The report: one file that holds its data, style and script, and may load nothing else.
import type { Selection } from '../view/selection.ts';
import { packedData } from './page-data.ts';
import { pageSource } from './page-source.ts';

export function pageOf(selection: Selection, opensSession: boolean): string {
  const { createHash } = process.getBuiltinModule('node:crypto');
  const allow = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const { script, style } = pageSource();
  const { report, blocks } = packedData(selection, opensSession);
  // All data is base64, so nothing that was captured can end its element.
  const block = (id: string, packed: string): string => `<script type="text/plain" id="${id}">${packed}</script>`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Coding agent report</title>
<style>${style}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
${block('report', report)}
${blocks.map((packed, index) => block(`steps-${index}`, packed)).join('\n')}
<script type="module">${script}</script>
</html>
`;
}
