// Content that is wider than the column scrolls horizontally. This makes it focusable, and marks the
// sides on which it overflows.
{
  /** @param {Element[]} containers */
  const updateOverflowMarkers = (containers) => {
    // All reads precede all writes. Otherwise each read would lay the page out again.
    const measurements = containers.map((container) => ({
      container,
      scrollLeft: container.scrollLeft,
      overflowWidth: container.scrollWidth - container.clientWidth,
    }));
    for (const { container, scrollLeft, overflowWidth } of measurements) {
      // KaTeX's scripts and kerning overhang by a pixel or two.
      container.classList.toggle("more-left", scrollLeft > 2);
      container.classList.toggle("more-right", scrollLeft < overflowWidth - 2);
      if (overflowWidth > 0) container.setAttribute("tabindex", "0");
      else container.removeAttribute("tabindex");
    }
  };

  const resizeObserver = new ResizeObserver((entries) =>
    updateOverflowMarkers(entries.map(({ target }) => target)),
  );

  /** @param {Event} event */
  const handleScroll = (event) => updateOverflowMarkers([/** @type {Element} */ (event.target)]);

  /** @param {Element} container */
  const observeOverflow = (container) => {
    resizeObserver.observe(container);
    container.addEventListener("scroll", handleScroll, { passive: true });
  };

  const selector =
    ".math.display, .figure-art, .table-wrapper, .output pre, pre > code:not(.editable)";
  const listContainers = () => document.querySelectorAll(`main :is(${selector})`);
  listContainers().forEach(observeOverflow);

  /** Makes each inline formula that has a piece wider than its line into a block that scrolls. */
  const fitInlineFormulas = () => {
    const formulas = [...document.querySelectorAll("main .math:not(.display)")];
    const overflowing = formulas.filter((formula) => {
      const availableWidth = formula.closest("p, li, figcaption, td, th")?.clientWidth ?? Infinity;
      const pieces = [...formula.querySelectorAll(".base")];
      return pieces.some((piece) => piece.getBoundingClientRect().width > availableWidth + 1);
    });
    for (const formula of formulas) {
      if (formula.classList.toggle("too-wide", overflowing.includes(formula)))
        observeOverflow(formula);
    }
  };

  const updateLayout = () => {
    fitInlineFormulas();
    listContainers().forEach(observeOverflow);
    updateOverflowMarkers([...listContainers()]);
  };
  // The parameter editor replaces blocks.
  addEventListener("contentchange", updateLayout);
  addEventListener("load", () => document.fonts.ready.then(updateLayout));
  matchMedia("(max-width: 480px)").addEventListener("change", updateLayout);
  document.addEventListener("toggle", fitInlineFormulas, { capture: true });

  // mdBook goes to another chapter on an arrow key, wherever the focus is.
  document.querySelector("main")?.addEventListener("keydown", (event) => {
    const isScrollable =
      event.target instanceof Element && event.target.matches(`${selector}, .too-wide`);
    if (isScrollable && event.key.startsWith("Arrow")) event.stopPropagation();
  });
}
