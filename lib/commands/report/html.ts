// The report: one file that holds its data, style and script, and may load nothing else.
import { makeFormat } from '../view/format.ts';
import type { Selection } from '../view/selection.ts';
import { dataOf } from './page-data.ts';
import { makeDom } from './page/dom.ts';
import { drawOverview } from './page/overview.ts';
import { drawSessions } from './page/sessions.ts';
import { STYLE } from './page/style.ts';

export function pageOf(selection: Selection): string {
  const { createHash } = process.getBuiltinModule('node:crypto');
  const allow = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const script = `const data = JSON.parse(document.getElementById('data').textContent);
const dom = (${makeDom})((${makeFormat})());
document.querySelector('main').append(...(${drawOverview})(data, dom), (${drawSessions})(data, dom));`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allow(script)}; style-src ${allow(STYLE)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Coding agent report</title>
<style>${STYLE}</style>
<main><noscript>This report needs JavaScript.</noscript></main>
<script id="data" type="application/json">${JSON.stringify(dataOf(selection)).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
}
