import type { EngineInterface } from 'claude-code'
import type { Answer } from './bridge.ts'

/** It mirrors predict.Hint. */
type Hint = { lead: string; files: { path: string; shown: string; cat: string }[] }

/** Words the answer's hint, less the files that the session may not read. Only it knows the rules given as flags. */
export async function hintOf($: EngineInterface, answer: Answer): Promise<string[]> {
  const hint = answer.data?.hint as Hint | undefined
  if (!hint) return []
  const named: string[] = []
  for (const file of hint.files) {
    const verdict = await $.tool
      .check({ tool: 'Read', input: { file_path: file.path } })
      .catch(() => $.tool.check({ tool: 'Bash', input: { command: file.cat } }))
      .catch(() => undefined)
    if (verdict?.decision === 'allow') named.push(file.shown)
  }
  return named.length > 0 ? [hint.lead + named.join(', ')] : []
}
