// The second half of a double click must not land on whatever the first half brought under it.

const REPEAT_MS = 500;
/** How far a hand strays between the two, in pixels. */
const STRAY = { touch: 40, mouse: 12 };
const CONTROLS = "button, summary, select, input, textarea, svg";

/** @type {{event: PointerEvent, control: Element | null} | undefined} */
let last;
let isRepeated = false;
let isSlip = false;

/** Whether the present press is the second of a double click. */
export const isRepeat = () => isRepeated;

/** @param {PointerEvent} event */
function judge(event) {
  const control = event.target instanceof Element ? event.target.closest(CONTROLS) : null;
  const distance = last ? Math.hypot(event.clientX - last.event.clientX, event.clientY - last.event.clientY) : Infinity;
  isRepeated =
    event.timeStamp - (last?.event.timeStamp ?? -Infinity) < REPEAT_MS &&
    event.button === last?.event.button &&
    distance < STRAY[event.pointerType === "touch" ? "touch" : "mouse"];
  // A finger does go quickly from one button to its neighbour, which was there all along.
  const box = last?.control?.getBoundingClientRect();
  const hasMovedOff =
    event.pointerType === "touch" && box?.width && !contains(box, event) && control?.matches("button");
  isSlip = isRepeated && control !== last?.control && !hasMovedOff;
  last = { event, control: isSlip && last ? last.control : control };
}

/**
 * @param {DOMRect} box
 * @param {MouseEvent} event
 */
function contains({ left, right, top, bottom }, { clientX, clientY }) {
  return clientX >= left && clientX <= right && clientY >= top && clientY <= bottom;
}

/** @param {MouseEvent} event */
function stopSlip(event) {
  // A click that a key made has no count.
  if (!isSlip || (event.type === "click" && !event.detail)) return;
  event.preventDefault();
  event.stopPropagation();
}

export function guardAgainstSlips() {
  addEventListener("pointerdown", judge, true);
  for (const kind of /** @type {const} */ (["pointerdown", "pointerup", "click"]))
    addEventListener(kind, stopSlip, true);
}
