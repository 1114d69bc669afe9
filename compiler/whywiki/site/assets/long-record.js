// A long record has several pages, and links name only the first. This finds the one that is meant.

const MARKUP = /<[^>]*>|&#?\w+;/g;

// The address of the page that holds the anchor of this one's address, or null if none does.
// A turn may itself run over several pages. `rank` then rates each one's text: 0 is a sure match.
export async function pageWithAnchor(pager, rank) {
  const anchor = decodeURIComponent(location.hash.slice(1));
  const pages = await (await fetch(pager.dataset.anchors, { cache: "no-cache" })).json();
  const holding = (wanted) => Object.keys(pages).filter((url) => pages[url].includes(wanted));
  const urls = holding(anchor).length ? holding(anchor) : holding(anchor.split("-")[0]);
  const addresses = urls.map((url) => new URL(`../../${url}${location.search}${location.hash}`, location.href).href);
  let best = { address: addresses[0] ?? null, rank: Infinity };
  for (const address of rank && addresses.length > 1 ? addresses : []) {
    const html = await (await fetch(address)).text();
    const own = rank(html.slice(html.indexOf('class="ww-turn ')).replace(MARKUP, ""));
    if (own >= 0 && own < best.rank) best = { address, rank: own };
    if (own === 0) break;
  }
  return best.address;
}
