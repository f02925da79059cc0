// The form: its controls as the API's parameters, and its content kept for this tab.

import { $ } from "./dom.js";
import { Fault } from "./requests.js";
import { tabStore } from "./storage.js";

const form = $("form");
const filled = () => [...new FormData(form)].filter(([, value]) => value.trim());

/** Equal for equal controls, to tell whether a result is out of date. */
export const controlsState = () => JSON.stringify(filled());

export function parameters() {
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  const value = (field) => (field.dataset?.min ? wholeNumber(field) : field.value.trim());
  return Object.fromEntries(filled().map(([name]) => [name, value(form.elements[name])]));
}

/** An Arabic keyboard may type ٨ for 8. In both of its sets of digits, the last four bits are the value. */
function wholeNumber(field) {
  const digits = field.value.trim().replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16);
  const { min, max } = field.dataset;
  if (/^\d+$/.test(digits) && +digits >= +min && +digits <= +max) return +digits;
  field.setAttribute("aria-invalid", "true");
  throw new Fault("out_of_range", { field: field.name, min, max });
}

form.addEventListener("input", () => tabStore.set("form", [["article", $("article").value], ...filled()]));
for (const [name, value] of tabStore.get("form") ?? []) form.elements[name].value = value;
