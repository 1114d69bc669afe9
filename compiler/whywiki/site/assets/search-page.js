// The search page. Its URL holds the whole query.
import labels from "./labels.js";
import { formerPlace, keepPlace, returnTo } from "./place.js";
import { FILTERS } from "./search-query.js";
import { ROOT, adviceOn, arrowKeys, element, hitItem, kindName, latestSearch } from "./search-view.js";
import { onTyping, pageItem, recordItem, showHits, withIndex } from "./search-view.js";

const STEP = 10;
const NAMED_FILTERS = FILTERS.filter((name) => !["kind", "from", "to"].includes(name));
const LENSES = ["all", "why", "outcome"];

// `placed` is fulfilled once `area` is in the document.
function startPage(area, placed) {
  const params = new URLSearchParams(location.search);
  let place = formerPlace();
  let limit = place?.length ?? STEP;
  const input = element("input", { type: "search", name: "q", "aria-label": labels.search, placeholder: labels.search_hint });
  const lenses = LENSES.map((lens) => element("button", { type: "button", "data-lens": lens }, labels[`lens:${lens}`]));
  const fields = element("div", {});
  const filters = element("details", { class: "ww-fold ww-filters" }, element("summary", {}, labels.filters), fields);
  const form = element("form", { role: "search" }, input, element("div", { class: "ww-lenses" }, ...lenses), filters);
  const status = element("p", { class: "ww-status", role: "status" });
  const pages = element("ul", { class: "ww-page-hits" });
  const list = element("ol", { class: "ww-hits" });
  const more = element("button", { type: "button", class: "md-button", hidden: "" }, labels.more);
  const advice = element("p", { class: "ww-advice", "aria-live": "polite" });
  const [changesTitle, changes] = [element("p", { class: "ww-status" }), element("ol", { class: "ww-hits" })];
  const changed = element("section", { class: "ww-changes", hidden: "" }, changesTitle, changes);
  const offered = element("div", {}, advice, changed, status, pages, list, more);
  area.replaceChildren(form, offered);
  keepPlace(offered, () => limit);

  const chosenLens = () => LENSES.find((lens) => lens === params.get("lens")?.toLowerCase()) ?? "all";
  const chosenFilters = () => [...params].filter(([name, value]) => FILTERS.includes(name) && value);
  const run = latestSearch(
    async (results, isCurrent) => {
      const isAsked = Boolean(params.get("q")?.trim() || chosenFilters().length);
      lenses.forEach((button, n) => {
        button.dataset.count = isAsked ? results.counts[LENSES[n]] : "";
        button.setAttribute("aria-pressed", LENSES[n] === chosenLens());
      });
      const isNarrowed = chosenFilters().length || chosenLens() !== "all";
      const found = labels[results.total === 1 ? "record_count_1" : "record_count"].replace("{:,}", results.total);
      const none = isNarrowed ? labels.no_results_narrowed : labels.no_results;
      status.textContent = !isAsked ? labels.search_help : results.total ? found : none;
      advice.replaceChildren(...adviceOn(results, params.get("q") ?? "", searchFor));
      const shown = results.changes.length < results.changeCount ? `${results.changes.length} / ` : "";
      changesTitle.textContent = labels.changes.replace("{}", shown + results.changeCount);
      changed.hidden = !results.changeCount;
      await Promise.all([
        showHits(list, results.hits, isCurrent, recordItem),
        showHits(pages, results.pages, isCurrent, pageItem),
        showHits(changes, results.changes, isCurrent, (hit) => hitItem(hit, { "data-change": "" })),
      ]);
      area.dataset.searched = ""; // for theme-later.js
      more.hidden = Math.max(results.total, results.changeCount) <= limit;
      if (place && isCurrent()) {
        const left = place;
        placed.then(() => returnTo(left, offered));
        place = null;
      }
    },
    (message) => {
      status.textContent = message;
      for (const outdated of [list, pages, changes, advice]) outdated.replaceChildren();
    },
  );
  const update = () =>
    run(params.get("q") ?? "", { limit, lens: chosenLens(), filters: chosenFilters(), sort: params.get("sort") });

  function choose(name, value) {
    if (value) params.set(name, value);
    else params.delete(name);
    history.replaceState(null, "", `?${params}`);
    limit = STEP;
    update();
  }

  function searchFor(text) {
    input.value = text;
    input.focus();
    choose("q", text);
  }

  input.value = params.get("q") ?? "";
  update();
  onTyping(input, () => choose("q", input.value));
  arrowKeys(area, input, offered);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    choose("q", input.value);
  });
  fields.addEventListener("change", ({ target }) => choose(target.name, target.value));
  for (const button of lenses) button.addEventListener("click", () => choose("lens", button.dataset.lens));
  more.addEventListener("click", () => {
    limit += 2 * STEP;
    update();
  });
  // The filters' values are a download of their own, so they wait until someone looks.
  filters.addEventListener("toggle", async () => fields.replaceChildren(...(await withIndex((index) => filterFields(index, params)))), { once: true });
  filters.open = chosenFilters().length > 0 || params.has("sort");
  return input;
}

async function filterFields(index, params) {
  const { values } = await index.facets();
  const written = (name) => params.getAll(name).filter(Boolean).join(", ");
  const field = (name, control) => {
    control.value = written(name);
    // A date field would drop a month, such as 2026-04, and hide a filter that is in force.
    if (control.type === "date" && control.value !== written(name)) Object.assign(control, { type: "text", value: written(name) });
    return element("label", {}, labels[`filter:${name}`], control);
  };
  const select = (name, choices, describe = (choice) => choice, blank = labels.any) => {
    const all = [...new Set([...choices, written(name)])].filter(Boolean);
    const options = all.map((choice) => element("option", { value: choice }, describe(choice)));
    return field(name, element("select", { name }, element("option", { value: "" }, blank), ...options));
  };
  const named = NAMED_FILTERS.filter((name) => Object.keys(values[name] ?? {}).length || written(name));
  return [
    select("kind", index.manifest.kinds, kindName),
    ...named.map((name) => select(name, Object.keys(values[name] ?? {}).sort())),
    ...["from", "to"].map((name) => field(name, element("input", { type: "date", name }))),
    select("sort", ["date"], () => labels.newest, labels.relevance),
  ];
}

let isWaitingForSlot = false;

// The page is built apart and put in place once the document has been read that far.
export function showSearchPage() {
  if (isWaitingForSlot || document.querySelector("#ww-search form")) return;
  isWaitingForSlot = true;
  const area = element("div", {});
  let announce;
  const input = startPage(area, new Promise((resolve) => (announce = resolve)));
  const place = () => {
    const slot = document.getElementById("ww-search");
    if (!slot) return;
    reading.disconnect();
    isWaitingForSlot = false;
    slot.prepend(area);
    announce();
    if (!input.value) input.focus();
  };
  const reading = new MutationObserver(place);
  reading.observe(document, { childList: true, subtree: true });
  place();
}

if (location.pathname.replace(/index\.html$/, "") === new URL("search/", ROOT).pathname) showSearchPage();
