// The desk: from an article and its controls to a list of headlines.

import { isSameStory, replaceArticle, showArticle } from "./article.js";
import { controlsState, parameters } from "./controls.js";
import { keepCorrection } from "./corrections.js";
import { $, debounce } from "./dom.js";
import "./files.js";
import { Headline, review } from "./headlines.js";
import { say } from "./language.js";
import { explain, Fault, postJson } from "./requests.js";
import { SAMPLES } from "./samples.js";
import { tabStore } from "./storage.js";

const SUGGESTIONS = 5;
const [form, article, status, error] = ["form", "article", "status", "error"].map($);
const LISTS = { suggestion: $("headlines"), alert: $("set"), search: $("set"), own: $("own") };
const saved = tabStore.get("headlines");
let headlines = [];
let writtenFor = saved?.writtenFor ?? { article: "", controls: "" }; // what the suggestions answer
let running = null;
let nextSample = 0;

/** `isAsked` is false where a paste or a changed control sets it off, which must not move the reader. */
async function suggest(isAsked) {
  const asked = { article: article.value, controls: controlsState() };
  const results = await write({ num_suggestions: SUGGESTIONS }, isAsked);
  if (!results) return;
  const isSame = isSameStory(writtenFor.article, asked.article);
  // What the editor has typed for this story outlives new suggestions.
  remove((one) => one.kind !== "own" && !(isSame && one.isEdited));
  writtenFor = asked;
  const added = add(results.map(({ summary_text, ...notes }) => ({ ...notes, kind: "suggestion", suggested: summary_text })));
  if (!$("results").querySelector(".headline:focus-within")) added[0].choose();
  if (isAsked) $("results").scrollIntoView({ block: "nearest" });
}

async function writeSet() {
  const [result] = (await write({ headline_set: true }, true)) ?? [];
  if (!result) return;
  add(["alert", "search"].map((kind) => ({ kind, suggested: result[kind] })))[0].choice.focus();
}

/** The model's results, or nothing where the request failed or a newer one took its place. */
async function write(settings, isAsked) {
  cancel();
  const { signal } = (running = new AbortController());
  try {
    if (!article.value.trim()) throw new Fault("no_article", { field: "article" });
    const request = { inputs: article.value, parameters: { ...parameters(), ...settings } };
    showState();
    return await postJson("summarize", request, signal);
  } catch (fault) {
    if (signal.aborted) return;
    error.replaceChildren(...explain(fault));
    if (isAsked) form.elements[fault.details.field]?.focus();
    error.scrollIntoView({ block: "nearest" });
  } finally {
    if (!signal.aborted) running = null;
    showState();
  }
}

function cancel() {
  running?.abort();
  running = null;
  error.replaceChildren();
}

function add(descriptions) {
  const added = descriptions.map((description) => new Headline(description));
  for (const headline of added) LISTS[headline.kind].append(headline.root);
  headlines.push(...added);
  review(added);
  save();
  showState();
  return added;
}

function remove(isUnwanted) {
  for (const headline of headlines.filter(isUnwanted)) headline.root.remove();
  headlines = headlines.filter((headline) => !isUnwanted(headline));
}

const save = () => tabStore.set("headlines", { writtenFor, headlines });

function showState() {
  const count = article.value.trim() ? $("headlines").childElementCount : 0;
  const isStale = writtenFor.article !== article.value || writtenFor.controls !== controlsState();
  $("written").hidden = $("legend").hidden = !count;
  $("empty").hidden = count > 0;
  $("write-set").hidden = $("set").hasChildNodes() || !isSameStory(writtenFor.article, article.value);
  $("written").classList.toggle("stale", isStale);
  status.classList.toggle("working", Boolean(running));
  say(status, running ? "working" : !count ? "" : isStale ? "stale" : "found", count);
}

const reviewSoon = debounce(() => review(headlines.filter((one) => one.root.checkVisibility())), 600);

article.addEventListener("input", (event) => {
  cancel();
  showArticle();
  for (const headline of headlines) headline.outdate();
  reviewSoon();
  if (["insertFromPaste", "insertFromDrop"].includes(event.inputType) && article.value.trim()) suggest(false);
});
form.addEventListener("input", showState);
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
$("write-set").addEventListener("click", writeSet);
$("language").addEventListener("click", () => review(headlines)); // the server words the problems
$("results").addEventListener("input", save);
$("results").addEventListener("copied", ({ detail: headline }) => {
  // The article may have been replaced since a suggestion was written.
  const isCurrent = headline.kind === "own" || isSameStory(writtenFor.article, article.value);
  if (LISTS[headline.kind] !== $("set")) keepCorrection(isCurrent ? article.value : writtenFor.article, headline);
});

showArticle();
add(saved?.headlines ?? [{ kind: "own" }]);
headlines.find((headline) => headline.kind === "suggestion")?.choose();
