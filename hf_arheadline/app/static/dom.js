// Text only ever enters the page through these and through text nodes, never as HTML.

export const $ = (id) => document.getElementById(id);
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const mark = (className, textContent) => element("mark", { className, textContent });

/** A copy of a template, and its parts by their first class. */
export function fromTemplate(id) {
  const root = $(id).content.firstElementChild.cloneNode(true);
  return { root, ...Object.fromEntries([...root.querySelectorAll("[class]")].map((part) => [part.classList[0], part])) };
}

/** Call `action` once the calls have paused, as when the editor stops typing. */
export function debounce(action, milliseconds = 300) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
