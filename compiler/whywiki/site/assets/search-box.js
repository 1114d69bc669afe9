// Suggestions under the header's search box.
import labels from "./labels.js";
import { adviceOn, arrowKeys, element, latestSearch, onTyping, openIndex, pageItem, recordItem, showHits } from "./search-view.js";

export function suggest(form) {
  const input = form.elements.q;
  const advice = element("p", { class: "ww-advice" });
  const pages = element("ul", { class: "ww-page-hits" });
  const list = element("ol", { class: "ww-hits" });
  const status = element("button", { type: "submit", "aria-live": "polite" });
  const panel = element("div", { class: "ww-suggestions md-typeset", hidden: "" }, advice, pages, list, status);
  const run = latestSearch(
    (results, isCurrent) => {
      const { total } = results;
      status.textContent = total ? labels.all_results.replace("{}", total) : labels.no_results;
      panel.hidden = !input.value.trim();
      if (!total && results.pages.length) status.textContent = labels.search;
      advice.replaceChildren(...adviceOn(results, input.value, searchFor));
      return Promise.all([
        showHits(list, results.hits, isCurrent, recordItem),
        showHits(pages, results.pages, isCurrent, pageItem),
      ]);
    },
    (message) => {
      status.textContent = message;
      for (const outdated of [advice, pages, list]) outdated.replaceChildren();
      panel.hidden = false;
    },
  );
  const update = () => run(input.value, { limit: 5 });
  function searchFor(text) {
    input.value = text;
    input.focus();
    update();
  }
  form.append(panel);
  onTyping(input, update);
  arrowKeys(form, input, panel);
  // Safari moves no focus to a clicked link, which would close the panel before the click.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) document.activeElement.blur();
  });
  openIndex();
  if (input.value && !form.dataset.composing) update();
}
