// What the search page and the header's box share: the index, and how a hit looks.
import labels from "./labels.js";
import { search } from "./search-engine.js";
import { Index } from "./search-index.js";
import { fold } from "./search-query.js";

export const ROOT = new URL("../../", import.meta.url);
const RETRY_PAUSES_MS = [0, 500, 2000]; // a site is replaced a file at a time
let opened;

const fetchIndex = () => Index.open(new URL("search/data/", ROOT));
export const openIndex = () => (opened ??= fetchIndex());
const filled = (key, words) => labels[key].split("{}").join(words);
export const kindName = (kind) => labels[`kind:${kind}`] ?? labels[`status:${kind}`] ?? kind;

// Children are nodes or text. No recorded text is ever parsed as HTML.
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

// Runs `task` on the index. If it fails, the site may have been rebuilt, so the index is opened anew.
export async function withIndex(task) {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await task(await openIndex());
    } catch {
      await new Promise((resolve) => setTimeout(resolve, pause));
      opened = undefined;
    }
  }
  return task(await openIndex());
}

// Takes up the site's index if it is no longer `index`, and says whether it did.
async function takeUpNewer(index) {
  const current = await fetchIndex().catch(() => index);
  if (current.manifest.version === index.manifest.version) return false;
  opened = Promise.resolve(current);
  return true;
}

// Returns a function that searches and shows, and that a newer call to it overtakes.
export function latestSearch(show, fail) {
  let latest = 0;
  return async (text, options) => {
    const call = ++latest;
    const isCurrent = () => call === latest;
    // Results are shown before asking for a newer index, but "Nothing found" waits for the answer.
    const isOutdated = async (index) => {
      const results = await search(index, text, options);
      const isEmpty = !results.total && Boolean(text.trim() || options.filters?.length);
      if (isEmpty && isCurrent() && (await takeUpNewer(index))) return true;
      if (isCurrent()) await show(results, isCurrent);
      return results.total > 0 && isCurrent() && takeUpNewer(index);
    };
    try {
      if (await withIndex(isOutdated)) {
        await withIndex(async (index) => {
          const results = await search(index, text, options);
          if (isCurrent()) await show(results, isCurrent);
        });
      }
    } catch (error) {
      opened = undefined;
      if (isCurrent()) fail(labels.search_failed);
      console.error(error);
    }
  };
}

export async function showHits(list, hits, isCurrent, toItem) {
  if (!hits.length) list.replaceChildren();
  for (const [number, pending] of hits.entries()) {
    const hit = await pending;
    if (!isCurrent()) return;
    if (!number) list.replaceChildren();
    list.append(toItem(hit));
  }
}

// A page's hit is a chip, but for a decision's, which shows its status and a quotation.
export const pageItem = (hit) => hitItem(hit, hit.kind ? { class: "ww-lead" } : {});
export const recordItem = (hit) => hitItem(hit, { "data-hit": "" });

export function hitItem(hit, attributes) {
  const link = element("a", { href: new URL(hit.url, ROOT) }, hit.episode ?? hit.title);
  const facts = [
    hit.project && element("span", { class: "ww-project" }, hit.project),
    hit.date && element("span", {}, hit.date),
    hit.kind && element("span", { class: `ww-kind ww-${hit.kind.replace(/\W/g, "")}` }, kindName(hit.kind)),
    hit.source && hit.source !== kindName(hit.kind) && element("span", {}, hit.source),
    hit.model && element("span", {}, filled("decision:model_title", hit.model)),
    hit.isQuiet && element("span", {}, labels[hit.role]),
  ];
  const runs = hit.runs.map(([text, isMatch]) => (isMatch ? element("mark", {}, text) : text));
  const quotation = element("p", { "data-passage": hit.runs.map(([text]) => text).join("") }, hit.caption && `${hit.caption}: `, ...runs);
  return element("li", attributes, link, element("span", { class: "ww-facts" }, ...facts), quotation);
}

// Names each filter and word that nothing has. `searchFor` is given the query with that word mended or left out.
export function adviceOn({ total, unknownWords, unknownFilters }, text, searchFor) {
  const advice = unknownFilters.map((filter) => element("span", {}, filled("unknown_filter", filter)));
  const keywords = fold(text).trim().split(/\s+/);
  const offer = (words, mended) => {
    const button = element("button", { type: "button", class: "ww-mend" }, words);
    button.addEventListener("click", () => searchFor(mended));
    advice.push(button);
  };
  for (const [word, nearest] of unknownWords) {
    advice.push(element("span", {}, filled("unknown_word", word)));
    const others = keywords.filter((other) => other !== word);
    if (nearest) {
      offer(filled("search_instead", nearest), fold(text).replace(new RegExp(`(?<![a-z])${word}(?![a-z])`, "g"), nearest));
    } else if (!total && others.length && keywords.includes(word)) {
      offer(filled("search_without", word), others.join(" "));
    }
  }
  return advice;
}

// Calls back when typing pauses, and never in the middle of an IME composition.
export function onTyping(input, callback) {
  let timer;
  const schedule = (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(callback, 80);
  };
  input.addEventListener("compositionstart", () => clearTimeout(timer));
  input.addEventListener("compositionend", schedule);
  input.addEventListener("input", schedule);
}

// The arrow keys move between the input and whatever is offered in `results`.
export function arrowKeys(area, input, results) {
  area.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [input, ...results.querySelectorAll("a, button:not([hidden])")];
    const place = stops.indexOf(document.activeElement);
    if (!step || event.isComposing || place < 0) return;
    event.preventDefault();
    stops[place + step]?.focus();
  });
}
