// The words that scenarios are written in. README.md lists the fields of turns, steps and tools.
export const turn = (prompt, steps, extra) => ({ prompt, steps, ...extra });
export const use = (...tools) => ({ tools });
export const say = (text) => ({ text });
/** A command that waits for a step's `creates`. The marks are in .git, where no agent lists them. */
export const untilMark = (name) => `until [ -e .git/${name} ]; do sleep 0.1; done`;
export const httpError = (status) => ({ status });
