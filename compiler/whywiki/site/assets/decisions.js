// Filters for the log of decisions. The address holds them, so a filtered log can be linked to.

const PER_PAGE = 100;
const CHOICES = ["project", "topic", "status", "by"];
const { labels, decisions } = await (await fetch("log.json")).json();

// Children are nodes or text. No recorded text is ever parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const fold = (text) => text.normalize("NFKC").toLowerCase();
const valuesOf = (decision, name) => [decision[name] ?? []].flat();

function control(name) {
  if (!CHOICES.includes(name)) return element("input", { name, type: name === "words" ? "search" : "date" });
  const values = [...new Set(decisions.flatMap((decision) => valuesOf(decision, name)))].sort();
  const options = values.map((value) => new Option(labels[`${name}:${value}`] ?? value, value));
  return values.length ? element("select", { name }, new Option(labels.any, ""), ...options) : null;
}

function matches(decision, { words = "", from, to, ...chosen }) {
  const isInRange = (!from || decision.date >= from) && (!to || (decision.date && decision.date <= to));
  return (
    isInRange &&
    Object.entries(chosen).every(([name, value]) => valuesOf(decision, name).includes(value)) &&
    fold(words).split(" ").every((word) => !word || fold(`${decision.title} ${decision.reason ?? ""}`).includes(word))
  );
}

function row({ id, title, date, status, project, by, reason }) {
  const facts = [date ?? labels.undated, project, by === "agent" && labels["by:agent"]];
  return element(
    "li",
    {},
    element("a", { href: `${id}/` }, title),
    element(
      "span",
      { className: "ww-facts" },
      element("span", { className: `ww-kind ww-${status}` }, labels[`status:${status}`]),
      ...facts.map((fact) => fact && element("span", {}, fact)),
    ),
    reason && element("blockquote", {}, reason),
  );
}

const section = document.querySelector(".ww-decisions");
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
  const chosen = [...new FormData(form)].filter(([, value]) => value);
  const filters = Object.fromEntries(chosen);
  found = decisions.filter((decision) => matches(decision, filters));
  const counted = found.length === 1 ? labels.decision_count_1 : labels.decision_count;
  count.textContent = chosen.length ? counted.replace("{:,}", found.length.toLocaleString("en")) : "";
  history.replaceState(null, "", chosen.length ? `?${new URLSearchParams(chosen)}` : location.pathname);
  list.replaceChildren();
  showMore();
}

for (const name of ["words", ...CHOICES, "from", "to"]) {
  const input = control(name);
  if (!input) continue;
  input.value = new URLSearchParams(location.search).get(name) ?? "";
  form.firstChild.append(element("label", {}, labels[`filter:${name}`], input));
}
form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", showMore);
section.before(form, count);
section.after(more);
document.querySelector(".ww-pager")?.remove();
update();
