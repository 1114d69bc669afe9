// The browser and the theme each scroll once more as a page loads, and late pictures move its text.

const HOLD_AFTER_LOAD_MS = 1000;
const READER_MOVES = ["wheel", "touchstart", "pointerdown", "keydown", "hashchange"];

// Calls `adjust` on every frame until the page has settled, `node` is gone or the reader takes over.
export function holdStill(adjust, node) {
  const holding = new AbortController();
  const { signal } = holding;
  const release = () => holding.abort();
  const releaseSoon = () => setTimeout(release, HOLD_AFTER_LOAD_MS);
  for (const move of READER_MOVES) addEventListener(move, release, { signal, passive: true });
  if (document.readyState === "complete") releaseSoon();
  else addEventListener("load", releaseSoon, { signal });
  const hold = () => {
    if (signal.aborted || !node.isConnected) return;
    adjust();
    requestAnimationFrame(hold);
  };
  hold();
}
