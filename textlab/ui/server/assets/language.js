// Tells the browser the page's language, and translates the words that Streamlit and Plotly draw by themselves.

// These places never hold a user's text, which must stay as it is even if it reads "Upload".
const PLACES = `
  [data-testid="stFileUploaderDropzone"] button, [data-testid="stFileUploaderDropzoneInstructions"],
  [data-testid="InputInstructions"], [data-testid="stMainMenuPopover"], [data-testid="stStatusWidget"],
  [data-testid="stSkipToContent"],
  [data-testid="stDataFrameColumnMenu"] [role="menuitem"],
  body:has([data-testid="stElementToolbarButton"]:hover) [data-testid="stTooltipContent"],
  [role="listbox"][data-empty], [role="option"][data-key^="__"]`;
const NAMED = ":is(input[placeholder], button[aria-label], button[title], button[data-title]):not(.tl-annotator *)";
const NAMES = ["placeholder", "aria-label", "title", "data-title"];

function translation(words, english) {
  if (Object.hasOwn(words, english)) return words[english];
  for (const [template, translated] of Object.entries(words)) {
    const [start, end] = template.split("{text}");
    if (end !== undefined && english.startsWith(start) && english.endsWith(end))
      return translated.replace("{text}", () => english.slice(start.length, english.length - end.length));
  }
  return english;
}

// The English is kept on the node, for the next change of language.
function translate(words, node) {
  if (node.nodeValue !== node.textlabShown) node.textlabEnglish = node.nodeValue;
  node.textlabShown = translation(words, node.textlabEnglish);
  if (node.nodeValue !== node.textlabShown) node.nodeValue = node.textlabShown;
}

export default function ({ data: { tag, words } }) {
  if (window.textlabLanguage?.tag === tag) return;
  window.textlabLanguage?.observer.disconnect();
  document.documentElement.lang = tag;

  let waiting = false;
  function translatePage() {
    waiting = false;
    for (const place of document.querySelectorAll(PLACES)) {
      const texts = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) translate(words, texts.currentNode);
    }
    for (const element of document.querySelectorAll(NAMED))
      for (const name of NAMES) if (element.hasAttribute(name)) translate(words, element.getAttributeNode(name));
  }
  const observer = new MutationObserver(() => {
    if (!waiting) requestAnimationFrame(translatePage);
    waiting = true;
  });
  observer.observe(document.body, { childList: true, characterData: true, attributeFilter: NAMES, subtree: true });
  window.textlabLanguage = { tag, observer };
  translatePage();
}
