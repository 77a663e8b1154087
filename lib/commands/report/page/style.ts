// One rule a line, which takes a third less of the bundle than a formatter's layout.
export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f9; --card: #fff; --line: #e4e7ee; --text: #171b26; --dim: #626b7f; --bad: #cf2e4a; --other: #a9b2c6; --idle: #dfe3ec }
@media (prefers-color-scheme: dark) {
  :root { --page: #0c0e14; --card: #151822; --line: #262b3a; --text: #e9ecf4; --dim: #949db3; --bad: #ff7a8e; --other: #6f7a96; --idle: #343b50 }
}
* { box-sizing: border-box; margin: 0; min-width: 0 }
[hidden] { display: none !important }
body { background: var(--page); color: var(--text); font: 13px/1.5 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums }
main { max-width: 1280px; margin: auto; padding: 28px; display: grid; gap: 14px }
header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 4px 16px }
h1 { font-size: 24px; letter-spacing: -.02em }
h2 { font-size: 14px; font-weight: 600 }
p, .dim, dt, .axis, .ticks, .ruler, .head, .line:first-child { color: var(--dim) }
.bad { color: var(--bad) }
.note { font-size: 12px }
section { background: var(--card); border: 1px solid var(--line); border-radius: 12px; padding: 16px 20px; display: flex; flex-direction: column; gap: 12px }
button, input { font: inherit; color: inherit; background: none; border: 0; padding: 0 }
button, summary { cursor: pointer }
input { border: 1px solid var(--line); border-radius: 8px; padding: 7px 12px; width: 460px; background: var(--page) }
:focus-visible { outline: 2px solid #7c6cf6; outline-offset: -2px; border-radius: 6px }
code, dl { font: 12px/1.6 ui-monospace, monospace }
code { color: var(--dim); margin-right: 10px }
.llm { background: #7c6cf6 } .tool { background: #19b5a5 } .other { background: var(--other) } .idle { background: var(--idle) }
.approval, .subagent { background: #f2b036 } .turn { background: #4c9af5 } .failed { background: #f0526e }
.app0 { background: #f0854c } .app1 { background: #4c9af5 } .app2 { background: #d66fd0 } .app3 { background: #8fbf45 } .app4 { background: #e0c341 } .app5 { background: #52c4e0 }
.tiles, .pair { display: grid; gap: 14px; grid-template-columns: repeat(auto-fit, minmax(min(var(--least, 460px), 100%), 1fr)) }
.tiles { --least: 160px }
.tiles section { gap: 0 }
.tiles h2 { font-size: 13px; font-weight: 500; color: var(--dim) }
.tiles b { font-size: 28px; letter-spacing: -.02em }
.key { white-space: nowrap }
.key + .key { margin-left: 12px }
.key i { display: inline-block; width: 9px; height: 9px; border-radius: 3px; margin-right: 6px }
.stack { display: flex; gap: 2px; height: 26px; border-radius: 6px; overflow: hidden }
.legend { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 8px 12px; font-size: 12px }
.legend b { display: block; font-size: 18px }
.split { display: grid; grid-template-columns: auto 1fr auto; gap: 4px 12px; align-items: center; border-top: 1px solid var(--line); padding-top: 12px }
.split .stack, .meter { display: flex; height: 8px; border-radius: 4px }
.meter { gap: 1px }
.meter i { border-radius: 3px }
.chart { flex: 1; display: grid; grid-template: minmax(150px, 1fr) auto / auto 1fr; gap: 6px 10px; font-size: 11px }
.axis, .ticks, .ruler { display: flex; justify-content: space-between }
.axis { flex-direction: column; text-align: right; margin: -8px 0 }
.ticks { grid-column: 2 }
.plot { display: flex; gap: 2px; border-bottom: 1px solid var(--line); background: linear-gradient(var(--line) 1px, transparent 0) 0 0 / 100% 50% }
.dense { --least: 100% }
.dense .plot { gap: 0 }
.dense .plot i { width: 75% }
.dense .legend { justify-content: start; column-gap: 56px }
.plot div { flex: 1; display: flex; flex-direction: column-reverse }
.plot div:hover, .span:hover, summary:hover { background: #8882 }
.table { overflow-x: auto }
.line, .session, .span { display: grid; align-items: center; gap: 10px; text-align: right }
.line > *, .session > *, .span > *, .name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.line > :first-child, .session > :nth-child(-n + 3), .name, .span > :last-child { text-align: left }
.line { grid-template-columns: minmax(90px, 160px) 1fr repeat(var(--figures), 62px); padding: 5px 0 }
.line + .line, details { border-top: 1px solid var(--line) }
.more { color: var(--dim); padding: 6px 0; text-decoration: underline }
.scroll { overflow-x: auto }
.scroll > div { min-width: 1000px }
.session { grid-template-columns: 1fr 90px 124px 66px repeat(3, 44px) repeat(4, 62px); padding: 8px }
[open] > summary > :first-child { font-weight: 600 }
.waterfall { background: var(--page); border-radius: 8px; padding: 10px; margin-bottom: 10px }
.span { grid-template-columns: 330px 64px 1fr 210px; font-size: 12px; line-height: 22px; border-radius: 4px }
.label { display: flex }
.fold { flex: 0 0 22px; color: var(--dim) }
button.fold::before { content: '▸' }
.fold[aria-expanded=true]::before { content: '▾' }
.track { position: relative; height: 10px; margin-right: 2px; overflow: visible }
.track i { position: absolute; height: 100%; min-width: 2px; border-radius: 2px }
.ruler { font-size: 10px; line-height: 16px; border-bottom: 1px solid var(--line) }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 0 20px; margin: 4px 22px 8px; padding: 10px 14px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; overflow-wrap: anywhere }
dd { white-space: pre-wrap; max-height: 320px; overflow: auto }
`;
