// Calls to the server, and what to show when one fails.

import { $, element } from "./dom.js";
import { newText } from "./language.js";
import { tabStore } from "./storage.js";
import { FAULTS } from "./strings.js";

const SILENCE_SECONDS = 20; // after which the page gives up on the server
const UPLOAD_BYTES_A_SECOND = 100_000; // a file gets that much longer
const WITH_REASON = ["bad_file", "file_several_stories", "file_uneven_row", "failed"]; // these also offer the server's own words
let apiKey = tabStore.get("key");

export class Fault extends Error {
  constructor(code, details = {}) {
    super(details.error);
    Object.assign(this, { code: [details.cause && `file_${details.cause}`, code, "failed"].find((key) => key in FAULTS), details });
  }
}

// Half of an emoji, as a careless cut leaves, is not valid in JSON.
export const toJson = (value) => JSON.stringify(value, (_, part) => part?.toWellFormed?.() ?? part);

export async function postJson(address, value, signal) {
  for await (const answer of post(address, toJson(value), signal)) return answer;
  throw new Fault("offline");
}

/** Yields each line of the answer as it arrives. Every line is JSON. */
export async function* post(address, body, signal = new AbortController().signal) {
  const silence = new AbortController();
  let timer;
  const waitFor = (promise, seconds = SILENCE_SECONDS) => {
    timer = setTimeout(() => silence.abort(new Fault("no_answer")), 1000 * seconds);
    return promise.finally(() => clearTimeout(timer));
  };
  const send = () => {
    const headers = apiKey ? { Authorization: `Bearer ${apiKey}` } : {};
    const sent = fetch(address, { method: "POST", body, headers, signal: AbortSignal.any([signal, silence.signal]) });
    return waitFor(sent, SILENCE_SECONDS + (body.size ?? 0) / UPLOAD_BYTES_A_SECOND);
  };
  try {
    let response = await send();
    while (response.headers.get("WWW-Authenticate") === "Bearer" && (await askForKey())) response = await send();
    if (!response.ok) {
      const refusal = await waitFor(response.json()).catch(() => ({ error: `HTTP ${response.status}` }));
      throw new Fault(refusal.code, refusal);
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let [unfinished, chunk] = ["", null];
    while (!(chunk = await waitFor(reader.read())).done) {
      const lines = chunk.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      yield* lines.map((line) => JSON.parse(line));
    }
  } catch (error) {
    throw error instanceof Fault ? error : (silence.signal.reason ?? new Fault("offline"));
  }
}

/** Says whether the editor gave one. */
function askForKey() {
  const dialog = $("key-dialog");
  if (!dialog.open) {
    [$("wrong-key").hidden, $("key").value, dialog.returnValue] = [!apiKey, "", ""];
    dialog.showModal();
  }
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "given"), { once: true }));
}

$("key-dialog").addEventListener("submit", (event) => {
  if (event.submitter.value !== "given") return;
  apiKey = $("key").value.trim().replace(/[^!-~]/g, "?"); // a header takes nothing else
  tabStore.set("key", apiKey);
});

/** The nodes that explain a fault. */
export function explain(fault) {
  if (!(fault instanceof Fault)) throw fault;
  const message = newText("span", fault.code, fault.details);
  if (!(WITH_REASON.includes(fault.code) && fault.message)) return [message];
  const details = element("details");
  details.append(newText("summary", "reason"), element("bdi", { textContent: fault.message, dir: "ltr", lang: "en" }));
  return [message, details];
}
