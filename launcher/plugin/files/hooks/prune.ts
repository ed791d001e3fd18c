import type { EngineInterface, On } from 'claude-code'
import type { Answer } from './bridge.ts'

/** Hooks the events that no other part needs. */
export function registerPrune(on: On): void {}

/** Runs once, when the session starts. */
export async function startPrune($: EngineInterface): Promise<void> {}

/** Applies this part's share of the answer to an event that all parts hear. */
export async function applyPrune($: EngineInterface, _answer: Answer): Promise<void> {}
