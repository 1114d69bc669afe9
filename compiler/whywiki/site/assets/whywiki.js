// On every page: the header's search box, and opening the turn that a link points to.
import labels from "./labels.js";
import { noteSought, openTarget } from "./landing.js";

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

// On the "not found" page at a decision's address: go to the turn that it was found in.
async function followFormerAddress() {
  const root = new URL("../../", import.meta.url);
  const path = location.pathname.slice(root.pathname.length);
  const [, id] = path.match(/^decisions\/([0-9a-f]{10})(?:-[0-9a-f]+)?(?:\/|\/index\.html)?$/) ?? [];
  if (!id || document.querySelector(".ww-title")) return;
  const response = await fetch(new URL(`decisions/former/${id[0]}.txt`, root), { cache: "no-cache" });
  const lines = response.ok ? (await response.text()).split("\n") : [];
  const [record, ...places] = lines.find((line) => line.includes(` ${id}#`))?.split(" ") ?? [];
  const anchor = places.find((place) => place.startsWith(id))?.slice(id.length);
  if (anchor) location.replace(new URL(`records/${record}/${anchor}`, root));
}

function startPage() {
  const header = document.querySelector(".md-header__inner");
  box.remove(); // which also closes its suggestions
  if (document.getElementById("ww-search")) import("./search.js").then(({ showSearchPage }) => showSearchPage());
  else header?.insertBefore(box, header.querySelector(".md-header__source"));
  if (document.querySelector(".ww-diagram")) import("./diagrams.js").then(({ drawDiagrams }) => drawDiagrams());
  openTarget();
  followFormerAddress();
}

const box = searchBox();
// Under navigation.instant the theme keeps the header and the scripts, and announces each new page.
document.addEventListener("DOMContentLoaded", () => (window.document$ ? document$.subscribe(startPage) : startPage()), { once: true });
addEventListener("keydown", focusOnSlash);
addEventListener("click", noteSought, { capture: true });
addEventListener("hashchange", openTarget);
