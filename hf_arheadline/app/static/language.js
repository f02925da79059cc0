// Text in the reader's language. Whatever was said is said again when the language changes.

import { STRINGS } from "./strings.js";

const root = document.documentElement;

export function text(key, ...values) {
  const entry = STRINGS[key][root.lang === "ar" ? 0 : 1];
  return typeof entry === "function" ? entry(...values) : entry;
}

/** Give an element the text with that key, or none. */
export function say(element, key = "", ...values) {
  Object.assign(element.dataset, { text: key, values: JSON.stringify(values) });
  element.textContent = key && text(key, ...values);
  return element;
}

export function setLanguage(language) {
  Object.assign(root, { lang: language, dir: language === "ar" ? "rtl" : "ltr" });
  document.getElementById("language").lang = language === "ar" ? "en" : "ar";
  for (const element of document.querySelectorAll("[data-text]")) {
    say(element, element.dataset.text, ...JSON.parse(element.dataset.values ?? "[]"));
  }
  for (const field of document.querySelectorAll("[data-placeholder]")) {
    field.placeholder = text(field.dataset.placeholder);
  }
}

/** The choice is kept in the address, so it survives a reload and a bookmark with nothing stored. */
export function switchLanguage() {
  setLanguage(root.lang === "ar" ? "en" : "ar");
  history.replaceState(null, "", root.lang === "en" ? "?lang=en" : location.pathname);
}
