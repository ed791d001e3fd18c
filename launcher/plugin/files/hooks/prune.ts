// A mod replaces history by answering a compaction, and starts one by lowering
// the threshold for it. The binary says when, and what the history becomes.
import type { EngineInterface, On, SessionCompactInput, SessionCompactResult, SessionMessage } from 'claude-code'
import { type Answer, ask, known } from './bridge.ts'
import { expectCopies, forgetCopies, registerRedraw } from './redraw.ts'

/** Mirrors prune.Rewrite. */
type Rewrite = {
  whole: number[]
  inputs: Record<string, Record<string, unknown>>
  results: Record<string, string>
}

const pruning: {
  /** Set while the threshold is lowered, with the user's own values. */
  lowered?: { percent: string | undefined; window: string | undefined }
  restoredAt: number
  asked: boolean
  /** Set from a prune until the SessionStart that follows it. */
  fresh: boolean
} = { restoredAt: 0, asked: false, fresh: false }

const notPruned = { skip: 'claudecut could not prune, so the history stays whole' }

async function lowerThreshold($: EngineInterface): Promise<void> {
  const size = (await $.session.usage()).context.window
  const percent = await $.env.get('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE')
  const window = await $.env.get('CLAUDE_CODE_AUTO_COMPACT_WINDOW')
  if (pruning.lowered) return
  pruning.lowered = { percent, window }
  // Older models have no threshold until a window is set.
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', window ?? String(size))
  await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', '0.01')
}

/** Gives the user's threshold back, if it is lowered. */
export async function restoreThreshold($: EngineInterface): Promise<void> {
  const lowered = pruning.lowered
  if (!lowered) return
  pruning.lowered = undefined
  pruning.restoredAt = Date.now()
  await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', lowered.percent)
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', lowered.window)
}

/** Leaves out the bytes of images and documents, which the binary does not read. */
function withoutMedia(block: { type: string; content?: unknown }): object {
  if (block.type === 'image' || block.type === 'document') return { type: block.type }
  return Array.isArray(block.content) ? { ...block, content: block.content.map(withoutMedia) } : block
}

async function describeHistory($: EngineInterface): Promise<object> {
  const [messages, usage, { version }] = await Promise.all([
    $.session.messages({ as: 'api' }),
    $.session.usage({ breakdown: 'summary' }),
    $.session.version(),
  ])
  const breakdown = usage.context.breakdown
  const fixed = breakdown?.categories.filter((c) => c.kind === 'used' && /prompt|tools/i.test(c.name)) ?? []
  return {
    compaction: {
      version,
      automatic: breakdown?.isAutoCompactEnabled,
      limit: breakdown?.autoCompactThreshold,
      fixed: fixed.reduce((sum, c) => sum + c.tokens, 0),
    },
    history: messages.map((m) => ({ role: m.role, content: m.content.map(withoutMedia) })),
  }
}

function rewritten(messages: readonly SessionMessage[], rewrite: Rewrite): SessionMessage[] {
  const whole = new Set(rewrite.whole)
  return messages.flatMap((m, i) => {
    if (whole.has(i)) return m
    const toolUses = m.toolUses.map(({ tool_use_id, tool, input }) => ({
      tool_use_id,
      tool,
      input: rewrite.inputs[tool_use_id] ?? input,
    }))
    const toolResults = m.toolResults?.map(({ tool_use_id, isError, text }) => ({
      tool_use_id,
      isError,
      text: rewrite.results[tool_use_id] ?? text,
    }))
    // A row of thinking has nothing left.
    return m.text.trim() || toolUses.length || toolResults?.length
      ? { role: m.role, text: m.text, toolUses, toolResults }
      : []
  })
}

/** Answers a compaction of the main conversation, or leaves it to Claude Code. */
async function pruned(
  $: EngineInterface,
  e: SessionCompactInput,
  cause: string,
): Promise<SessionCompactResult | undefined> {
  const rows = e.messages.map((m) => ({
    role: m.role,
    text: m.role === 'assistant' ? m.text : '',
    calls: m.toolUses.map((use) => use.tool_use_id),
    results: m.toolResults?.map((result) => result.tool_use_id),
  }))
  const { data } = await ask($, 'session.compact', { trigger: e.trigger, cause, rows, ...(await describeHistory($)) })
  if (typeof data?.skip === 'string') return { skip: data.skip }
  if (!data?.rewrite) return undefined
  const messages = rewritten(e.messages, data.rewrite as Rewrite)
  expectCopies(e.messages, messages.length)
  pruning.fresh = true
  return { messages }
}

/** Hooks the events that no other part needs. */
export function registerPrune(on: On): void {
  registerRedraw(on)

  on('session.compact', async ($, e, next) => {
    // A subagent sees the lowered threshold too, and may act on it a moment later.
    if (e.agentId) return pruning.lowered || Date.now() - pruning.restoredAt < 2000 ? notPruned : next(e)
    pruning.fresh = false
    let cause = pruning.lowered ? 'due' : ''
    if (e.trigger !== 'precompute') await restoreThreshold($)
    if (e.trigger === 'manual' || e.trigger === 'plugin') {
      if (!pruning.asked) return next(e)
      cause = 'asked'
    }
    return (await pruned($, e, cause).catch(() => undefined)) ?? (cause ? notPruned : next(e))
  }).catch((_$, e, next) => (next.called ? next(e) : notPruned))

  // The user's hooks run between the prompt and its prune, and may stop both.
  on('classic.UserPromptSubmit', async ($, e, next) => {
    if (!pruning.lowered) return next(e)
    await restoreThreshold($)
    const result = await next(e)
    if (!result.block && !result.preventContinuation) await lowerThreshold($)
    return result
  })

  // If no compaction came, a command still must not inherit the threshold.
  on('tool.check', { tool: 'Bash' }, async ($, e, next) => {
    if (!e.agentId) await restoreThreshold($)
    return next(e)
  })

  // A command may not compact, but a timer that it starts may.
  on('command.run', { command: 'prune' }, async ($) => {
    const reply = known.interactive ? undefined : (await ask($, 'prune.ask', {})).data?.reply
    $.clock.after(50, async () => {
      pruning.asked = true
      await $.command.run({ command: 'compact' }).catch(() => undefined)
      pruning.asked = false
    })
    return typeof reply === 'string' ? { text: reply, isTextDisplayOnly: true } : {}
  })

  on('tool.check', { tool: 'Read', input: { file_path: /claudecut\/out\// } }, async ($, e, next) => {
    const verdict = await next(e)
    if (verdict.decision !== 'ask') return verdict
    const { data } = await ask($, 'prune.read', { input: e.input, verdict })
    return data?.allow ? { decision: 'allow' } : verdict
  })
}

/** Runs once, when the session starts. */
export async function startPrune($: EngineInterface): Promise<void> {
  await $.command.register({ name: 'prune', description: 'Replace old tool output with notes and saved copies, now' })
}

/** Whether a SessionStart follows a prune, which has kept all that its hooks once said. */
export function followsPrune(source: string): boolean {
  const follows = pruning.fresh && source === 'compact'
  pruning.fresh = false
  if (!follows) forgetCopies()
  return follows
}

/** Applies this part's share of the answer to an event that all parts hear. */
export async function applyPrune($: EngineInterface, answer: Answer): Promise<void> {
  if (!answer.data?.look || answer.reason) return
  const { data } = await ask($, 'prune.look', await describeHistory($))
  if (data?.start) await lowerThreshold($)
}
