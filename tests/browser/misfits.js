// Runs in the page. Lists what does not fit on the screen as it is now.

(() => {
  const SLACK = 1.5;
  const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const named = (element) =>
    element.ariaLabel || element.textContent.trim().slice(0, 40) || element.outerHTML.slice(0, 60);
  const within = (inner, outer) =>
    inner.left >= outer.left - SLACK &&
    inner.right <= outer.right + SLACK &&
    inner.top >= outer.top - SLACK &&
    inner.bottom <= outer.bottom + SLACK;
  const isUnseen = (element) => element.closest(".unseen, svg") || getComputedStyle(element).clipPath !== "none";

  function isInView(element) {
    const box = element.getBoundingClientRect();
    const hit = (y) => element.contains(document.elementFromPoint(box.left + box.width / 2, y));
    return within(box, new DOMRect(0, 0, innerWidth, innerHeight)) && hit(box.top + 4) && hit(box.bottom - 4);
  }

  const range = new Range();

  /** The boxes that some of a text is drawn in, one for each line, without the space above and below its letters. */
  function linesOf(text, start, length) {
    range.setStart(text, start);
    range.setEnd(text, start + length);
    const drawn = [...range.getClientRects()].filter(({ width }) => width > 0);
    return drawn.map(({ x, y, width, height }) => new DOMRect(x, y + height / 4, width, height / 2));
  }

  function* clipped() {
    if (document.documentElement.scrollWidth > innerWidth) yield "the page scrolls sideways";
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode());) {
      const parent = text.parentElement;
      // The last call is shortened on purpose, and is whole in the list of events.
      if (parent.closest(".last-call span, h1 small") || !parent.checkVisibility() || isUnseen(parent)) continue;
      const frame = parent.closest("button, a, .cell, .player, .hand, .banner, .note, .panel, dialog > *, body");
      const box = frame.getBoundingClientRect();
      const cut = getComputedStyle(parent).overflowX !== "visible" && parent.scrollWidth > parent.clientWidth + 1;
      if (cut || !linesOf(text, 0, text.length).every((line) => within(line, box))) yield `clipped: ${text.data}`;
      if (!parent.closest(".player b, .hand > b, .answers")) continue;
      for (const { 0: word, index } of text.data.matchAll(/[^\s-]+/g))
        if (linesOf(text, index, word.length).length > 1) yield `split: ${word}`;
    }
  }

  function* outOfReach() {
    const scope = document.querySelector("dialog[open]") ? "dialog" : "#app";
    for (const control of all(
      `${scope} :is(button, a, summary, select, input:not(.unseen)):not(:disabled, .event)`,
    )) {
      const target = control.closest("label") ?? control;
      const { width, height } = target.getBoundingClientRect();
      if (Math.min(width, height) < 43.5) yield `too small: ${named(control)}`;
      if (!isInView(target)) target.scrollIntoView({ block: "center" });
      if (!isInView(target)) yield `out of reach: ${named(control)}`;
    }
  }

  /** `needed` is a selector for all that must be seen without scrolling, and `answers` are buttons' names. */
  window.misfits = (needed, answers = []) => {
    scrollTo(0, 0);
    document.documentElement.classList.remove("just-tapped");
    const inView = all("button")
      .filter(isInView)
      .map((each) => each.ariaLabel ?? each.textContent.trim());
    return [
      ...all(needed)
        .filter((each) => !isInView(each))
        .map((each) => `out of view: ${named(each)}`),
      ...answers.filter((label) => !inView.includes(label)).map((label) => `no answer in view: ${label}`),
      ...clipped(),
      ...outOfReach(),
    ];
  };
})();
