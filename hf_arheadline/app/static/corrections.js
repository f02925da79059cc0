// Where the editor turns it on, each copied headline is kept with its article, in this browser alone.

import { $, element } from "./dom.js";
import { say, text } from "./language.js";
import { toJson } from "./requests.js";
import { browserStore } from "./storage.js";

const kept = () => browserStore.get("corrections") ?? [];

/** An article keeps only the headline that was copied last. */
export function keepCorrection(article, { text: headline, suggested }) {
  if (!($("keep").checked && article.trim() && headline.trim())) return;
  const row = { article, headline: headline.trim(), suggested, date: new Date().toISOString() };
  const isStored = browserStore.set("corrections", [...kept().filter((other) => other.article !== article), row]);
  say($("keep-error"), isStored ? "" : "storageFull");
  if (!isStored) $("keep-error").scrollIntoView({ block: "nearest" });
  show();
}

function show() {
  const count = kept().length;
  $("keep").checked = Boolean(browserStore.get("keep"));
  $("kept").hidden = !count;
  say($("kept-count"), "keptCount", count);
}

$("keep").addEventListener("change", () => browserStore.set("keep", $("keep").checked));
$("download-kept").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob(kept().map((row) => `${toJson(row)}\n`)));
  element("a", { href, download: "desk-headlines.jsonl" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
$("delete-kept").addEventListener("click", () => {
  if (!confirm(text("confirmDelete"))) return;
  browserStore.set("corrections", []);
  say($("keep-error"));
  show();
});
window.addEventListener("storage", show); // from another tab
show();
