// Draws a page's Mermaid diagrams.
//
// Their text is nobody's to trust. So Mermaid runs in a worker, which has no page to touch, and
// its drawing is shown as a picture, in which a browser runs no script and fetches nothing.

const SECONDS_PER_DIAGRAM = 20;
const WORKER = `
  importScripts(${JSON.stringify(new URL("mermaid.min.js", import.meta.url))});
  onmessage = async ({ data: { text, theme } }) => {
    mermaid.initialize({ theme, securityLevel: "strict", htmlLabels: false });
    postMessage(await mermaid.render("diagram", text).then(({ svg }) => svg, () => null));
  };`;
const FRONTMATTER = /^\s*---\n[^]*?\n---\n/;
const DIRECTIVE = /%%\{[^]*?(?:\}%%|$)/g;
// Narrow, because in a mind map or a Gantt chart "style guide" and "click here" are someone's words.
const STYLE = /(?<=^|;)[ \t]*(?:style|classDef|linkStyle) +[\w,-]+ +(?:fill|stroke|color|font|opacity|background)[\w-]*:[^;\n]*;?/gm;
const LINK = /^[ \t]*click +[\w-]+ +(?:"|href |call ).*/gm;
const IMAGE = /<image\b[^>]*\/>/g;

// The title is the one setting that says something about the subject.
function withoutSettings(text) {
  const title = text.match(FRONTMATTER)?.[0].match(/^title:.*\n/m);
  const body = text.replace(FRONTMATTER, "").replace(DIRECTIVE, "").replace(STYLE, "").replace(LINK, "");
  return title ? `---\n${title[0]}---\n${body}` : body;
}

let worker;

function svgOf(text, theme) {
  worker ??= new Worker(URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })));
  return new Promise((resolve) => {
    const finish = (svg) => (clearTimeout(timer), resolve(svg));
    const giveUp = () => (worker.terminate(), (worker = null), finish(null));
    const timer = setTimeout(giveUp, SECONDS_PER_DIAGRAM * 1000);
    worker.onmessage = ({ data }) => finish(data);
    worker.onerror = (event) => (event.preventDefault(), giveUp());
    worker.postMessage({ text, theme });
  });
}

async function draw(diagram, theme) {
  const source = diagram.querySelector("details");
  const svg = await svgOf(withoutSettings(source.querySelector("pre").textContent), theme);
  if (!svg) return;
  // Not a blob's address, which would run a script if the picture were opened in its own tab.
  const src = `data:image/svg+xml,${encodeURIComponent(svg.replace(IMAGE, ""))}`;
  const picture = Object.assign(new Image(), { src, alt: source.querySelector("summary").textContent });
  if (!(await picture.decode().then(() => true, () => false))) return;
  picture.width = Number(svg.match(/viewBox="\S+ \S+ (\S+)/)?.[1] ?? picture.naturalWidth);
  const earlier = diagram.querySelector(":scope > img");
  if (earlier) return earlier.replaceWith(picture);
  diagram.prepend(picture);
  source.open = Boolean(source.querySelector(".ww-found"));
}

let queue = Promise.resolve();

export function drawDiagrams() {
  const theme = document.body.dataset.mdColorScheme === "slate" ? "dark" : "default";
  for (const diagram of document.querySelectorAll(".ww-diagram")) {
    if (diagram.dataset.theme === theme) continue;
    diagram.dataset.theme = theme;
    queue = queue.then(() => diagram.isConnected && draw(diagram, theme));
  }
}

new MutationObserver(drawDiagrams).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
