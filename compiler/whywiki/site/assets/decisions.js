// Filters for the log of decisions. The address holds them, so a filtered log can be linked to.
import { formerPlace, keepPlace, returnTo } from "./place.js";

const PER_PAGE = 100;
const CHOICES = ["weight", "project", "topic", "status", "by"];
const FILTERS = ["words", ...CHOICES, "from", "to"];
const SUBJECTS = ["words", "project", "topic"];
let labels, decisions, formerProjects;
// The filters in force. They are not read back from the form, whose fields drop what they do not know.
let params;

// Children are nodes or text. No recorded text is ever parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const fold = (text) => text.normalize("NFKC").toLowerCase();
const filled = (key, words) => labels[key].split("{}").join(words);
const rank = (decision) => ({ major: 1, minor: -1 })[decision.weight] ?? 0;
const valuesOf = (decision, name) => [decision[name] ?? []].flat();

function control(name) {
  const written = params.getAll(name).join(name === "words" ? " " : ", ");
  if (!CHOICES.includes(name)) {
    const input = element("input", { name, type: name === "words" ? "search" : "date", value: written });
    return input.value === written ? input : element("input", { name, type: "text", value: written });
  }
  const known = decisions.flatMap((decision) => valuesOf(decision, name));
  const values = [...new Set([...known, written])].filter(Boolean).sort();
  if (!values.length) return null;
  const options = values.map((value) => new Option(labels[`${name}:${value}`] ?? value, value, false, value === written));
  return element("select", { name }, new Option(labels.any, ""), ...options);
}

function meets(decision, name, value) {
  if (["project", "topic"].includes(name) && Object.hasOwn(formerProjects, fold(value))) value = formerProjects[fold(value)];
  if (CHOICES.includes(name)) return valuesOf(decision, name).some((own) => fold(own) === fold(value));
  if (name === "words") {
    const text = fold(`${decision.title} ${decision.reason ?? ""}`);
    return fold(value).split(" ").every((word) => text.includes(word));
  }
  // `2026-04` and `2026/4` stand for the whole month. What is no date matches nothing.
  const limit = (fold(value).match(/[0-9]+/g) ?? []).map((part) => part.padStart(2, "0")).join("-");
  const day = (decision.date ?? "").slice(0, limit.length);
  return /^[0-9]{4}/.test(limit) && day !== "" && (name === "from" ? day >= limit : day <= limit);
}

// Values of one filter are alternatives. Different filters must all hold.
const matches = (decision) =>
  [...params.keys()].every((name) => params.getAll(name).some((value) => meets(decision, name, value)));

// Names each value of a filter that no decision has, since it may be a slip.
function adviceOn(chosen) {
  const unknown = chosen.filter(([name, value]) => !decisions.some((decision) => meets(decision, name, value)));
  return unknown.map(([name, value]) => filled("decision:unknown_filter", `${name}:${value}`));
}

function row({ id, title, model, date, standing, weight, project, by, reason }) {
  const facts = [date ?? labels.undated, project, by === "agent" && labels["by:agent"], model && filled("decision:model_title", model)];
  return element(
    "li",
    {},
    element("a", { href: `${id}/` }, title),
    element(
      "span",
      { className: "ww-facts" },
      element("span", { className: `ww-kind ww-${standing}` }, labels[`status:${standing}`]),
      weight === "major" && element("span", { className: "ww-kind ww-major" }, labels["weight:major"]),
      ...facts.map((fact) => fact && element("span", {}, fact)),
    ),
    reason && element("blockquote", {}, reason),
  );
}

function addFilters(section) {
  const list = section.querySelector("ul");
  const count = element("p", { className: "ww-status", role: "status" });
  const more = element("button", { className: "md-button", type: "button" }, labels.more);
  const form = element("form", { className: "ww-filters" }, element("div", {}));
  let found = [];

  function showMore() {
    list.append(...found.slice(list.children.length, list.children.length + PER_PAGE).map(row));
    more.hidden = list.children.length >= found.length;
  }

  function update() {
    const chosen = [...params];
    found = decisions.filter(matches);
    // Someone who asks about a subject wants what shaped it first.
    const isByWeight = SUBJECTS.some((name) => params.has(name)) && found.some(rank);
    if (isByWeight) found.sort((a, b) => rank(b) - rank(a));
    section.querySelector("h2").textContent = isByWeight ? labels.major_first : labels.newest;
    const counted = found.length === 1 ? labels.decision_count_1 : labels.decision_count;
    const total = counted.replace("{:,}", found.length.toLocaleString("en"));
    count.textContent = chosen.length ? [total, ...adviceOn(chosen.filter(([name]) => name !== "words"))].join(" · ") : "";
    history.replaceState(null, "", chosen.length ? `?${params}` : location.pathname);
    list.replaceChildren();
    showMore();
  }

  for (const name of FILTERS) {
    const input = control(name);
    if (!input) continue;
    form.firstChild.append(element("label", {}, labels[`filter:${name}`], input));
  }
  form.addEventListener("input", ({ target }) => {
    if (target.value) params.set(target.name, target.value);
    else params.delete(target.name);
    update();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", showMore);
  section.before(form, count);
  section.after(more);
  document.querySelector(".ww-pager")?.remove();
  const place = formerPlace();
  update();
  keepPlace(list, () => list.children.length);
  if (!place) return;
  while (!more.hidden && list.children.length < place.length) showMore();
  returnTo(place, list);
}

async function startPage() {
  const isLog = document.querySelector(".ww script[src$='/decisions.js']");
  const section = document.querySelector(".ww-decisions");
  if (!isLog || section.dataset.started) return;
  section.dataset.started = "yes";
  ({ labels, decisions, formerProjects } = await (await fetch("log.json", { cache: "no-cache" })).json());
  if (!section.isConnected) return;
  const written = [...new URLSearchParams(location.search)];
  params = new URLSearchParams(written.filter(([name, value]) => FILTERS.includes(name) && value));
  addFilters(section);
}

// A module runs once, but under navigation.instant the theme may bring the log back many times.
if (window.document$) document$.subscribe(startPage);
else startPage();
