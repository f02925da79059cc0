// The article's field, and the highlighting of the words that a headline came from.

import { $, mark } from "./dom.js";
import { say } from "./language.js";
import { SAMPLES } from "./samples.js";

const EXCERPT_PIECES = 6; // on each side of a highlighted word; every second piece is a word
const [field, highlights, paper] = ["article", "highlights", "paper"].map($);

/** `pieces` are the article as the server cut it, and `sources` the places of those to highlight. */
export function highlight(pieces, sources) {
  if (pieces.join("").length !== field.value.length) return void (highlights.textContent = field.value);
  const nodes = [""];
  pieces.forEach((piece, place) => {
    if (sources.includes(place)) nodes.push(mark("source", piece), "");
    else nodes[nodes.length - 1] += piece;
  });
  highlights.replaceChildren(...nodes);
  if (document.activeElement === field) return; // the editor's place in the text stays in view
  const top = highlights.querySelector("mark")?.offsetTop ?? paper.scrollTop;
  if (top < paper.scrollTop || top > paper.scrollTop + paper.clientHeight - 60) paper.scrollTop = top - 40;
}

/** The highlighted words with a few around each, for where the article is out of sight. */
export function excerpt(pieces, sources) {
  const nodes = [];
  pieces.forEach((piece, place) => {
    if (sources.includes(place)) nodes.push(mark("source", piece));
    else if (sources.some((other) => Math.abs(other - place) <= EXCERPT_PIECES)) nodes.push(piece.slice(0, 40));
    else if (piece.trim() && nodes.at(-1) !== " … ") nodes.push(" … ");
  });
  return sources.length ? nodes : [];
}

/** Through the browser's own editing, so that Ctrl+Z brings the editor's text back. */
export function replaceArticle(text) {
  field.focus({ preventScroll: true });
  field.select();
  if (!document.execCommand(text ? "insertText" : "delete", false, text)) {
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  paper.scrollTop = 0;
}

/** Whether one text is the other after some editing: at least half of the words are shared. */
export function isSameStory(before, after) {
  const [one, other] = [before, after].map((text) => new Set(text.match(/\S+/g)));
  return 2 * [...one].filter((word) => other.has(word)).length >= Math.max(one.size, other.size);
}

export function showArticle() {
  const words = field.value.match(/\S+/g)?.length ?? 0;
  highlights.textContent = field.value;
  say($("count"), words ? "words" : "", words);
  $("sample-note").hidden = !SAMPLES.includes(field.value);
}
