// After a prune the terminal would draw the kept history again, under the original.
import type { EngineInterface, On, SessionMessage } from 'claude-code'

const redraw: {
  /** The rows that are copies, by id. */
  copies: Set<string>
  /** The first id under which each of the user's messages was drawn. */
  drawn: Map<string, string>
  /** The latest prune, until the next request: the ids before it, and how many rows it kept. */
  prune?: { originals: Set<string | undefined>; kept: number; rows?: Promise<Set<string | undefined>> }
} = { copies: new Set(), drawn: new Map() }

export function expectCopies(originals: readonly SessionMessage[], kept: number): void {
  redraw.prune = { originals: new Set(originals.map((m) => m.handle)), kept }
}

export function settleCopies(): void {
  redraw.prune = undefined
}

async function isCopy($: EngineInterface, id: string, userText: string | undefined): Promise<boolean> {
  const first = userText === undefined ? id : (redraw.drawn.get(userText) ?? id)
  if (userText !== undefined) redraw.drawn.set(userText, first)
  const prune = redraw.prune
  if (prune && !prune.originals.has(id)) {
    prune.rows ??= $.session.messages({ last: 4096 }).then((rows) => {
      for (const row of rows.slice(0, prune.kept)) if (row.uuid) redraw.copies.add(row.uuid)
      return new Set(rows.map((row) => row.uuid))
    })
    // A message typed during a turn is no row, and is known by its text alone.
    if (!(await prune.rows).has(id) && first !== id) redraw.copies.add(id)
  }
  return redraw.copies.has(id)
}

export function registerRedraw(on: On): void {
  on('ui.render', { component: ['UserMessage', 'AssistantMessage'] }, async ($, e, next) => {
    if (!(await isCopy($, e.requestId, e.component === 'UserMessage' ? e.props.text : undefined))) return next(e)
    return { type: 'Box', props: {}, children: [] }
  })
}
