"use strict";
// Adds a search box to a long page. The page holds everything without it.
(() => {
  // Searching ignores capitals and accents, so that "muller" finds Müller.
  const simplify = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  function textOf(element) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const parts = [];
    while (walker.nextNode()) parts.push(walker.currentNode.data);
    return simplify(parts.join(" "));
  }

  // A word must start a word of the text, so that "red" does not find "scored".
  function hasWord(text, word) {
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
      if (at === 0 || !/[a-z]/.test(text[at - 1]) || !/[a-z]/.test(word[0])) return true;
    }
    return false;
  }

  const box = document.createElement("p");
  const input = document.createElement("input");
  const found = document.createElement("output");
  box.className = "search";
  input.type = "search";
  input.placeholder = "Find a seller, product or term";
  input.setAttribute("aria-label", input.placeholder);
  box.append(input, found);
  document.querySelector(".headline").after(box);

  const entrySelector = ".items > li, .grid tbody tr, figure";
  const sections = [...document.querySelectorAll("section")].map((element) => ({
    element,
    entries: [...element.querySelectorAll(entrySelector)].map((entry) => ({ element: entry, text: null })),
  }));

  function search() {
    const words = simplify(input.value).split(/\s+/).filter(Boolean);
    let total = 0;
    let headed = null; // the section whose heading also stands over the ones that follow it
    for (const section of sections) {
      let shown = 0;
      for (const entry of section.entries) {
        entry.text ??= textOf(entry.element);
        entry.element.hidden = !words.every((word) => hasWord(entry.text, word));
        if (!entry.element.hidden) shown++;
      }
      total += shown;
      if (section.element.querySelector("h2")) headed = section.element;
      section.element.hidden = words.length > 0 && shown === 0;
      if (shown > 0 && headed) headed.hidden = false;
      for (const label of section.element.querySelectorAll(".fold-label")) label.hidden = words.length > 0;
    }
    found.textContent = words.length > 0 ? `${total} found` : "";
  }
  input.addEventListener("input", search);
})();
