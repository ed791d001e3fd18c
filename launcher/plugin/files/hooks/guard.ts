import type { EngineInterface, On, Timer } from 'claude-code'
import { type Answer, ask } from './bridge.ts'

type Gear = 'low' | 'medium' | 'high' | 'xhigh' | 'max'

/** The guard's share of an answer. */
type GuardData = {
  reply?: { text: string; exitCode: number }
  gear?: Gear | ''
  gearText?: string
  gateReads?: boolean
  coldIn?: number
}

const guarded: GuardData & { turn?: string; timer?: Timer } = {}

/** Hooks the events that no other part needs. */
export function registerGuard(on: On): void {
  // These are skills, so that a prompt keeps its images and they exist without the mod.
  on('command.run', { command: /^claudecut:(gear|profile|wrap)$/ }, async ($, e, next) => {
    const data: GuardData = (await ask($, e.command, e)).data ?? {}
    guarded.gearText = data.gearText
    return data.reply ? { ...data.reply, isTextDisplayOnly: true } : next(e)
  })

  on('skill.prompt', { skill: 'claudecut:gear' }, async ($, e, next) =>
    next({ ...e, text: guarded.gearText ?? e.text }),
  )

  on('turn.step', async function* ($, e, next) {
    // A gear belongs to the first turn after it, so it goes back even if the binary is gone.
    if (e.agentId === undefined) guarded.turn ??= e.turnId
    const effort = e.effort !== undefined && e.turnId === guarded.turn && guarded.gear
    return yield* next(effort ? { ...e, effort } : e)
  })

  on('classic.PreToolUse', { tool: /^(Read|Bash|mcp__sh__sh)$/ }, async ($, e, next) => {
    if (!guarded.gateReads) return next(e)
    const { reason } = await ask($, 'PreToolUse', { tool_name: e.tool, tool_input: e })
    return reason ? { deny: reason } : next(e)
  })

  // A prune never gets this far, so only a summary can be refused.
  on('classic.PreCompact', async ($, e, next) => {
    const { reason } = await ask($, 'PreCompact', e)
    return reason ? { block: reason } : next(e)
  })
}

/** Applies this part's share of the answer to an event that all parts hear. */
export async function applyGuard($: EngineInterface, answer: Answer): Promise<void> {
  const data: GuardData = answer.data ?? {}
  if (data.gear !== undefined) Object.assign(guarded, { gear: data.gear, turn: undefined })
  guarded.gateReads = data.gateReads ?? guarded.gateReads
  guarded.timer?.cancel()
  if (data.coldIn) guarded.timer = $.clock.after(Math.max(0, data.coldIn), () => ask($, 'cache.expired', {}))
}
