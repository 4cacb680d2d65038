// Runs in a page, opens its folds, and returns what check_book.py asserts on.
() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const still = new CSSStyleSheet();
  still.replaceSync("* { transition: none !important }");
  document.adoptedStyleSheets = [still];
  all("article details").forEach((fold) => (fold.open = true));

  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const background = (element) => {
    if (!element) return [255, 255, 255];
    const [red, green, blue, alpha = 1] = channels(getComputedStyle(element).backgroundColor);
    const behind = alpha < 1 ? background(element.parentElement) : [0, 0, 0];
    return [red, green, blue].map((value, i) => alpha * value + (1 - alpha) * behind[i]);
  };
  const luminance = (colour) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => {
      const value = colour[i] / 255;
      return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  const contrast = (element) => {
    const ratio =
      luminance(channels(getComputedStyle(element).color)) / luminance(background(element));
    return Math.max(ratio, 1 / ratio);
  };
  // Later rows of a table look like its first ones.
  const texts = all("article :is(p, caption, tr:nth-child(-n + 6) :is(th, td, mark, b, small))");
  const prose = document.querySelector("main").cloneNode(true);
  prose.querySelectorAll("pre, code, .sig, .field-list strong, script, style").forEach((code) => code.remove());

  return {
    links: all("a[href]").map((link) => link.href),
    anchors: all("[id]").map((element) => element.id),
    images: all("article img").map((image) => ({
      src: image.src,
      alt: image.alt.includes("_images/") ? "" : image.alt, // Sphinx's stand-in is the file's name
      loaded: image.naturalWidth > 0,
      width: image.width,
    })),
    markup: prose.textContent.match(/\{[a-z:]+\}`|\*\*\w|\]\(\S+\)|np\.float\d+\(/g) ?? [],
    width: document.documentElement.scrollWidth,
    contrast: texts.reduce((least, text) => Math.min(least, contrast(text)), 21),
  };
}
