// One line for each destination.
export { default as futureagi } from './futureagi/index.ts';
export { default as introspection } from './introspection.ts';
export { default as langfuse } from './langfuse/index.ts';
export { default as local } from './local.ts';
export { default as otlp } from './otlp.ts';
export { default as snowflake } from './snowflake/index.ts';
export { default as trulens } from './trulens/index.ts';
