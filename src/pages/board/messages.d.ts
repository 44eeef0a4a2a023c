// Generated from src/app/board/messages by `cargo test types`.

export type Color = "black" | "white";
export type Point = string;
export type Size = string;
export type Variant = string;
export type Level = number;
export type Line = { move: Point,
/**
 * `proved`, `searched` or `unsearched`.
 */
state: string, win_rate: number | null, draw_rate: number | null, visits: number, proof: { result: "win" | "loss", plies: number, by: string | null } | null, line: string, };
export type Message = { code: string, args: { [key in string]: Argument }, };
export type Argument = string | Message;
export type Room = "play" | "analyse" | "operate" | "puzzles";
export type Request = { "type": "enter", room: Room | null, } | { "type": "open", name: string, data: string, flip: boolean, encoding: string | null, } | { "type": "paste", text: string, } | { "type": "visit" } & Link | { "type": "share" } | { "type": "export" } | { "type": "pick", game: number, } | { "type": "list" } | { "type": "recall", name: string, review: boolean, } | { "type": "newStudy", rule: Variant, size: Size, } | { "type": "dismiss" } | { "type": "save" } | { "type": "examine", review: boolean, } | { "type": "storedGame", number: number, } | { "type": "retry" } | PuzzleRequest | GameRequest | StudyRequest;
export type GameRequest = { "type": "newGame" } & NewGame | { "type": "stone", at: Point, steps: number, } | { "type": "command", text: string, } | { "type": "clocks", mizis: string, persons: string, };
export type NewGame = { rule: Variant, size: Size,
/**
 * The person's seat.
 */
color: Color, level: Level, swap2: boolean,
/**
 * Each side's clock, or 0 for none.
 */
minutes: number, event: string, opponent: string,
/**
 * Whether an event's game that is not over is given up for it.
 */
givesUp: boolean, };
export type StudyRequest = { "type": "rule", rule: Variant, } | { "type": "play", moves: string, stay: boolean, } | { "type": "follow", from: number, moves: Array<Point>, } | { "type": "go", node: number, } | { "type": "step", by: number, } | { "type": "variation", by: number, } | { "type": "mistake", by: number, } | { "type": "remove" } | { "type": "promote" } | { "type": "undo" } | { "type": "redo" } | { "type": "comment",
/**
 * As the view gave it.
 */
place: string, text: string, } | { "type": "edit", at: Point, color: Color | null, } | { "type": "toMove", color: Color, } | { "type": "transform", how: Turning, } | { "type": "analyse", lines: number, } | { "type": "exclude", at: Point, } | { "type": "solve", fours: boolean, shortest: boolean, } | { "type": "defences" } | { "type": "balance", stones: "one" | "two", } | { "type": "review" } | { "type": "stop" };
export type Turning = "rotate" | "mirror" | "flip";
export type Update = { "type": "room", room: Room, } | { "type": "game" } & GameView | { "type": "study" } & StudyView | { "type": "search" } & SearchView | { "type": "explorer" } & Explored | { "type": "puzzle" } & PuzzleView | { "type": "notice", message: Message, isError: boolean, } | { "type": "troubles", troubles: Array<Message>, } | { "type": "lists", games: Array<Listed>, studies: Array<Listed>, } | { "type": "beat" } | { "type": "link" } & Link | { "type": "file", name: string, text: string, };
export type Stone = { at: Point, color: Color,
/**
 * A stone that was set up has none.
 */
number: number | null, };
export type Label = { at: Point, text: string, };
export type Scene = { rule: string,
/**
 * Which of the rule and the size are only assumed, if either is.
 */
assumed: Message | null, width: number, height: number, stones: Array<Stone>, last: Point | null, five: Array<Point>,
/**
 * Black's forbidden points, each with its kind.
 */
fouls: Array<Label>,
/**
 * The only points that the opening rule allows, where it limits them.
 */
allowed: Array<Point>,
/**
 * The fifth moves that are on offer.
 */
offers: Array<Point>,
/**
 * Such as `D4 Kagetsu`.
 */
opening: string | null, side: Color, ending: Message | null,
/**
 * The position as text that `mizi solve` and the page take back.
 */
text: string, };
export type ClockView = { ms: number, isRunning: boolean, };
export type Whose = "person" | "thinking" | "waiting" | "over";
export type Choice = { label: Message, command: string, };
export type GameView = { scene: Scene,
/**
 * It differs from game to game.
 */
round: number, terms: NewGame,
/**
 * Whether it is an event's game, under way.
 */
isLive: boolean, person: Color, steps: Array<string>, canRedo: boolean, turn: Whose, choices: Array<Choice>,
/**
 * Whether the rule allows a pass, and whether one can be made now.
 */
hasPasses: boolean, canPass: boolean, status: Array<Message>,
/**
 * Mizi's latest turn, if nothing has come after it.
 */
answer: Message | null, hint: Array<Point>,
/**
 * The level to try, after a win.
 */
nextLevel: Level | null, mizisClock: ClockView | null, personsClock: ClockView | null, };
export type NodeView = { id: number, at: Point | null, color: Color | null,
/**
 * Black's win rate, once it has been analysed.
 */
rate: number | null, isMistake: boolean, hasComment: boolean, };
export type Column = {
/**
 * The line's own node, and some of its siblings in their order.
 */
nodes: Array<NodeView>,
/**
 * Which of those is the line's.
 */
chosen: number, siblings: number, };
export type Collection = { game: number, games: number, };
export type StudyView = { scene: Scene, title: string, collection: Collection | null, node: number,
/**
 * The same node, in a form that outlasts a restart.
 */
place: string,
/**
 * From the root to the end of the line.
 */
line: Array<Column>, depth: number, comment: string, findings: Array<FindingView>,
/**
 * The next moves that the tree has, and the record's own labels.
 */
next: Array<Point>, labels: Array<Label>, excluded: Array<Point>, book: Array<BookView>, lines: number,
/**
 * Whether a review has marked any move of the line.
 */
canRetry: boolean, canUndo: boolean, canRedo: boolean, };
export type FindingView = { words: Message, from: number, moves: Array<Point>, };
export type BookView = { at: Point, score: number, visits: number, };
export type SearchKind = "none" | "analysis" | "solve" | "defences" | "balance" | "review" | "opening";
export type SearchView = { kind: SearchKind, isRunning: boolean, summary: Message | null,
/**
 * For the side to move.
 */
lines: Array<Line>,
/**
 * The answers to the opening's questions that the lines do not show.
 */
advice: Array<Message>,
/**
 * The defences that are still open.
 */
open: Array<Point>,
/**
 * From 0 to 1, for a review.
 */
progress: number | null, };
export type Listed = { name: string, title: string, event: string, date: string, moves: number, result: Message | null, };
export type PuzzleRequest = { "type": "puzzle", by: number, } | { "type": "choose", isOwn: boolean, grade: number | null, } | { "type": "try", at: string, } | { "type": "back" } | { "type": "hint" } | { "type": "defend" };
export type PuzzleStage = "trying" | "thinking" | "wrong" | "solved";
export type PuzzleView = { scene: Scene, title: Message, progress: Message | null, grade: number | null,
/**
 * Whether it has ever been won with no help.
 */
isSolved: boolean, stage: PuzzleStage, status: Message, hint: Point | null, canGoBack: boolean,
/**
 * Whether it is a marked move of a game, and no puzzle.
 */
isMistake: boolean, hasOwn: boolean, isOwn: boolean, chosenGrade: number | null, };
export type Explored = {
/**
 * The games that had this position.
 */
games: number, comment: string,
/**
 * Mirror images come once.
 */
moves: Array<ExploredMove>,
/**
 * The games that were imported last.
 */
latest: Array<ListedGame>, };
export type ExploredMove = { move: Point, games: number,
/**
 * The mover's, over those of the games that have a result.
 */
score: number | null,
/**
 * Mizi's proof, or its estimate with the nodes and the net behind that.
 */
line: Line | null, nodes: number | null, net: string | null,
/**
 * What another program says of it, such as `w7` or `54%`.
 */
claim: string | null, label: string | null, };
export type ListedGame = { number: number, black: string, white: string, event: string, date: string, moves: number, result: "black" | "white" | "draw" | null, };
export type Link = {
/**
 * Any text that can be pasted.
 */
game: string, rule: string | null, size: string | null,
/**
 * The moves after which the game is shown, if not all.
 */
at: string | null, };
