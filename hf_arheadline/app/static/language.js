// Text in the reader's language. An element remembers its text's key, and is filled again when the language changes.

import { $, element } from "./dom.js";
import { STRINGS } from "./strings.js";

const root = document.documentElement;

export function text(key, ...values) {
  const entry = STRINGS[key][root.lang === "ar" ? 0 : 1];
  return typeof entry === "function" ? entry(...values) : entry;
}

/** Give an element the text with that key, or none. */
export function say(target, key = "", ...values) {
  Object.assign(target.dataset, { text: key, values: JSON.stringify(values) });
  target.textContent = key && text(key, ...values);
  return target;
}

export const newText = (tag, key, ...values) => say(element(tag), key, ...values);

export function translate(container) {
  for (const target of container.querySelectorAll("[data-text]")) {
    say(target, target.dataset.text, ...JSON.parse(target.dataset.values ?? "[]"));
  }
  for (const field of container.querySelectorAll("[data-placeholder]")) field.placeholder = text(field.dataset.placeholder);
  for (const field of container.querySelectorAll("[data-label]")) field.ariaLabel = text(field.dataset.label);
}

function setLanguage(language) {
  Object.assign(root, { lang: language, dir: language === "ar" ? "rtl" : "ltr" });
  $("language").lang = language === "ar" ? "en" : "ar";
  translate(document);
}

// The choice is kept in the address, so it survives a reload and a bookmark.
$("language").addEventListener("click", () => {
  setLanguage(root.lang === "ar" ? "en" : "ar");
  history.replaceState(null, "", root.lang === "en" ? "?lang=en" : location.pathname);
});
setLanguage(new URLSearchParams(location.search).get("lang") === "en" ? "en" : "ar");
