// In and out: files, the clipboard and pictures.

import { byId, isTypingIn } from "../dom.js";
import { ask } from "./dialogs.js";
import { notify } from "./notices.js";
import { say } from "./words.js";

const PICTURE_WIDTH = 1400;
/** The most that the engine reads of a file. */
const MAX_FILE_BYTES = 16 << 20;

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function download(name, contents) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {SVGSVGElement} svg */
async function exportPicture(svg) {
  const { width, height } = svg.viewBox.baseVal;
  const canvas = new OffscreenCanvas(PICTURE_WIDTH, Math.round((PICTURE_WIDTH * height) / width));
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  copy.setAttribute("width", String(canvas.width));
  copy.setAttribute("height", String(canvas.height));
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  await image.decode();
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  download("mizi-board.png", await canvas.convertToBlob());
}

/**
 * @param {import("./connection.js").Send} send
 * @param {import("./stage.js").Stage} stage
 */
export function setUpExchange(send, stage) {
  const refuseSize = () => notify(say("too-large", { most: MAX_FILE_BYTES >> 20 }), true);

  /**
   * @param {File} file
   * @param {{flip?: string, encoding?: string}} reading As the dialog has it, for this file alone.
   */
  function open(file, { flip, encoding } = {}) {
    if (file.size > MAX_FILE_BYTES) return refuseSize();
    const reader = new FileReader();
    reader.onerror = () => notify(say("unreadable", { file: file.name }), true);
    reader.onload = () => {
      const data = String(reader.result).replace(/^data:[^,]*,?/, "");
      send({ type: "open", name: file.name, data, flip: Boolean(flip), encoding: encoding || null });
    };
    reader.readAsDataURL(file);
  }

  /** @param {string} text */
  function paste(text) {
    if (new Blob([JSON.stringify(text)]).size > MAX_FILE_BYTES) refuseSize();
    else if (text.trim()) send({ type: "paste", text });
  }

  /** @param {DataTransfer | null} transfer */
  function take(transfer) {
    if (transfer?.files.length) open(transfer.files[0]);
    else paste(transfer?.getData("text/plain") ?? "");
  }

  byId("open", HTMLElement).onclick = async () => {
    const [fields, file] = [(await ask("open-dialog"))?.fields, byId("file", HTMLInputElement).files?.[0]];
    if (!fields) return;
    if (!fields.pasted.trim() && file) open(file, fields);
    else if (fields.flip) open(new File([fields.pasted], "pasted"), { flip: fields.flip });
    else paste(fields.pasted);
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (isTypingIn(event.target) && !event.dataTransfer?.files.length) return;
    event.preventDefault();
    take(event.dataTransfer);
  });
  addEventListener("paste", (event) => !isTypingIn(event.target) && take(event.clipboardData));

  byId("save", HTMLElement).onclick = () => send({ type: "save" });
  byId("picture", HTMLElement).onclick = () => exportPicture(stage.view.svg);
  byId("copy", HTMLElement).onclick = () => {
    const copied = navigator.clipboard.writeText(stage.act?.scene.text ?? "");
    copied.then(
      () => notify(say("copied")),
      () => notify(say("not-copied"), true),
    );
  };
}
