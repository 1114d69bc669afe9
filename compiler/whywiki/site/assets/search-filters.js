// Which records meet a query's filters. The twin of search/filters.py.
import { fold } from "./search-query.js";

const plainName = (name) => fold(name).replace(/^#|[ _-]/g, "");
const isDayFilter = (name) => name === "from" || name === "to";

// Values of one filter are alternatives. Different filters must all hold.
export async function meeting(index, conditions) {
  const [wanted, refused] = [{}, []];
  for (const [name, value, mustHold] of conditions) {
    (mustHold ? (wanted[name] ??= []) : refused).push(await membersOf(index, name, value));
  }
  return (document) => {
    const any = (tests) => tests.some((test) => test(document));
    return Object.values(wanted).every(any) && !any(refused);
  };
}

// The filters whose value no record has, or is no date.
export async function unknownFilters(index, conditions) {
  const records = [...index.manifest.kindOf.keys()];
  const unknown = [];
  for (const [name, value] of conditions) {
    const isKnown = isDayFilter(name) ? dayOf(value) : records.some(await membersOf(index, name, value));
    if (!isKnown) unknown.push(`${name}:${value}`);
  }
  return unknown;
}

export function ofKinds({ manifest }, kinds) {
  const wanted = manifest.kinds.map((kind) => kinds.map(fold).includes(fold(kind)));
  return (document) => wanted[manifest.kindOf[document]];
}

async function membersOf(index, name, value) {
  if (name === "kind") return ofKinds(index, [value]);
  const { dates, values, formerProjects } = await index.facets();
  if (isDayFilter(name)) {
    const limit = dayOf(value);
    return (document) => {
      const day = limit ? dates[document].slice(0, limit.length) : "";
      return day !== "" && (name === "from" ? day >= limit : day <= limit);
    };
  }
  for (const [former, present] of Object.entries(formerProjects)) {
    if (["project", "topic"].includes(name) && plainName(former) === plainName(value)) value = present;
  }
  const named = Object.entries(values[name] ?? {}).filter(([written]) => plainName(written) === plainName(value));
  const members = new Set(named.flatMap(([, documents]) => documents));
  return (document) => members.has(document);
}

// `2026-04` and `2026/4` stand for the whole month.
function dayOf(value) {
  const day = (value.match(/[0-9]+/g) ?? []).map((part) => part.padStart(2, "0")).join("-");
  return /^[0-9]{4}/.test(day) ? day : null;
}
