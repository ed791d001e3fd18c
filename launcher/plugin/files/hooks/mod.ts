// The mod is a bridge: it forwards an event to the binary and applies the answer.
// An event can be hooked only once, so those that several parts need are here.
import type { EngineInterface, On } from 'claude-code'
import { hintOf } from './aim.ts'
import { type Answer, ask, known, withContext } from './bridge.ts'
import { applyGuard, registerGuard, takeReplies } from './guard.ts'
import { launch } from './launch.ts'
import { registerPin } from './pin.ts'
import { applyPrune, followsPrune, registerPrune, restoreThreshold, startPrune } from './prune.ts'
import { awaitSh, forgetSh, registerSh } from './sh.ts'
import { registerTools } from './tools.ts'

// Claude Code ignores a whole settings file for one value of the wrong type.
const guardsLost =
  'claudecut: your rules and hooks would not hold, since a setting has a value of the wrong type. Run claude doctor, and check any --settings file.'

/** Asks the binary while the user's own hooks run, and applies its answer when they are done. */
async function forward($: EngineInterface, name: string, input: object, hooks?: Promise<unknown>): Promise<Answer> {
  const [answer] = await Promise.all([ask($, name, input), hooks])
  await Promise.allSettled([applyPrune($, answer), applyGuard($, answer)])
  return answer
}

export function register(on: On): void {
  if (launch.short) registerTools(on)
  if (launch.passes) registerSh(on)
  registerGuard(on)
  registerPin(on)
  registerPrune(on)

  on('session.start', async ($, e, next) => {
    known.interactive = e.isInteractive
    await Promise.allSettled([startPrune($)])
    return next(e)
  })

  on('classic.SessionStart', async ($, e, next) => {
    known.transcript = e.transcript_path
    forgetSh()
    if (followsPrune(e.source)) return {}
    const [answer, result] = await Promise.all([forward($, 'SessionStart', e), next(e)])
    return { ...result, additionalContext: withContext(result.additionalContext, answer) }
  })

  on('prompt.submit', async ($, e, next) => {
    if (launch.carries && Object.keys(await $.settings.read({ source: 'flag' })).length === 0)
      return { drop: guardsLost }
    if (launch.passes) await awaitSh($)
    const answer = await forward($, 'prompt.submit', e)
    if (answer.reason) return { drop: answer.reason }
    const context = [...withContext(e.context, answer), ...(await hintOf($, answer))]
    return next(context.length > 0 ? { ...e, context } : e)
  })

  on('classic.PostToolBatch', async ($, e, next) => {
    const hooks = next(e)
    const [answer, result] = await Promise.all([forward($, 'PostToolBatch', e, hooks), hooks])
    return { ...result, additionalContext: withContext(result.additionalContext, answer) }
  })

  on('turn.complete', async ($, e, next) => {
    if (!e.agentId) await restoreThreshold($)
    await forward($, 'turn.complete', { ...e, replies: e.agentId ? [] : takeReplies() })
    return next(e)
  })

  on('classic.SessionEnd', async ($, e, next) => {
    const [, result] = await Promise.all([forward($, 'SessionEnd', e), next(e)])
    return result
  })
}
