import type { On } from 'claude-code'

// Each keeps what the tool's schema does not already say.
const descriptions: Record<string, string> = {
  Bash: 'Runs a command. cd persists.',
  Read: 'Reads a text file, image, PDF or notebook. Text comes with line numbers.',
  Edit: 'Replaces exact, unique text in a file that you have read. Leave out the line numbers.',
  Write: 'Creates a file, or overwrites one that you have read.',
  Grep: 'Searches file contents with ripgrep.',
  Glob: 'Finds files by name pattern.',
  ExitPlanMode: 'In plan mode, once the plan file is written, asks the user to approve it.',
}

/** Shortens the descriptions of the built-in tools that the cut presets keep. */
export function registerTools(on: On): void {
  on('tool.describe', async ($, e, next) => {
    const described = await next(e)
    return { ...described, description: descriptions[e.tool] ?? described.description }
  })
}
