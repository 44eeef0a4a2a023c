// The box for a comment. What is typed is held here until the engine has had time to save it.

import { byId } from "../dom.js";

/** The study is saved within a second, which two of the engine's beats always span. */
const BEATS_TO_SAVE = 2;

export class CommentBox {
  /** @param {import("./connection.js").Send} send */
  constructor(send) {
    this.send = send;
    this.box = byId("comment", HTMLTextAreaElement);
    this.place = "";
    /** @type {Map<string, {text: string, beats: number}>} By the place of its move. */
    this.held = new Map();
    this.box.oninput = () => this.#offer(this.place, this.box.value);
  }

  /** @param {import("./messages.js").StudyView} view */
  show({ place, comment }) {
    if (document.activeElement !== this.box || place !== this.place) this.box.value = comment;
    this.place = place;
  }

  onBeat() {
    for (const [place, comment] of this.held) if (++comment.beats >= BEATS_TO_SAVE) this.held.delete(place);
  }

  sendAgain() {
    for (const [place, { text }] of this.held) this.#offer(place, text);
  }

  /**
   * @param {string} place
   * @param {string} text
   */
  #offer(place, text) {
    this.held.set(place, { text, beats: 0 });
    this.send({ type: "comment", place, text });
  }
}
