// Reading a query into terms. The twin of search/query.py and search/analysis.py.

export const PASSAGE = 512;
export const FILTERS = ["kind", "source", "author", "project", "tag", "topic", "from", "to"];

const MAX_QUERY_CHARS = 500;
const WORD_LETTERS = 11;
const WORD_BASE = 2 ** 32;
const TOKEN = new RegExp(`(-?)(?:(${FILTERS.join("|")}):)?(?:"([^"]*)"|([^ ]+))`, "gu");
const UNITS = /[a-z0-9]+|[ァ-ヺー]+|[一-鿿々]+|[ぁ-ゖ]+|[가-힣]+|[^\x00-\xbf\u2000-\u30ff一-鿿가-힣]+/gu;
const PAIR = /(?=(?![0-9]{2})([ぁ-ゖァ-ヺー一-鿿々가-힣0-9]{2}))/gu;
const WORD_PAIR = /(?<![a-z])(?=([a-z]+) ([a-z]+))/gu;
const COMPOUND = /[a-z0-9]+(?:[-_./][a-z0-9]+)+|[a-z]+[+#]+/gu;
const ONE_WORD = /^(?:[a-z]{3,}|[ァ-ヺー]{3,}|[一-鿿]{2})$/u;
const BRACKETED = /「([^「」]*)」|『([^『』]*)』/gu;
const ACCENTED = /[\u00c0-\u024f\u0300-\u036f\u1e00-\u1eff]/g;
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };
const LIGHT_WEIGHT = 0.5;
const PREFIX_WEIGHT = 0.4;

export const has = (pattern, text) => new RegExp(pattern, "u").test(text);
const distinct = (items) => [...new Map(items.map((i) => [JSON.stringify(i), i])).values()];
const spelled = (text, isPrefix = false) => ({ text, isPrefix });
const term = (spellings, more) => ({ spellings, weight: 1, isRequired: false, isShown: true, isTelling: true, ...more });

function unaccented(accented) {
  const letter = accented.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return PLAIN_LETTERS[letter.toLowerCase()] ?? letter;
}

// The twin of `searchable`. JavaScript has no casefold, and the round trip stands in for it.
export const fold = (text) =>
  text.normalize("NFKC").replace(ACCENTED, unaccented).toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ");

export function parse(text, wording, asQuestion) {
  const cut = [...text].slice(0, MAX_QUERY_CHARS).join("");
  let folded = fold(cut).replace(/[“”]/g, '"').trim().replace(/\s+/g, " ");
  if (!asQuestion && !has(wording.question, folded.replace(BRACKETED, "…"))) folded = folded.replace(BRACKETED, '"$1$2" ');
  const [terms, excluded, filters, words] = [[], [], [], []];
  for (const [token, minus, name, phrase, word] of folded.matchAll(TOKEN)) {
    if (name) filters.push([name, word ?? phrase, !minus]);
    else if (phrase !== undefined) {
      const quoted = phrase.trim();
      if (quoted) (minus ? excluded : terms).push(term([spelled(quoted)], { isRequired: true, word: quoted }));
    } else if (minus && /^[a-z\x80-\u{10ffff}]/u.test(word)) excluded.push(term(inflections(word, wording)));
    else words.push(token);
  }
  const rest = words.join(" ");
  const asked = asQuestion || has(wording.question, rest) ? distinct([...questionTerms(rest, wording)]) : [];
  if (!asked.some((each) => each.isShown)) for (const each of asked) each.isShown = true;
  if (!asked.some((each) => each.isShown && each.isTelling)) for (const each of asked) each.isTelling = true;
  terms.push(...(asked.length ? asked : distinct(words).flatMap((word) => keyword(word, wording))));
  const lean = Object.keys(wording.leans).find((lens) => has(wording.leans[lens], rest));
  return { terms, excluded, filters, lean, isQuestion: asked.length > 0, words: rest };
}

function keyword(word, wording) {
  const forms = inflections(word, wording);
  if (!/.[a-z]$/u.test(word)) return [term(forms, { isRequired: true, word })];
  return [
    term([...forms, spelled(word, true)], { weight: PREFIX_WEIGHT, isRequired: true, word }),
    term(forms, { weight: 1 - PREFIX_WEIGHT, isShown: false }),
  ];
}

