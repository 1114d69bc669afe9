// On every page: the header's search box, and opening the turn that a link points to.
import labels from "./labels.js";

function searchBox() {
  const form = Object.assign(document.createElement("form"), {
    className: "ww-box",
    role: "search",
    action: new URL("../../search/", import.meta.url),
  });
  const input = Object.assign(document.createElement("input"), {
    type: "search",
    name: "q",
    placeholder: labels.search,
    ariaLabel: labels.search,
    autocomplete: "off",
  });
  form.append(input);
  input.addEventListener("input", (event) => (form.dataset.composing = event.isComposing ? "yes" : ""));
  input.addEventListener("focus", async () => (await import("./search.js")).suggest(form), { once: true });
  return form;
}

function focusOnSlash(event) {
  if (event.key !== "/" || event.target.closest("input, select, textarea")) return;
  event.preventDefault();
  document.querySelector("input[name=q]")?.focus();
}

function openTarget() {
  const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  const [url, words] = JSON.parse(sessionStorage.getItem("whywiki-marks") ?? "[]");
  const [first] = url === location.href && !target.querySelector(".ww-found") ? mark(target, words) : [];
  const distance = first ? first.getBoundingClientRect().top - target.getBoundingClientRect().top : 0;
  if (distance > innerHeight * 0.6) first.scrollIntoView({ block: "center" });
  else target.scrollIntoView();
}

function mark(target, words) {
  const escaped = words.filter((word) => word.trim()).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!escaped.length) return [];
  const pattern = new RegExp(`(${escaped.sort((a, b) => b.length - a.length).join("|")})`, "i");
  const walker = document.createTreeWalker(target, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) if (pattern.test(walker.currentNode.data)) texts.push(walker.currentNode);
  const marked = (text) => Object.assign(document.createElement("mark"), { className: "ww-found", textContent: text });
  for (const text of texts) text.replaceWith(...text.data.split(pattern).map((run, n) => (n % 2 ? marked(run) : run)));
  return target.querySelectorAll(".ww-found");
}

function startPage() {
  const header = document.querySelector(".md-header__inner");
  box.remove(); // which also closes its suggestions
  if (document.getElementById("ww-search")) import("./search.js").then(({ showSearchPage }) => showSearchPage());
  else header?.insertBefore(box, header.querySelector(".md-header__source"));
  if (document.querySelector(".ww-diagram")) import("./diagrams.js").then(({ drawDiagrams }) => drawDiagrams());
  openTarget();
}

const box = searchBox();
// Under navigation.instant the theme keeps the header and the scripts, and announces each new page.
if (window.document$) document$.subscribe(startPage);
else startPage();
addEventListener("keydown", focusOnSlash);
addEventListener("hashchange", openTarget);
