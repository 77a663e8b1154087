// The report: one file that holds its data, style and script, and may load nothing else.
import type { Selection } from '../view/selection.ts';
import { packedData } from './page-data.ts';
import { pageSource } from './page-source.ts';

/** In parts, since it can be too large to copy. */
export function pageOf(selection: Selection, opensSession: boolean): Buffer[] {
  const { createHash } = process.getBuiltinModule('node:crypto');
  const allow = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const { script, style } = pageSource();
  const start = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Coding agent report</title>
<style>${style}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
`;
  // All data is base64, so nothing that was captured can end its element.
  const blocks = Array.from(packedData(selection, opensSession), ([id, packed]) =>
    Buffer.from(`<script type="text/plain" id="${id}">${packed}</script>\n`),
  );
  return [Buffer.from(start), ...blocks, Buffer.from(`<script type="module">${script}</script>\n</html>\n`)];
}
