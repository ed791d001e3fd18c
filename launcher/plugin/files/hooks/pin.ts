import type { On } from 'claude-code'
import { ask } from './bridge.ts'

/** Reports a change of model once Claude Code has saved it. PostModelSwitch comes before that. */
export function registerPin(on: On): void {
  on('command.run', { command: /^(model|config|fast)$/ }, async ($, e, next) => {
    const result = await next(e)
    await ask($, 'model.picked', {})
    return result
  })
}
