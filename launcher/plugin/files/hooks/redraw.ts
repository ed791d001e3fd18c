// After a prune the full-screen terminal would draw the kept history again, under
// the original. The other layout clears the screen first, and needs the copy.
import type { EngineInterface, On, SessionMessage } from 'claude-code'

const redraw: {
  /** Whether a row is a copy, by its id. */
  isCopy: Map<string | undefined, boolean>
  /** Prunes whose copies are not all known: the row that those follow, and their number. */
  prunes: { after: string | undefined; kept: number }[]
  reading: Promise<void>
  /** The user's messages as drawn, by id, and the texts of those whose copies are still to come. */
  typed: Map<string, string>
  awaited: string[]
} = { isCopy: new Map(), prunes: [], reading: Promise.resolve(), typed: new Map(), awaited: [] }

/** Notes that `kept` copies are about to follow `rows`. */
export function expectCopies(rows: readonly SessionMessage[], kept: number): void {
  redraw.prunes = [...redraw.prunes.slice(-1), { after: rows.at(-1)?.handle, kept }]
  // A message typed during a turn is no row, so its copy is known by its text alone.
  for (const row of rows) redraw.typed.delete(row.handle ?? '')
  redraw.awaited = [...redraw.typed.values()]
}

/** Forgets the rows that a summary or another session has replaced. */
export function forgetCopies(): void {
  redraw.prunes = []
  redraw.awaited = []
  redraw.typed.clear()
}

async function findCopies($: EngineInterface, id: string): Promise<void> {
  if (redraw.isCopy.has(id) || redraw.prunes.length === 0) return
  const rows = await $.session.messages({ last: 4096 })
  const ids = 'deny' in rows ? [] : rows.map((row) => row.uuid)
  for (const known of ids) if (!redraw.isCopy.has(known)) redraw.isCopy.set(known, false)
  redraw.prunes = redraw.prunes.filter(({ after, kept }) => {
    const start = ids.indexOf(after) + 1
    const copies = start ? ids.slice(start, start + kept) : []
    for (const copy of copies) redraw.isCopy.set(copy, true)
    return copies.length < kept
  })
}

async function isCopy($: EngineInterface, id: string, typed: string | undefined): Promise<boolean> {
  // One read answers for all the rows that are drawn together.
  redraw.reading = redraw.reading.then(() => findCopies($, id)).catch(forgetCopies)
  await redraw.reading
  if (typed !== undefined && id !== 'placeholder' && !redraw.isCopy.has(id)) {
    const awaited = redraw.awaited.indexOf(typed)
    redraw.isCopy.set(id, awaited >= 0)
    if (awaited >= 0) redraw.awaited.splice(awaited, 1)
    else redraw.typed.set(id, typed)
  }
  return redraw.isCopy.get(id) ?? false
}

export function registerRedraw(on: On): void {
  on('ui.render', { component: ['UserMessage', 'AssistantMessage'] }, async ($, e, next) => {
    const typed = e.component === 'UserMessage' ? e.props.text : undefined
    if (!e.viewport?.isFullscreen || !(await isCopy($, e.requestId, typed))) return next(e)
    return { type: 'Box', props: {}, children: [] }
  })
}
