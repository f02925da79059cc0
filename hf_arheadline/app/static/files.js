// A file of articles goes in, and comes back with headlines.

import { say } from "./language.js";
import { Fault, parameters, post, showFault } from "./requests.js";

const [input, choose, cancel, download, status, error] = ["file", "choose", "cancel", "download", "file-status", "file-error"].map(
  (id) => document.getElementById(id),
);
let running = null;

async function send(file) {
  running?.abort();
  const { signal } = (running = new AbortController());
  const name = `\u2068${file.name}\u2069`; // keeps its own direction inside a sentence
  URL.revokeObjectURL(download.href);
  download.hidden = true;
  error.replaceChildren();
  say(status, "fileWorking", name);
  showWorking(true);
  try {
    const response = await post(`file?${new URLSearchParams({ name: file.name, ...parameters() })}`, file, signal);
    const header = (name) => response.headers.get(name);
    download.href = URL.createObjectURL(await response.blob());
    download.download = decodeURIComponent(header("Content-Disposition").split("''")[1]);
    download.hidden = false;
    say(status, "fileDone", name, +header("X-Rows"), +header("X-Empty-Rows"));
  } catch (fault) {
    if (signal.aborted) return;
    say(status);
    showFault(error, fault.code === "too_large" ? new Fault("file_too_large", { reason: fault.message }) : fault);
  }
  showWorking(false);
}

function showWorking(working) {
  const hadFocus = [choose, cancel].includes(document.activeElement);
  [choose.hidden, cancel.hidden] = [working, !working];
  status.classList.toggle("working", working);
  if (hadFocus) [download, cancel, choose].find((control) => !control.hidden).focus();
}

choose.addEventListener("click", () => input.click());
input.addEventListener("change", () => {
  if (input.files.length) send(input.files[0]);
  input.value = ""; // so that the same file can be chosen again
});
cancel.addEventListener("click", () => {
  running.abort();
  say(status);
  showWorking(false);
});

// A file may be dropped anywhere: left to itself, the browser would leave the page to show it.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    send(event.dataTransfer.files[0]);
    document.getElementById("files").scrollIntoView({ block: "nearest" });
  });
}
