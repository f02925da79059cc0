// Draw the headlines, and the article's lit words. Text only ever enters the page as text nodes.

import { say } from "./language.js";

const EXCERPT_PIECES = 6; // on each side of a lit word; every second piece is a word
const lights = document.getElementById("lights");
const paper = document.getElementById("paper");

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const mark = (className, textContent) => element("mark", { className, textContent });

export function showHeadlines(list, { article, headlines }) {
  list.replaceChildren(...headlines.map((headline, index) => row(headline, article, `headline-${index}`)));
  list.querySelector("input").checked = true;
  light(article, headlines[0]);
}

function row(headline, article, id) {
  const row = document.getElementById("headline").content.firstElementChild.cloneNode(true);
  const [choice, text, copy, facts, excerpt] = row.querySelectorAll("input, .text, .copy, .facts, .excerpt");
  const kind = (piece) => (piece.source === null ? "new" : "form");
  text.append(...headline.pieces.map((piece) => (piece.new ? mark(kind(piece), piece.text) : piece.text)));
  facts.append(say(element("span"), "words", headline.words), " · ", say(element("span"), "characters", headline.characters));
  facts.append(...headline.unmet.map((control) => say(element("strong"), `unmet_${control}`)));
  // A screen reader does not announce the marks, so their words are part of the description.
  for (const [marked, key] of [["new", "newWord"], ["form", "otherForm"]]) {
    const words = headline.pieces.filter((piece) => piece.new && kind(piece) === marked).map((piece) => piece.text);
    if (!words.length) continue;
    const spoken = facts.appendChild(element("span", { className: "spoken" }));
    spoken.append(". ", say(element("span"), key), ": ", element("span", { lang: "ar", textContent: words.join("، ") }));
  }
  excerpt.append(...excerptOf(article, sources(headline)));

  [text.id, facts.id] = [id, `${id}-facts`];
  choice.setAttribute("aria-describedby", facts.id);
  choice.addEventListener("change", () => light(article, headline));
  row.addEventListener("click", () => choice.checked || choice.click());
  say(copy, "copy").setAttribute("aria-describedby", id);
  copy.setAttribute("aria-live", "polite");
  copy.addEventListener("click", async () => {
    say(copy, (await toClipboard(headline.summary_text)) ? "copied" : "notCopied");
    setTimeout(() => say(copy, "copy"), 1800);
  });
  return row;
}

const sources = (headline) => new Set(headline.pieces.map((piece) => piece.source).filter((place) => place !== null));

function light(article, headline) {
  if (article.join("") !== lights.textContent) return; // it has been edited since
  const nodes = [""];
  const lit = sources(headline);
  article.forEach((piece, place) => {
    if (lit.has(place)) nodes.push(mark("lit", piece), "");
    else nodes[nodes.length - 1] += piece;
  });
  lights.replaceChildren(...nodes);
  const top = lights.querySelector("mark")?.offsetTop ?? paper.scrollTop;
  if (top < paper.scrollTop || top > paper.scrollTop + paper.clientHeight - 60) paper.scrollTop = top - 40;
}

function excerptOf(article, lit) {
  const nodes = [];
  const places = [...lit];
  article.forEach((piece, place) => {
    if (lit.has(place)) nodes.push(mark("lit", piece));
    else if (places.some((other) => Math.abs(other - place) <= EXCERPT_PIECES)) nodes.push(piece.slice(0, 40));
    else if (piece.trim() && nodes.at(-1) !== " … ") nodes.push(" … ");
  });
  return lit.size ? nodes : [];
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
