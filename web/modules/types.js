// What `crates/explorer` takes and gives. Its Rust types say what each field means.

/**
 * @typedef {{ grid: string, block: string, size: string }} Launch
 * @typedef {{ label: string, module: string, kernel: string, arguments: string, columns: object, most_size: number, reference: string | null }} Variant
 * @typedef {{ name: string, shows_sectors: boolean, launch: Launch, size_name: string | null, variants: Variant[] }} Scene
 * @typedef {{ file: string, number: number, text: string }} Line
 * @typedef {{ block: number, thread: number, writes: boolean }} Touch
 * @typedef {{ value: string, by: Touch | null }} Cell
 * @typedef {{ buffer: number, writes: boolean, cells: [number, number, string][], verb: string, cost: string }} Access
 * @typedef {{ kind: string, lanes: number, cell: [number, number] | null }} Mistake
 * @typedef {{ is_error: boolean, lines: number[], text: string, kind: string }} Finding
 * @typedef {{ threads: string, registers: string, shared: string }} Block
 * @typedef {{ name: string, blocks: number, warps: number, percent: number | null, limit: string, sweep: (number | null)[] }} Card
 * @typedef {({ variant: Variant, launch: Launch, code?: object } | { replay: string }) & { firstBlock?: number }} Run
 * @typedef {Run | { occupancy: Block }} Request
 */

/** @template T @typedef {{ ok: T } | { error: string }} Reply */

/**
 * @typedef {object} Buffer
 * @property {string} name
 * @property {boolean} is_shared
 * @property {number} len
 * @property {number | null} columns
 * @property {number} sector
 * @property {number} first
 * @property {Cell[]} start
 * @property {Cell[]} end
 * @property {Record<number, string>} wrong
 */

/**
 * @typedef {object} Step
 * @property {{ start: number, end: number }} lines
 * @property {number} block
 * @property {number} warp
 * @property {number} lanes
 * @property {Access[]} accesses
 * @property {number} waits
 * @property {boolean} opens
 * @property {[number, number][]} ends
 * @property {Mistake[]} mistakes
 */

/**
 * @typedef {object} Report
 * @property {string | null} command
 * @property {Line[]} listing
 * @property {Buffer[]} buffers
 * @property {Step[]} steps
 * @property {number} blocks
 * @property {number} threads
 * @property {number} first_block
 * @property {Record<number, { waiting: number, finished: number }>} warps_before
 * @property {boolean} is_cut
 * @property {number | null} trouble
 * @property {"unknown" | "right" | { wrong: string }} answer
 * @property {Finding[]} findings
 * @property {[string, number][]} counters
 * @property {string} output
 */

export {};
