import type { EngineInterface } from 'claude-code'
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

async function runHook($: EngineInterface, stdin: string): Promise<string> {
  const init = { stdin, timeoutMs: 10_000 }
  // A binary that has moved since this copy was written may still be on PATH.
  const ran = await $.process.run([launch.binary, 'hook'], init).catch(() => $.process.run(['claudecut', 'hook'], init))
  if (ran.stderr) $.ui.log(ran.stderr, { to: 'debug' })
  return ran.stdout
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
    const answer: Answer = JSON.parse((await runHook($, JSON.stringify(event))) || '{}')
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
