// Opening the turn that a link points to, with the words that led there marked and in view.
import { holdStill } from "./scrolling.js";

const SOUGHT_KEY = "whywiki-marks";
const NOT_A_LETTER = /[^\p{L}\p{N}]/gu;
const SURE_LETTERS = 24; // as many of a quotation's letters find it, if the whole does not
const EDGE = 48; // pixels to keep between the words and either end of the view

// `words` are marked wherever they stand, and `passage` tells which of those places was meant.
// With no words, the passage itself is marked.
function seek(link, words, passage) {
  sessionStorage.setItem(SOUGHT_KEY, JSON.stringify({ url: link.href, words, passage }));
}

// Notes what a followed search hit or quotation says, for the page that it leads to.
export function noteSought({ target }) {
  const link = target.closest("a[href*='#']");
  if (!link) return;
  const snippet = link.closest("#ww-search li, .ww-suggestions li")?.querySelector("p");
  if (snippet) {
    const words = Array.from(snippet.querySelectorAll("mark"), (found) => found.textContent);
    seek(link, words.length ? words : null, snippet.dataset.passage);
    return;
  }
  const quotation = link.closest(".ww-section li")?.querySelector("blockquote a");
  if (quotation?.href === link.href) seek(link, [], quotation.textContent);
}

export function openTarget() {
  const pager = document.querySelector(".ww-pager[data-anchors]");
  if (pager && location.hash) openInLongRecord(pager);
  else openHere();
}

function targetHere() {
  return document.getElementById(location.hash.slice(1)) ?? document.querySelector(":target");
}

function soughtHere() {
  const sought = JSON.parse(sessionStorage.getItem(SOUGHT_KEY));
  return sought?.url === location.href ? sought : null;
}

// The anchor, or the passage within its turn, may be on another of the record's pages.
async function openInLongRecord(pager) {
  const [start, sought] = [location.href, soughtHere()];
  const passage = sought && !sought.isOnPage ? sought.passage : null;
  if (targetHere() && !passage) return openHere();
  const { pageWithAnchor } = await import("./long-record.js");
  const rank = (text) => {
    const letters = text.replace(NOT_A_LETTER, "");
    return lettersToFind(passage).findIndex((wanted) => letters.includes(wanted));
  };
  const url = await pageWithAnchor(pager, passage && rank);
  if (location.href !== start) return; // the reader has gone on
  if (!url || url === start) return openHere();
  if (sought) sessionStorage.setItem(SOUGHT_KEY, JSON.stringify({ ...sought, url, isOnPage: true }));
  location.replace(url);
}

function openHere() {
  const target = targetHere();
  if (!target) return;
  const sought = soughtHere();
  const isUnfolded = unfold(target);
  if (!sought) {
    if (isUnfolded) target.scrollIntoView();
    return;
  }
  sessionStorage.removeItem(SOUGHT_KEY);
  // A compiled page's anchor is the heading of a section.
  const scope = target.matches(".ww-section > h2") ? target.parentElement : target;
  const found = (sought.words && markIn(scope, sought)) ?? target;
  unfold(found);
  const start = scope !== target && location.pathname.includes("/decisions/") ? keepTitle(found, target) : target;
  holdStill(() => bringIntoView(found, start), found);
}

// Opens the folds around a node, and says whether it lies in any.
function unfold(node) {
  const first = node.closest("details");
  for (let fold = first; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  return Boolean(first);
}

// An option that was not chosen must not be read without its decision's title and status.
// Returns what to show above the words: the page's top, or else `heading` under a pinned title.
function keepTitle(found, heading) {
  const title = document.querySelector(".ww-title");
  if (found.getBoundingClientRect().bottom + scrollY < innerHeight - EDGE) return document.body;
  const pinned = Object.assign(document.createElement("div"), { className: "ww-pinned" });
  title.before(pinned);
  pinned.append(title, title.nextElementSibling);
  return heading;
}

// Shows `found`, and also `start` if both fit.
function bringIntoView(found, start) {
  const covers = [...document.querySelectorAll(".md-header, .ww-pinned")];
  const ceiling = Math.max(0, ...covers.map((cover) => cover.getBoundingClientRect().bottom));
  const { top, left, right } = found.getBoundingClientRect();
  const startTop = start.getBoundingClientRect().top;
  if (right > innerWidth || left < 0) found.scrollIntoView({ block: "nearest", inline: "center" });
  if (start === document.body) scrollTo(0, 0);
  else if (top - startTop < innerHeight - ceiling - 2 * EDGE) scrollBy(0, startTop - ceiling - EDGE / 2);
  else scrollBy(0, top - innerHeight / 2);
}

// Marks what was sought in `scope`, and returns the mark to show.
function markIn(scope, { words, passage }) {
  for (const former of scope.querySelectorAll(".ww-found")) former.replaceWith(...former.childNodes);
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) if (!walker.currentNode.parentElement.closest(".ww-who, math")) nodes.push(walker.currentNode);
  const text = nodes.map((node) => node.data).join("");
  const place = spanOf(passage, text);
  const spans = words.length ? spansOf(words, text) : [place].filter(Boolean);
  const marks = markSpans(nodes, spans);
  return (marks.find(({ end }) => end > place?.start) ?? marks[0])?.mark;
}

function spansOf(words, text) {
  const escaped = words.map((word) => word.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(" ", "\\s+"));
  const pattern = new RegExp(escaped.filter(Boolean).sort((a, b) => b.length - a.length).join("|") || "(?!)", "gi");
  return Array.from(text.matchAll(pattern), (found) => ({ start: found.index, end: found.index + found[0].length }));
}

// Where a quotation stands. Only letters are compared, since the page has lost Markdown's marks.
function spanOf(quotation, text) {
  const blanked = text.replace(NOT_A_LETTER, (sign) => " ".repeat(sign.length));
  const offsets = Array.from(blanked.matchAll(/[^ ]/g), (found) => found.index);
  const letters = blanked.replaceAll(" ", "");
  for (const wanted of lettersToFind(quotation)) {
    const at = letters.indexOf(wanted);
    if (at >= 0) return { start: offsets[at], end: offsets[at + wanted.length - 1] + 1 };
  }
  return null;
}

// A quotation's letters, and then those of either end.
function lettersToFind(quotation) {
  const whole = quotation.replace(NOT_A_LETTER, "");
  return whole ? [whole, whole.slice(0, SURE_LETTERS), whole.slice(-SURE_LETTERS)] : [];
}

// `spans` are in order, and count through the text of all the nodes. One may cross several nodes.
function markSpans(nodes, spans) {
  const marks = [];
  let [offset, next] = [0, 0];
  for (const node of nodes) {
    const { data } = node;
    const pieces = [];
    let done = 0;
    while (next < spans.length && spans[next].start < offset + data.length) {
      const { start, end } = spans[next];
      const [from, to] = [Math.max(0, start - offset), Math.min(data.length, end - offset)];
      const mark = Object.assign(document.createElement("mark"), { className: "ww-found", textContent: data.slice(from, to) });
      if (mark.textContent.trim()) {
        pieces.push(data.slice(done, from), mark);
        marks.push({ mark, end });
        done = to;
      }
      if (end > offset + data.length) break;
      next++;
    }
    if (pieces.length) node.replaceWith(...pieces, data.slice(done));
    offset += data.length;
  }
  return marks;
}
