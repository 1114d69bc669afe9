// Ends the search page. The theme's scripts would keep a search waiting, so they run after it.
{
  const PATIENCE_MS = 2000;
  const POLL_MS = 20;

  const searched = async () => {
    const deadline = performance.now() + (location.search ? PATIENCE_MS : 0);
    while (!document.querySelector("#ww-search [data-searched]") && performance.now() < deadline) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  };

  const run = (held) =>
    new Promise((resolve) => {
      const script = document.createElement("script");
      for (const { name, value } of held.attributes) script.setAttribute(name, value);
      script.text = held.text;
      script.onload = script.onerror = resolve;
      document.body.append(script);
      if (!script.src) resolve();
    });

  // Scripts wait for this event to start their work, so it is put off with them.
  const putOff = async (event) => {
    event.stopImmediatePropagation();
    await searched();
    const { content } = document.getElementById("ww-later");
    for (const held of content.querySelectorAll("script")) await run(held);
    document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
  };
  addEventListener("DOMContentLoaded", putOff, { capture: true, once: true });
}
