// Reading the index's files, fetching only those that a query needs. The twin of search/index.py.
import { probes } from "./search-query.js";

const PASSAGES_PER_PIECE = 8;
const STAMP_BYTES = 4;
const ADLER_MODULUS = 65521;

// How many of the ascending numbers are below `value`.
export function below(numbers, value) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Index {
  #files = new Map();

  static async open(folder) {
    const response = await fetch(new URL("manifest", folder), { cache: "no-cache" });
    return new Index(folder, await unpack(await bytesOf(response)));
  }

  constructor(folder, manifest) {
    this.folder = folder;
    this.manifest = manifest;
    this.recordCount = manifest.kindOf.length;
    this.starts = startsOf(manifest.passages);
    this.quietStarts = manifest.quiet.map((count, document) => this.starts[document + 1] - count);
    this.firstSections = startsOf(manifest.cuts.map((own) => 1 + own.length));
    this.sectionStarts = manifest.cuts.flatMap((own, document) => [0, ...own].map((cut) => this.starts[document] + cut));
    this.sectionLengths = manifest.roots.map((root) => root * root);
    this.firstPieces = startsOf(manifest.passages.map((count) => Math.ceil(count / PASSAGES_PER_PIECE)));
    this.volumeStarts = startsOf(manifest.volumes.map(([, size]) => size));
    this.firstKeys = startsOf(manifest.shards).slice(1);
  }

  facets() {
    return this.#read("facets", unpack);
  }

  async positions(term) {
    return union(await Promise.all(term.spellings.map((spelling) => this.#spelled(spelling))));
  }

  vocabulary(letter) {
    return this.#read(`v${letter.charCodeAt(0) - "a".charCodeAt(0)}`, unpack);
  }

  isSaid(document, place) {
    return this.starts[document] + place < this.quietStarts[document];
  }

  // The passage that stands `place` after a document's heading.
  async passage(document, place) {
    const [card, passages, captions, titles] = await this.#piece(document, Math.floor(place / PASSAGES_PER_PIECE));
    const [url, title, date, kind, source, titleModel] = card;
    const [anchor, role, text, number, isInCode, isSignpost] = passages[place % PASSAGES_PER_PIECE];
    const [episode, model = titleModel] = titles[number] ?? [];
    return { url, title, date, kind, source, anchor, role, text, episode, model, isInCode, isSignpost, caption: captions[anchor] };
  }

  async outline(document) {
    const [episodes, answers, leads] = (await this.#piece(document, 0)).at(-1) ?? [];
    return { episodes, answers, leads };
  }

  async #piece(document, number) {
    const volume = below(this.volumeStarts, document + 1) - 1;
    const before = this.firstPieces[document] - this.firstPieces[this.volumeStarts[volume]];
    const piece = before + number;
    const { volumes, piecesPerFile } = this.manifest;
    const [label, , stamp] = volumes[volume];
    const name = `t${label}-${Math.floor(piece / piecesPerFile)}`;
    const isOwn = (bytes) => bytes.length > STAMP_BYTES && new DataView(bytes.buffer).getUint32(0, true) === stamp;
    let data;
    let rest = await this.#read(name, (bytes) => bytes.subarray(STAMP_BYTES), isOwn);
    for (let slot = 0; slot <= piece % piecesPerFile; slot++) [data, rest] = splitSized(rest);
    return unpack(data);
  }

  async #spelled(spelling) {
    const shifted = async ([offset, low, high]) => (await this.#range(low, high)).map((at) => at - offset);
    const lists = await Promise.all([...probes(spelling)].map(shifted));
    lists.sort((a, b) => a.length - b.length);
    return lists.length ? lists.reduce((short, long) => short.filter((at) => long[below(long, at)] === at)) : [];
  }

  async #range(low, high) {
    const shards = [];
    for (let n = Math.max(0, below(this.firstKeys, low + 1) - 1); this.firstKeys[n] < high; n++) {
      shards.push(this.#read(`w${n}`, (bytes) => readShard(bytes, this.firstKeys[n])));
    }
    const lists = [];
    for (const { keys, offsets, data } of await Promise.all(shards)) {
      for (let place = below(keys, low); keys[place] < high; place++) {
        lists.push(startsOf(varints(data.subarray(offsets[place], offsets[place + 1]))).subarray(1));
      }
    }
    return union(lists);
  }

  #hasChecksum(name, bytes) {
    const [, series, number] = name.match(/^(.*?)(\d*)$/);
    return checksum(bytes) === this.manifest.checks[series][Number(number)];
  }

  // `isOwn` tells a file of this build from one of another.
  #read(name, convert, isOwn = (bytes) => this.#hasChecksum(name, bytes)) {
    if (!this.#files.has(name)) this.#files.set(name, this.#fetch(name, isOwn).then(convert));
    return this.#files.get(name);
  }

  // A host has one build's files whatever the address asks for, and a cache may hold any build's.
  async #fetch(name, isOwn) {
    const url = new URL(`${name}?v=${this.manifest.version}`, this.folder);
    for (const cache of ["default", "reload"]) {
      const response = await fetch(url, { cache });
      const bytes = new Uint8Array(await response.arrayBuffer());
      if (response.ok && isOwn(bytes)) return bytes;
    }
    throw new Error(`${url} is missing, or is from another build`);
  }
}

// The upper half of Adler-32.
function checksum(bytes) {
  let [sum, sumOfSums] = [1, 0];
  for (let place = 0; place < bytes.length; place++) {
    sum = (sum + bytes[place]) % ADLER_MODULUS;
    sumOfSums = (sumOfSums + sum) % ADLER_MODULUS;
  }
  return sumOfSums;
}

async function bytesOf(response) {
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

function unpack(bytes) {
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

function splitSized(bytes) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [bytes.subarray(4, end), bytes.subarray(end)];
}

function readShard(bytes, firstKey) {
  const [table, data] = splitSized(bytes);
  const numbers = varints(table);
  const keys = startsOf(numbers.filter((_, n) => n % 2 === 0)).subarray(1).map((key) => key + firstKey);
  return { keys, offsets: startsOf(numbers.filter((_, n) => n % 2)), data };
}

function varints(bytes) {
  const numbers = [];
  for (let place = 0, value = 0, scale = 1; place < bytes.length; place++) {
    value += (bytes[place] & 127) * scale;
    scale *= 128;
    if (bytes[place] < 128) {
      numbers.push(value);
      value = 0;
      scale = 1;
    }
  }
  return numbers;
}

function startsOf(sizes) {
  const starts = new Float64Array(sizes.length + 1);
  for (let n = 0; n < sizes.length; n++) starts[n + 1] = starts[n] + sizes[n];
  return starts;
}

function union(all) {
  const lists = all.filter((list) => list.length);
  if (lists.length < 2) return lists[0] ?? [];
  const starts = startsOf(lists.map((list) => list.length));
  const merged = new Float64Array(starts.at(-1));
  lists.forEach((list, n) => merged.set(list, starts[n]));
  return merged.sort().filter((at, n) => at !== merged[n - 1]);
}
