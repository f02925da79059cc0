// Files of articles go in, one after another, and each comes back with headlines.

import { controlsState, parameters } from "./controls.js";
import { $, fromTemplate } from "./dom.js";
import { newText, say, translate } from "./language.js";
import { explain, Fault, post } from "./requests.js";

const MAX_FILE_BYTES = 20_000_000; // the server's limit
const jobs = new Set();
let lastTurn = Promise.resolve();

class FileJob {
  #running = null;
  #choices = {}; // the article column and the table, where the editor chose them
  #controls = null; // those that the download was written under
  #isFlagged = false;

  constructor(file) {
    Object.assign(this, { file }, fromTemplate("file-job"));
    this.name.textContent = file.name;
    translate(this.root);
    this.again.addEventListener("click", () => this.start());
    this.close.addEventListener("click", () => this.#close());
    this.column.addEventListener("change", () => this.start({ ...this.#choices, article_column: this.column.value }));
    this.table.addEventListener("change", () => this.start({ table: this.table.value }));
    $("file-jobs").append(this.root);
    this.start();
  }

  start(choices = this.#choices) {
    this.#reset();
    this.#choices = choices;
    const { signal } = (this.#running = new AbortController());
    say(this.status, "fileWaiting");
    lastTurn = lastTurn
      .then(() => signal.aborted || this.#run(signal))
      .catch((fault) => signal.aborted || this.#fail(fault))
      .catch(reportError);
  }

  /** A download is ready only under the controls as they stand. */
  showReadiness() {
    if (this.download.hidden) return;
    const isCurrent = this.#controls === controlsState();
    say(this.status, !isCurrent ? "fileStale" : this.#isFlagged ? "fileFlagged" : "fileDone", this.progress.max);
    say(this.download, isCurrent ? "download" : "downloadStale").classList.toggle("primary", isCurrent);
    this.again.hidden = isCurrent;
  }

  async #run(signal) {
    const query = new URLSearchParams({ name: this.file.name, ...parameters(), ...this.#choices });
    this.#controls = controlsState();
    say(this.status, "fileReading");
    for await (const line of post(`desk/file?${query}`, await this.#content(), signal)) {
      if (line.code) throw new Fault(line.code, line);
      if ("columns" in line) this.#showFile(line);
      if ("done" in line) this.#showProgress(line);
      if ("content" in line) return this.#finish(line);
    }
    throw new Fault("offline");
  }

  /** Read now, so that a file which cannot be read is not taken for a lost server. */
  async #content() {
    if (this.file.size > MAX_FILE_BYTES) throw new Fault("file_too_large");
    const bytes = await this.file.arrayBuffer().catch(() => Promise.reject(new Fault("file_gone")));
    return (this.file = new File([bytes], this.file.name));
  }

  #showFile({ column, columns, notices }) {
    offer(this.column, columns, column);
    this.notes.append(...notices.map((notice) => newText("li", notice.code, notice)));
  }

  #showProgress({ done, rows }) {
    Object.assign(this.progress, { max: rows, value: done });
    say(this.status, "fileProgress", done, rows);
  }

  #finish({ name, content, flagged }) {
    this.#isFlagged = Object.keys(flagged).length > 0;
    for (const [flag, places] of Object.entries(flagged)) this.notes.append(newText("li", "flaggedRows", flag, places));
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))]));
    Object.assign(this.download, { href, download: name, hidden: false });
    this.#stopWorking();
    this.showReadiness();
  }

  #fail(fault) {
    const { columns, tables } = fault.details ?? {};
    if (columns) offer(this.column, columns);
    if (tables) offer(this.table, tables);
    this.error.replaceChildren(...explain(fault));
    say(this.status);
    this.#stopWorking();
    this.again.hidden = fault.code.includes("file"); // the same file would fail again
    this.root.scrollIntoView({ block: "nearest" });
  }

  #stopWorking() {
    this.progress.hidden = true;
    say(this.close, "remove");
  }

  #reset() {
    this.#running?.abort();
    URL.revokeObjectURL(this.download.href);
    this.download.hidden = this.again.hidden = true;
    this.progress.hidden = false;
    this.progress.removeAttribute("value");
    this.notes.replaceChildren();
    this.error.replaceChildren();
    say(this.close, "cancel");
  }

  #close() {
    this.#reset();
    this.root.remove();
    jobs.delete(this);
    $("choose").focus();
  }
}

function offer(select, names, chosen = null) {
  select.replaceChildren(...names.map((name) => new Option(name, name)));
  select.selectedIndex = names.indexOf(chosen);
  select.parentElement.hidden = !names.length;
}

function addFiles(files) {
  for (const file of files) jobs.add(new FileJob(file));
  $("files").scrollIntoView({ block: "nearest" });
}

$("choose").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  addFiles($("file").files);
  $("file").value = ""; // so that the same file can be chosen again
});
$("form").addEventListener("input", () => jobs.forEach((job) => job.showReadiness()));

// A file may be dropped anywhere: left to itself, the browser would leave the page to show it.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") addFiles(event.dataTransfer.files);
  });
}
