// All that passes between the page and the engine, as `messages.rs` defines it.

/**
 * @typedef {import("../board.js").Color} Color
 * @typedef {"play" | "analyse" | "operate"} Room
 *
 * @typedef {{type: "enter", room: Room | null}
 *   | {type: "open", name: string, data: string, game: number, flip: boolean, encoding: string | null}
 *   | {type: "paste", text: string}
 *   | {type: "examine", review: boolean}
 *   | {type: "newGame", rule: string, size: string, color: string, level: number, swap2: boolean, minutes: number}
 *   | {type: "stone", at: string, steps: number}
 *   | {type: "command" | "opponentsClock", text: string}
 *   | {type: "newStudy", rule: string, size: string}
 *   | {type: "rule", rule: string}
 *   | {type: "play", moves: string, stay: boolean}
 *   | {type: "follow", from: number, moves: string[]}
 *   | {type: "go", node: number}
 *   | {type: "step" | "variation" | "mistake", by: number}
 *   | {type: "comment", node: number, text: string}
 *   | {type: "edit", at: string, color: Color | null}
 *   | {type: "toMove", color: Color}
 *   | {type: "transform", how: string}
 *   | {type: "analyse", lines: number}
 *   | {type: "exclude", at: string}
 *   | {type: "solve", fours: boolean, shortest: boolean}
 *   | {type: "balance", stones: "one" | "two"}
 *   | {type: "save" | "remove" | "promote" | "restore" | "defences" | "review" | "stop"}} Request
 *
 * @typedef {{at: string, text: string}} Label
 * @typedef {object} Scene
 * @property {string} rule
 * @property {string | null} assumed
 * @property {number} width
 * @property {number} height
 * @property {{at: string, color: Color, number: number | null}[]} stones
 * @property {string | null} last
 * @property {string[]} five
 * @property {Label[]} fouls
 * @property {Color} side
 * @property {string | null} ending
 * @property {string} text
 *
 * @typedef {{ms: number, isRunning: boolean}} Clock
 * @typedef {object} GameView
 * @property {"game"} type
 * @property {Scene} scene
 * @property {Color} person
 * @property {number} level
 * @property {boolean} swap2
 * @property {string[]} steps
 * @property {boolean} canRedo
 * @property {"person" | "thinking" | "waiting" | "over"} turn
 * @property {string[]} choices
 * @property {string} status
 * @property {string | null} answer
 * @property {string[]} hint
 * @property {Clock | null} mizisClock
 * @property {Clock | null} personsClock
 *
 * @typedef {{id: number, at: string | null, color: Color | null, rate: number | null, isMistake: boolean, hasComment: boolean}} TreeNode
 * @typedef {{nodes: TreeNode[], chosen: number, siblings: number}} Column
 * @typedef {object} StudyView
 * @property {"study"} type
 * @property {Scene} scene
 * @property {string} title
 * @property {number} node
 * @property {Column[]} line
 * @property {number} depth
 * @property {string} comment
 * @property {{words: string, from: number, moves: string[]}[]} findings
 * @property {string[]} next
 * @property {Label[]} labels
 * @property {string[]} excluded
 * @property {{at: string, score: number, visits: number}[]} book
 * @property {number} lines
 * @property {boolean} canRestore
 *
 * @typedef {{move: string, line: string, win_rate: number | null, visits: number, proof: {result: "win" | "loss", plies: number} | null}} Line
 * @typedef {object} SearchView
 * @property {"search"} type
 * @property {"none" | "analysis" | "solve" | "defences" | "balance" | "review"} kind
 * @property {boolean} isRunning
 * @property {string} summary
 * @property {Line[]} lines
 * @property {string[]} open
 * @property {number | null} progress
 *
 * @typedef {GameView | StudyView | SearchView
 *   | {type: "room", room: Room}
 *   | {type: "notice", text: string, isError: boolean}
 *   | {type: "opened", game: number, games: number}
 *   | {type: "file", name: string, text: string}} Update
 *
 * @typedef {(request: Request) => void} Send
 */

export const RULES = ["freestyle", "standard", "renju", "caro", "caro-exact", "outer-open", "outer-open-exact"];
/** The most that the engine reads of a file. */
export const MAX_FILE_BYTES = 16 << 20;
