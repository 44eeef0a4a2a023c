// In and out: files, the clipboard and pictures.

import { byId, isTypingIn } from "../dom.js";
import { MAX_FILE_BYTES } from "./messages.js";
import { notify } from "./settings.js";

const PICTURE_WIDTH = 1400;
const TOO_LARGE = `That is over the limit of ${MAX_FILE_BYTES >> 20} MB.`;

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
 * @param {import("./messages.js").Send} send
 * @param {import("./stage.js").Stage} stage
 */
export function setUpExchange(send, stage) {
  const [chooser, number, flip] = ["file", "game-number", "flip"].map((id) => byId(id, HTMLInputElement));
  const [encoding, pasted] = [byId("encoding", HTMLSelectElement), byId("pasted", HTMLTextAreaElement)];

  /** @param {File} file */
  function open(file) {
    if (file.size > MAX_FILE_BYTES) return notify(TOO_LARGE, true);
    const reader = new FileReader();
    reader.onerror = () => notify(`${file.name} cannot be read.`, true);
    reader.onload = () => {
      const data = String(reader.result).replace(/^data:[^,]*,?/, "");
      send({
        type: "open",
        name: file.name,
        data,
        game: Number(number.value),
        flip: flip.checked,
        encoding: encoding.value || null,
      });
    };
    reader.readAsDataURL(file);
  }

  /** @param {string} text */
  function paste(text) {
    if (new Blob([JSON.stringify(text)]).size > MAX_FILE_BYTES) notify(TOO_LARGE, true);
    else if (text.trim()) send({ type: "paste", text });
  }

  /** @param {DataTransfer | null} transfer */
  function take(transfer) {
    if (!transfer?.files.length) return paste(transfer?.getData("text/plain") ?? "");
    // The dialog keeps the file, so that another of its games can be chosen.
    chooser.files = transfer.files;
    number.value = "1";
    open(transfer.files[0]);
  }

  const dialog = byId("open-dialog", HTMLDialogElement);
  chooser.onchange = () => {
    number.value = "1";
  };
  dialog.onclose = () => {
    if (dialog.returnValue !== "open") return;
    if (pasted.value.trim()) paste(pasted.value);
    else if (chooser.files?.length) open(chooser.files[0]);
    pasted.value = "";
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
      () => notify("The position is on the clipboard."),
      () => notify("The browser did not allow copying.", true),
    );
  };
}
