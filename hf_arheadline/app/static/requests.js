// The controls as parameters, calls to the server, and what to show when either fails.

import { say } from "./language.js";
import { STRINGS } from "./strings.js";

const EXPLAINED = ["bad_file", "file_too_large", "failed"]; // these also show the server's own words

export class Fault extends Error {
  constructor(code, { reason = "", values = [], field = null } = {}) {
    super(reason);
    Object.assign(this, { code: Object.hasOwn(STRINGS, code) ? code : "failed", values, field });
  }
}

export function parameters() {
  const form = document.getElementById("form");
  const chosen = {};
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  for (const [name, value] of new FormData(form)) {
    const field = form.elements[name];
    if (value.trim()) chosen[name] = field.dataset?.min ? wholeNumber(field) : value.trim();
  }
  return chosen;
}

/** An Arabic keyboard may type ٨ for 8. In both of its sets of digits, the last four bits are the value. */
function wholeNumber(field) {
  const digits = field.value.trim().replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16);
  const { min, max } = field.dataset;
  if (/^\d+$/.test(digits) && +digits >= +min && +digits <= +max) return +digits;
  field.setAttribute("aria-invalid", "true");
  throw new Fault("out_of_range", { values: [field.name, min, max], field });
}

export async function post(address, body, signal) {
  const response = await fetch(address, { method: "POST", body, signal });
  if (response.ok) return response;
  const { code, error } = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  throw new Fault(code, { reason: error });
}

export function showFault(element, error) {
  const fault = error instanceof Fault ? error : new Fault("offline");
  element.replaceChildren(say(document.createElement("span"), fault.code, ...fault.values));
  if (EXPLAINED.includes(fault.code) && fault.message) {
    element.append(Object.assign(document.createElement("bdi"), { textContent: fault.message, dir: "ltr", lang: "en" }));
  }
}
