// The projects that a question names. The twin of search/scope.py.
import { fold } from "./search-query.js";

const NAME_WEIGHT = 0.25;

const spaced = (text) => ` ${text.match(/[a-z0-9_-]+|[^\x00-\x7f]/gu)?.join(" ") ?? ""} `;
const isWithin = (part, whole) => spaced(part).trim() && spaced(whole).includes(spaced(part));

export const namedProjects = (query, projects) => projects.filter((name) => query.isQuestion && isWithin(fold(name), query.words));

export function lightenNames(query, projects) {
  const names = namedProjects(query, projects).map(fold).flatMap((name) => [name, name.replace(/[_-]/g, " ")]);
  for (const term of query.terms) {
    if (names.some((name) => isWithin(term.spellings[0].text, name))) term.weight *= NAME_WEIGHT;
  }
}
