// Puts the sh tool in the place of Bash, and under the user's rules for Bash.
import type { EngineInterface, On } from 'claude-code'
import { ask } from './bridge.ts'
import { launch } from './launch.ts'

const shTool = 'mcp__sh__sh'
const shIsOff = { decision: 'deny', reason: 'sh is off here. Use the Bash tool.' } as const
const sh = { settings: '', isGuarded: Promise.resolve(false), isAwaited: false, isDown: false, epoch: 0 }

/** The hooks of each plugin and skill that the session has loaded, keyed by event. */
const shLoaded: Record<string, unknown> = {}

/** Has the server point out nested rules again, since the history is a new one. */
export function forgetSh(): void {
  sh.epoch++
}

async function shIsListed($: EngineInterface): Promise<boolean> {
  return (await $.tool.list()).some((tool) => tool.name === shTool)
}

/** Holds the first prompt until the server is up. If it never is, Bash stays on offer. */
export async function awaitSh($: EngineInterface): Promise<void> {
  if (sh.isAwaited) return
  for (let tries = 0; tries < 250 && !(await shIsListed($)); tries++) await $.clock.sleep(20)
  sh.isAwaited = true
  $.ui.invalidate('tool.offer')
}

/** Whether the binary finds no guard that holds only for Bash. No answer is a no. */
async function shIsGuarded($: EngineInterface): Promise<boolean> {
  const [settings, policy, cwd] = await Promise.all([
    $.settings.read(),
    $.settings.read({ source: 'policy' }),
    $.session.cwd(),
  ])
  const seen = JSON.stringify({ ...settings, permissions: undefined, policy, cwd, shLoaded })
  if (seen !== sh.settings) {
    sh.settings = seen
    const asked = ask($, 'sh.settings', { settings, policy, loaded: shLoaded })
    sh.isGuarded = asked.then((answer) => answer.data?.shIsGuarded === true)
  }
  return sh.isGuarded
}

function leaveSh($: EngineInterface, why: string): void {
  if (!sh.isDown) $.ui.log(`using Bash in place of sh: ${why}`)
  sh.isDown = true
  $.ui.invalidate('tool.offer')
}

export function registerSh(on: On): void {
  // By pattern, because a release without tool.offer refuses a mod that names it.
  on('tool.*', { for: 'list' }, async ($, e, next) => {
    if (!next.is('tool.offer', e) || (e.tool !== 'Bash' && e.tool !== shTool)) return next(e)
    // A subagent's own hooks, tools and mode are written for Bash, and a check cannot ask as it.
    const useSh = !e.agentId && !sh.isDown && (await shIsListed($)) && (await shIsGuarded($))
    return { isOffered: useSh === (e.tool === shTool), breakPromptCache: true }
  })

  on('plugin.register', (_, e, next) => {
    for (const [i, hook] of e.provides.hooks.entries()) {
      shLoaded[`the plugin ${e.provenance} (its hook ${i + 1})`] = { [hook.event]: [{ matcher: hook.matcher }] }
    }
    return next(e)
  })

  on('skill.prompt', { skill: /^(?!claudecut:)/ }, ($, e, next) => {
    const hooks = e.frontmatter && !e.frontmatterProblem ? e.frontmatter.hooks : { PreToolUse: [{}] }
    if (hooks) {
      shLoaded[`the skill ${e.skill}`] = hooks
      $.ui.invalidate('tool.offer')
    }
    return next(e)
  })

  // Claude Code restarts a server that has died, and goes on listing it if that fails.
  on('tool.call', { tool: shTool }, async ($, e, next) => {
    const result = await next(e)
    if (result.isError && result.text?.startsWith('MCP server "sh" is not connected')) {
      leaveSh($, 'its server has stopped')
    }
    return result
  })

  on('tool.check', { tool: shTool }, async ($, e, next) => {
    if (e.agentId || !(await shIsGuarded($))) {
      $.ui.invalidate('tool.offer')
      return shIsOff
    }
    const { cmd } = e.input as { cmd: string }
    const [own, bash] = await Promise.all([next(e), $.tool.check({ tool: 'Bash', input: { command: cmd } })])
    if (bash.decision === 'deny') return { decision: 'deny', reason: bash.reason }
    if (own.decision === 'deny') return own
    const pass = { cmd, cwd: await $.session.cwd(), epoch: sh.epoch }
    try {
      await $.fs.write(`${launch.passes}/${e.tool_use_id}.json`, JSON.stringify(pass))
    } catch {
      leaveSh($, `${launch.passes} cannot be written`)
      return shIsOff
    }
    // A rule or a hook of the user's for sh itself can only tighten.
    if (own.decision === 'ask' && (own.rule || own.hook)) return own
    return { decision: bash.decision, reason: bash.reason }
  }).catch(() => ({ decision: 'deny', reason: "The user's rules could not be checked." }))
}
