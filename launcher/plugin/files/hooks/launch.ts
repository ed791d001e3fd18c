/** What the launcher decided for this copy of the plugin. It mirrors plugin.Options. */
export type Launch = {
  binary: string
  window: number
  short: boolean
  passes: string
  carries: boolean
}

// Unpacking writes the real values over this line.
export const launch: Launch = { binary: 'claudecut', window: 0, short: false, passes: '', carries: false }
