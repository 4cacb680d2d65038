// A link to a section opens the folded tables in it.
const openFolds = () => {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  target
    ?.querySelectorAll(":scope > .cell details:not(.above-input)")
    .forEach((fold) => (fold.open = true));
};
addEventListener("hashchange", openFolds);

addEventListener("DOMContentLoaded", () => {
  openFolds();
  if (typeof Search === "undefined") return;
  // A search result quotes its page's prose, and not the buttons or the code.
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(".headerlink, .cell_input, summary, style").forEach((part) => part.remove());
    const text = (page.getElementById(anchor?.slice(1)) ?? page.querySelector("article")).textContent;
    // Sphinx looks for a stem, and would find "iPED" in "ship".
    const query = new URLSearchParams(location.search).get("q") ?? "";
    return text.slice(Math.max(text.toLowerCase().indexOf(query.toLowerCase()), 0));
  };
});
