// On every page: the header's search box, and opening the turn that a link points to.
import labels from "./labels.js";

function addSearchBox() {
  const header = document.querySelector(".md-header__inner");
  if (!header || document.getElementById("ww-search")) return;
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
  header.insertBefore(form, header.querySelector(".md-header__source"));
  input.addEventListener("input", (event) => (form.dataset.composing = event.isComposing ? "yes" : ""));
  input.addEventListener("focus", async () => (await import("./search.js")).suggest(form), { once: true });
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

addSearchBox();
openTarget();
if (document.querySelector(".ww-diagram")) import("./diagrams.js").then(({ drawDiagrams }) => drawDiagrams());
addEventListener("keydown", focusOnSlash);
addEventListener("hashchange", openTarget);
