// The desk: from an article and its controls to a list of headlines.

import "./files.js";
import { showHeadlines } from "./headlines.js";
import { say, setLanguage, switchLanguage } from "./language.js";
import { Fault, parameters, post, showFault } from "./requests.js";
import { SAMPLES } from "./samples.js";

const $ = (id) => document.getElementById(id);
const [form, article, list, status] = ["form", "article", "headlines", "status"].map($);
let running = null;
let nextSample = 0;

/** `asked` is false where a paste or a changed control sets it off, which must not move the reader. */
async function suggest(asked) {
  stop();
  const { signal } = (running = new AbortController());
  try {
    if (!article.value.trim()) throw new Fault("no_article", { field: article });
    const request = JSON.stringify({ inputs: article.value, parameters: parameters() }, wellFormed);
    say(status, "working").classList.add("working");
    list.classList.add("stale");
    const desk = await (await post("desk", request, signal)).json();
    showList(true);
    showHeadlines(list, desk);
    say(status, "found", desk.headlines.length);
  } catch (fault) {
    if (signal.aborted) return;
    showList(false);
    showFault($("error"), fault);
    if (asked) fault.field?.focus();
  }
  status.classList.remove("working");
  if (asked) $("results").scrollIntoView({ block: "nearest" });
}

// Half of an emoji, as a careless cut leaves, is not valid in JSON.
const wellFormed = (_, value) => value?.toWellFormed?.() ?? value;

function stop() {
  running?.abort();
  say(status).classList.remove("working");
  $("error").replaceChildren();
  $("lights").textContent = article.value;
}

function showList(shown) {
  list.hidden = $("legend").hidden = !shown;
  $("empty").hidden = shown;
  list.classList.remove("stale");
  say(status);
}

function edited() {
  stop();
  const words = article.value.match(/\S+/g)?.length ?? 0;
  say($("count"), words ? "words" : "", words);
  $("sample-note").hidden = !SAMPLES.includes(article.value);
  if (!words) showList(false);
  if (list.hidden) return;
  list.classList.add("stale");
  say(status, "stale");
}

/** Through the browser's own editing, so that Ctrl+Z brings the editor's text back. */
function replaceArticle(text) {
  article.focus({ preventScroll: true });
  article.select();
  if (!document.execCommand(text ? "insertText" : "delete", false, text)) article.value = text;
  edited();
  $("paper").scrollTop = 0;
}

article.addEventListener("input", (event) => {
  edited();
  if (["insertFromPaste", "insertFromDrop"].includes(event.inputType) && article.value.trim()) suggest(false);
});
form.addEventListener("change", (event) => {
  if (event.target !== article && article.value.trim()) suggest(false);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  suggest(true);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
$("sample").addEventListener("click", () => {
  replaceArticle(SAMPLES[nextSample++ % SAMPLES.length]);
  $("sample").focus({ preventScroll: true });
  suggest(true);
});
$("clear").addEventListener("click", () => replaceArticle(""));
$("language").addEventListener("click", switchLanguage);

setLanguage(new URLSearchParams(location.search).get("lang") === "en" ? "en" : "ar");
edited();
