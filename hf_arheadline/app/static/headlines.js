// One headline on the page. It can be chosen, edited and copied, and is checked against the article.

import { excerpt, highlight } from "./article.js";
import { $, debounce, element, fromTemplate, mark } from "./dom.js";
import { newText, say, translate } from "./language.js";
import { explain, Fault, postJson } from "./requests.js";
import { isolated } from "./strings.js";

const SEARCH_CHARACTERS = 60;
let made = 0;

export class Headline {
  #traced = null; // the server's last review of it
  pending = null; // the review that is on its way

  /** `kind` is suggestion, own, alert or search. `suggested` is the model's text, and the notes are about that. */
  constructor({ kind, suggested = "", text = suggested, unmet = [], doubtful = false }) {
    Object.assign(this, { kind, suggested, unmet, doubtful }, fromTemplate("headline"));
    this.field.value = text;
    this.root.dataset.kind = kind;
    if (kind !== "suggestion") say(this.label, (this.field.dataset.label = kind));
    if (kind === "own") this.field.dataset.placeholder = "ownHelp";
    this.field.id = `headline-${++made}`;
    this.notes.id = `notes-${made}`;
    this.choice.setAttribute("aria-labelledby", this.marks.id = `text-${made}`);
    this.copy.setAttribute("aria-describedby", this.marks.id);
    for (const control of [this.choice, this.field]) control.setAttribute("aria-describedby", this.notes.id);
    translate(this.root);
    this.#listen();
    this.#showText();
  }

  get text() {
    return this.field.value;
  }

  get isEdited() {
    return this.text !== this.suggested;
  }

  toJSON() {
    const { kind, suggested, text, unmet, doubtful } = this;
    return { kind, suggested, text, unmet, doubtful };
  }

  choose() {
    this.choice.checked = true;
    highlight(this.#traced?.article ?? [], this.#sources());
  }

  /** The text or the article has changed, so the last review no longer holds. */
  outdate() {
    this.pending = this.#traced = null;
    this.root.classList.add("unchecked");
  }

  showReview(article, { pieces, problems }) {
    this.#traced = { article, pieces };
    this.marks.replaceChildren(...marked(pieces, problems));
    this.excerpt.replaceChildren(...excerpt(article, this.#sources()));
    const notes = problems.map((problem) => element("li", { className: "problem", textContent: describe(problem) }));
    // A screen reader does not announce the marks, so their words are among the notes.
    const absent = pieces.filter((piece) => piece.new).map((piece) => piece.text);
    if (absent.length) {
      notes.push(element("li", { className: "spoken" }));
      notes.at(-1).append(newText("span", "absent"), ": ", element("span", { lang: "ar", textContent: absent.join("، ") }));
    }
    if (this.isEdited && !problems.length) notes.push(Object.assign(newText("li", "noProblems"), { className: "sound" }));
    this.#showNotes(notes);
    if (this.choice.checked) this.choose();
  }

  showFault(fault) {
    const note = element("li");
    note.append(newText("span", "notChecked"), " ", ...explain(fault));
    this.#showNotes([note]);
  }

  #listen() {
    const reviewSoon = debounce(() => review([this]));
    const copied = () => this.root.dispatchEvent(new CustomEvent("copied", { bubbles: true, detail: this }));
    this.field.addEventListener("input", () => {
      if (this.text.includes("\n")) this.field.value = this.text.trim().replace(/\s*\n\s*/g, " ");
      this.#showText();
      reviewSoon();
    });
    this.field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    this.field.addEventListener("copy", () => this.field.selectionEnd - this.field.selectionStart >= this.text.trim().length && copied());
    for (const type of ["click", "focusin", "change"]) this.root.addEventListener(type, () => this.choose());
    this.restore.addEventListener("click", () => {
      this.field.value = this.suggested;
      this.field.dispatchEvent(new Event("input", { bubbles: true }));
      this.choice.focus();
    });
    this.copy.addEventListener("click", async () => {
      copied();
      say(this.copy, (await toClipboard(this.text.trim())) ? "copied" : "notCopied");
      setTimeout(() => say(this.copy, "copy"), 1800);
    });
  }

  #showText() {
    const text = this.text.trim();
    this.marks.textContent = this.text;
    say(this.length, text && "length", text.split(/\s+/).length, [...text].length);
    this.copy.hidden = !text;
    this.restore.hidden = !(this.suggested && this.isEdited);
    if (!text) this.excerpt.replaceChildren();
    if (!text || !this.notes.firstChild) this.#showNotes([]);
    this.outdate();
  }

  #showNotes(notes) {
    const keys = this.isEdited ? [] : [...this.unmet.map((control) => `unmet_${control}`), ...(this.doubtful ? ["doubtful"] : [])];
    if (this.kind === "search" && [...this.text.trim()].length > SEARCH_CHARACTERS) keys.push("searchTooLong");
    this.notes.replaceChildren(...keys.map((key) => newText("li", key)), ...notes);
    this.root.classList.remove("unchecked");
  }

  #sources() {
    return (this.#traced?.pieces ?? []).map((piece) => piece.source).filter((place) => place !== null);
  }
}

/** Check headlines against the article as it stands. An answer counts only while nothing has changed. */
export async function review(headlines) {
  if (!(headlines = headlines.filter((headline) => headline.text.trim())).length) return;
  const [article, language, mine] = [$("article").value, document.documentElement.lang, {}];
  for (const headline of headlines) headline.pending = mine;
  try {
    if (!article.trim()) throw new Fault("no_article");
    const answer = await postJson("desk/review", { article, language, headlines: headlines.map((one) => one.text) });
    headlines.forEach((one, index) => one.pending === mine && one.showReview(answer.article, answer.headlines[index]));
  } catch (fault) {
    for (const headline of headlines) if (headline.pending === mine) headline.showFault(fault);
  }
}

/** Quoted Arabic keeps its own direction inside an English message. */
const describe = ({ words, message }) => (message.includes(words) ? message : `«${words}»: ${message}`).replace(/(?<=«)[^«»]+/g, isolated);

/** The headline's text, with the words of its problems marked before any other. */
function marked(pieces, problems) {
  const text = pieces.map((piece) => piece.text).join("");
  const spans = problems.map(({ words }) => [text.indexOf(words), words.length]).filter(([start]) => start >= 0);
  let end = 0;
  return pieces.map((piece) => {
    const start = end;
    end += piece.text.length;
    const kind = spans.some(([at, length]) => start < at + length && at < end) ? "problem" : piece.new && "absent";
    return kind ? mark(kind, piece.text) : piece.text;
  });
}

async function toClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP from another machine, a browser offers only the older way.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const done = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return done;
  }
}
