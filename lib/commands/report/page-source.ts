/** In the bundle, .ci/bundle.mjs makes this return page/main.ts with all that it imports, and page/style.css. */
export function pageSource(): { script: string; style: string } {
  throw new Error('only the bundle has the page. Run npm run bundle, then node dist/emit.js report.');
}
