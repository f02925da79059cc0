// The browser's own storage. A browser may refuse it or be out of room, and the page then works without.

function store(area) {
  return {
    get(key) {
      try {
        return JSON.parse(window[area].getItem(`arheadline.${key}`));
      } catch {
        return null;
      }
    },
    /** Says whether the value was stored. */
    set(key, value) {
      try {
        window[area].setItem(`arheadline.${key}`, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const tabStore = store("sessionStorage"); // goes when the tab is closed
export const browserStore = store("localStorage");
