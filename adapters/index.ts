import type { Adapter } from './contract.ts';

const APPS: Record<string, () => Promise<{ default: Adapter }>> = {
  cursor: () => import('./cursor/index.ts'),
  'claude-code': () => import('./claude-code/index.ts'),
  codex: () => import('./codex/index.ts'),
  opencode: () => import('./opencode/index.ts'),
  gemini: () => import('./gemini/index.ts'),
  copilot: () => import('./copilot/index.ts'),
  qwen: () => import('./qwen/index.ts'),
  kiro: () => import('./kiro.ts'),
  windsurf: () => import('./windsurf.ts'),
  custom: () => import('./custom.ts'),
};

export const appNames = Object.keys(APPS);

export function isApp(name: string): boolean {
  return appNames.includes(name.toLowerCase());
}

export async function loadApp(name: string): Promise<Adapter | undefined> {
  return isApp(name) ? (await APPS[name.toLowerCase()]?.())?.default : undefined;
}

export async function loadApps(): Promise<Adapter[]> {
  return Promise.all(Object.values(APPS).map(async (load) => (await load()).default));
}
