// Suggestions under the header's search box.
import labels from "./labels.js";
import { arrowKeys, element, hitItem, latestSearch, onTyping, openIndex, showHits } from "./search-view.js";

export function suggest(form) {
  const input = form.elements.q;
  const list = element("ol", { class: "ww-hits" });
  const status = element("button", { type: "submit", "aria-live": "polite" });
  const panel = element("div", { class: "ww-suggestions md-typeset", hidden: "" }, list, status);
  const run = latestSearch(
    ({ total, hits }, isCurrent) => {
      status.textContent = total ? labels.all_results.replace("{}", total) : labels.no_results;
      panel.hidden = !input.value.trim();
      return showHits(list, hits, isCurrent, (hit) => hitItem(hit, { "data-hit": "" }));
    },
    (message) => {
      status.textContent = message;
      list.replaceChildren();
      panel.hidden = false;
    },
  );
  const update = () => run(input.value, { limit: 5 });
  form.append(panel);
  onTyping(input, update);
  arrowKeys(form, input, list);
  // Safari moves no focus to a clicked link, which would close the panel before the click.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) document.activeElement.blur();
  });
  openIndex();
  if (input.value && !form.dataset.composing) update();
}