function* questionTerms(question, wording) {
  const text = question.replace(new RegExp(wording.asking, "gu"), " ");
  for (const unit of text.match(UNITS) ?? []) {
    if (wording.fillers.includes(unit) || /^[ぁ-ゖ]/.test(unit)) continue;
    const forms = inflections(unit, wording);
    const word = ONE_WORD.test(unit) ? unit : undefined;
    const weight = /^[a-z0-9]/.test(unit) ? 1 : [...unit].length === 1 ? 0.5 : 0.7;
    const root = unit.match(`^${wording.root}$`)?.[1];
    if (forms.some((form) => wording.light.includes(form.text))) {
      yield term(forms, { weight: weight * LIGHT_WEIGHT, isTelling: false });
    } else if (root) {
      yield term([...forms, spelled(root, true)], { weight: PREFIX_WEIGHT, word });
      yield term(forms, { weight: 1 - PREFIX_WEIGHT, isShown: false });
    } else yield term(forms, { weight, word });
  }
  for (const [, single, double] of text.matchAll(BRACKETED)) {
    const phrase = (single ?? double).trim();
    if (phrase) yield term([spelled(phrase)], { weight: 0.5 });
  }
  for (const compound of text.match(COMPOUND) ?? []) yield term([spelled(compound)]);
  for (const [, first, second] of text.matchAll(WORD_PAIR)) {
    if (wording.fillers.includes(first) || wording.fillers.includes(second)) continue;
    const forms = inflections(second, wording).map((form) => spelled(`${first} ${form.text}`));
    yield term(forms, { weight: 0.5, isShown: false });
  }
  const isShown = !/[ぁ-ゖァ-ヺ]/.test(text);
  for (const [, pair] of text.matchAll(PAIR)) {
    const weight = [0.3, 0.25, 0.15][pair.match(/[ぁ-ゖ]/g)?.length ?? 0];
    if (!wording.fillers.includes(pair)) yield term([spelled(pair)], { weight, isShown, isTelling: !wording.light.includes(pair) });
  }
}

function inflections(word, wording) {
  const rewrite = (words, rules) => [
    ...words,
    ...words.flatMap((w) => rules.filter(([p]) => has(p, w)).map(([p, into]) => w.replace(new RegExp(p), into))),
  ];
  let words = [word];
  if (/^[a-z]{3,}$/.test(word)) {
    words = rewrite(words, wording.stems);
    words.push(...wording.irregular.filter((group) => group.some((w) => words.includes(w))).flat());
    words = rewrite(words, wording.forms);
  } else if (/[가-힣]/.test(word)) words = rewrite(words, wording.particles);
  return distinct(words).map((text) => spelled(text));
}

// Yields [offset, lowest key, key past the highest]. The text stands where all of them do.
export function* probes({ text, isPrefix }) {
  const codes = [...text].map((c) => c.codePointAt(0)).map((c) => Math.max(32, c > 0xffff ? 0xd800 + (c % 2048) : c));
  const narrow = String.fromCharCode(...codes);
  for (const { 0: word, index } of narrow.matchAll(new RegExp(`[a-z]{1,${WORD_LETTERS}}`, "g"))) {
    let [key, width] = [0, 1];
    for (let letter = 0; letter < WORD_LETTERS; letter++) {
      key = key * 27 + (letter < word.length ? word.charCodeAt(letter) - 96 : 0);
      if (letter >= word.length && isPrefix && index + word.length === codes.length) width *= 27;
    }
    yield [index, WORD_BASE + key, WORD_BASE + key + width];
  }
  let covered = 0;
  for (let [place, code] of codes.entries()) {
    if (/[ a-z]/.test(narrow[place]) || (place < covered && narrow[place + 1] !== " ")) continue;
    if (place + 1 === codes.length) {
      if (!place || narrow[place - 1] === " ") {
        yield [place, code * 65536, (code + 1) * 65536];
        continue;
      }
      place--;
    }
    const key = codes[place] * 65536 + codes[place + 1];
    yield [place, key, key + 1];
    covered = place + 2;
  }
}
