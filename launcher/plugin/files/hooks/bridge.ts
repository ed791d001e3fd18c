import type { Child, EngineInterface } from 'claude-code'
import { launch } from './launch.ts'

/** The binary's answer: a settings hook's output, with `data` for the mod. */
export type Answer = {
  systemMessage?: string
  reason?: string
  hookSpecificOutput?: { additionalContext: string }
  data?: Record<string, unknown>
}

/** What only some events say, kept for the others. */
export const known = { interactive: false, transcript: '' }

const hookTimeout = 10_000

async function runHook($: EngineInterface, stdin: string): Promise<string> {
  const init = { stdin, timeoutMs: hookTimeout }
  // A binary that has moved since this copy was written may still be on PATH.
  const ran = await $.process.run([launch.binary, 'hook'], init).catch(() => $.process.run(['claudecut', 'hook'], init))
  if (ran.stderr) $.ui.log(ran.stderr, { to: 'debug' })
  return ran.stdout
}

const kept: { token?: Child; isBusy: boolean } = { isBusy: false }

function dropKeptHook($: EngineInterface): void {
  if (kept.token) $.process.close({ token: kept.token }).catch(() => {})
  kept.token = undefined
}

/** Like runHook, with a process that stays for the next request. Where that fails, runHook does it. */
async function runKeptHook($: EngineInterface, stdin: string): Promise<string> {
  if (kept.isBusy) return runHook($, stdin)
  kept.isBusy = true
  const stuck = $.clock.after(hookTimeout, () => dropKeptHook($))
  try {
    kept.token ??= (await $.process.open({ argv: [launch.binary, 'hook', '--lines'] })).token
    await $.process.send({ token: kept.token, text: `${stdin}\n` })
    let stdout = ''
    while (!stdout.endsWith('\n')) {
      const piece = await $.process.read({ token: kept.token })
      if (!('text' in piece)) throw new Error('the hook has ended')
      if (piece.stream === 'stdout') stdout += piece.text
      else $.ui.log(piece.text, { to: 'debug' })
    }
    return stdout
  } catch {
    dropKeptHook($)
    return await runHook($, stdin)
  } finally {
    stuck.cancel()
    kept.isBusy = false
  }
}

/** Sends an event to the binary and shows its message. Any failure is an empty answer. */
export async function ask($: EngineInterface, name: string, input: object): Promise<Answer> {
  try {
    const [id, cwd, root, model, usage] = await Promise.all([
      $.session.id(),
      $.session.cwd(),
      $.session.root(),
      $.session.model(),
      $.session.usage(),
    ])
    const event = {
      session_id: id,
      transcript_path: known.transcript,
      cwd,
      ...input,
      model: ('model' in input && input.model) || model,
      hook_event_name: name,
      claudecut: { root, usage, interactive: known.interactive, window: launch.window, sh: launch.passes !== '' },
    }
    const stdin = JSON.stringify(event)
    const stdout = name === 'PostToolBatch' ? await runKeptHook($, stdin) : await runHook($, stdin)
    const answer: Answer = JSON.parse(stdout || '{}')
    for (const line of answer.systemMessage?.split('\n') ?? []) $.ui.log(line)
    return answer
  } catch (error) {
    $.ui.log(`${name}: ${error}`, { to: 'debug' })
    return {}
  }
}

/** Adds an answer's text for the model to what other hooks gave. */
export function withContext(context: readonly string[] | undefined, answer: Answer): string[] {
  const added = answer.hookSpecificOutput?.additionalContext
  return [...(context ?? []), ...(added ? [added] : [])]
}
