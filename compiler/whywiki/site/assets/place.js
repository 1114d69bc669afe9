// Coming back to the same place in a list that a script builds, which the browser cannot restore.
import { holdStill } from "./scrolling.js";

const PLACE_KEY = "whywiki-place";
let hasComeBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
// Under navigation.instant, Back loads no document.
addEventListener("popstate", () => (hasComeBack = true));

// Notes which link of `area` is followed, where it stands on the screen, and how long the list is.
export function keepPlace(area, listLength) {
  area.addEventListener("click", ({ target }) => {
    const link = target.closest("a");
    if (!link) return;
    const number = [...area.querySelectorAll("a")].indexOf(link);
    const place = { length: listLength(), number, top: link.getBoundingClientRect().top };
    sessionStorage.setItem(`${PLACE_KEY} ${location.href}`, JSON.stringify(place));
  });
}

// The place that the reader left this address from, if they have come back to it.
export function formerPlace() {
  const key = `${PLACE_KEY} ${location.href}`;
  const place = hasComeBack && JSON.parse(sessionStorage.getItem(key));
  if (!hasComeBack) sessionStorage.removeItem(key);
  return place || null;
}

export function returnTo(place, area) {
  const link = area.querySelectorAll("a")[place.number];
  if (!link) return;
  link.focus({ preventScroll: true });
  holdStill(() => scrollBy(0, link.getBoundingClientRect().top - place.top), link);
}
