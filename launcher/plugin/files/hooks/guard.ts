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

const guarded: GuardData & { turn?: string; timer?: Timer; replies: string[] } = { replies: [] }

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

  // On every step: older models take the effort with each request, and a prune drops the message that carried it.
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

  on('classic.Stop', async (_$, e, next) => {
    if (e.last_assistant_message) guarded.replies.push(e.last_assistant_message)
    return next(e)
  })

  // A prune never gets this far, so only a summary can be refused.
  on('classic.PreCompact', async ($, e, next) => {
    const { reason } = await ask($, 'PreCompact', e)
    return reason ? { block: reason } : next(e)
  })
}

/** Takes the turn's replies. Its answer is only the last, and a Stop hook may have had the model go on. */
export function takeReplies(): string[] {
  return guarded.replies.splice(0)
}

/** Applies this part's share of the answer to an event that all parts hear. */
export async function applyGuard($: EngineInterface, answer: Answer): Promise<void> {
  const data: GuardData = answer.data ?? {}
  if (data.gear !== undefined) Object.assign(guarded, { gear: data.gear, turn: undefined })
  guarded.gateReads = data.gateReads ?? guarded.gateReads
  guarded.timer?.cancel()
  if (data.coldIn) guarded.timer = $.clock.after(Math.max(0, data.coldIn), () => ask($, 'cache.expired', {}))
}
