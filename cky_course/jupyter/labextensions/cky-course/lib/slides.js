// What jupyterlab-deck lacks for a lecture: keys and clicks that do one thing, a kept place, titles,
// and slides that fill the screen. Widgets fit themselves, when they hear the event "cky-slide".

// The sizes that grow while a slide has room, in this order, from the least to the most.
// Pictures are lettered at 16px and then zoomed; the others are in pixels.
const SIZES = { "--zoom": [0.4, 2.25], "--text": [24, 34], "--gap": [0, 36] };
const HALVINGS = 7;
const MARGIN = 12; // pixels below the last cell
const NOTE = '.jp-RenderedHTML:is(:empty, :has(> .cky-note))'; // a progress bar or a notice
const PICTURES = `.jp-deck-mod-onscreen :is(.jp-RenderedHTML, .jp-RenderedSVG):not(${NOTE})`;
const UNWRAPPED = "[data-picture], .jp-RenderedText, .jp-MarkdownOutput, pre, .cm-scroller";
const TEXT_BOXES = ".jp-Deck :is(.widget-text input[type=text], .widget-textarea textarea)";
const HEADINGS = ".jp-MarkdownOutput :is(h1, h2, h3)";
const PLACE = "cky-course:slide";
const SETTLING = 300; // milliseconds for Jupyter to lay the page out, as a show starts or stops
const ANSWERING = 1000; // milliseconds for a typed sentence's picture to replace the last one
const SHOW_KEYS = ["PageDown", "PageUp", "Escape"];

/** Take the show's keys before a control can, and give them to Jupyter's shortcuts. */
function passKeyToShow(event) {
  if (!SHOW_KEYS.includes(event.key) || !event.target.closest(".jp-Deck .jp-OutputArea")) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.blur();
  document.body.dispatchEvent(new KeyboardEvent(event.type, event));
}

/** The show stands at the active cell, and Jupyter activates whichever cell is clicked or gets the focus. */
function keepFromNotebook({ type, target, isTrusted }) {
  if (!isTrusted || target.closest?.(".jp-InputArea-editor")) return;
  // On any key it also moves the focus to the active cell, and so out of a widget's box.
  const boundary = target.closest?.(type === "keydown" ? ".jp-Deck .jp-OutputArea" : ".jp-Deck .jp-Cell");
  boundary?.addEventListener(type, (event) => event.stopPropagation(), { once: true });
}

function activate(cell) {
  cell.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
}

/** A show that is started in a cell of notes is blank, so go back to their slide. */
function leaveNotes() {
  const isBlank = () => !document.querySelector(".jp-Deck .jp-deck-mod-onscreen");
  const active = document.querySelector(".jp-Deck .jp-Cell.jp-mod-active");
  if (!active || !isBlank()) return;
  for (let cell = active; isBlank() && (cell = cell.previousElementSibling); ) activate(cell);
  if (isBlank()) activate(active); // the show was still starting
}

/** Jupyter rebuilds its layout in several steps as a show stops, and each can lose the scrolling. */
function holdInView(cell) {
  const holding = setInterval(() => cell.closest(".jp-Deck") || cell.scrollIntoView(), SETTLING);
  const release = () => clearInterval(holding);
  setTimeout(release, 10 * SETTLING);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, release, { capture: true, once: true });
}

let beforeReload = JSON.parse(sessionStorage.getItem(PLACE));
let [firstShown, lastActive, leaving] = [null, null, null];

/** A reload goes on with the same step, and Escape leaves the notebook at the same slide. */
function keepPlace() {
  const cells = [...document.querySelectorAll(".jp-Deck .jp-Cell")];
  const [last, first] = [firstShown, cells.find((cell) => cell.matches(".jp-deck-mod-onscreen"))];
  const active = cells.findIndex((cell) => cell.matches(".jp-mod-active"));
  if (first || !cells.length) firstShown = first; // a show is blank for a moment as it stops
  if (first) {
    if (beforeReload?.cells === cells.length) {
      activate(cells[beforeReload.active]);
      beforeReload = null;
    }
    if (active >= 0) sessionStorage.setItem(PLACE, JSON.stringify({ cells: cells.length, active }));
  } else if (cells.length) {
    clearTimeout(leaving);
    leaving = setTimeout(leaveNotes, SETTLING);
  } else if (last) {
    sessionStorage.removeItem(PLACE);
    holdInView(last);
  }
  if (firstShown !== last || active !== lastActive) {
    setTyped("");
    tellWidgets();
  }
  lastActive = active;
}

function tellWidgets() {
  dispatchEvent(new Event("cky-slide"));
}

/** The state is "typed" from then until the next step, or "cramped", which hides the slide's prose. */
function setTyped(state) {
  document.querySelector(".jp-Deck .jp-Notebook")?.setAttribute("data-typed", state);
}

/** Widgets are told later, or the last sentence's picture would ask for the room again. */
function noteTyping({ target }) {
  if (!target.matches(TEXT_BOXES)) return;
  setTyped("typed");
  setTimeout(tellWidgets, ANSWERING);
}

/** A long typed sentence takes the room of the slide's question, which was about another one. */
function giveRoom() {
  if (!document.querySelector('[data-typed="typed"]')) return;
  setTyped("cramped");
  tellWidgets();
}

/** A slide with no heading carries on under the last one before it. */
function titleSlide() {
  const first = document.querySelector(".jp-Deck .jp-deck-mod-onscreen");
  let [cell, heading] = [first, null];
  while (cell && !(heading = [...cell.querySelectorAll(HEADINGS)].at(-1))) cell = cell.previousElementSibling;
  if (heading && cell !== first) first.dataset.title = heading.textContent.replace(/¶$/, "");
  else delete first?.dataset.title;
}

/** The largest value that `fits`, by binary search. If none does, it is the least. */
function largest([low, high], fits) {
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    [low, high] = fits(middle) ? [middle, high] : [low, middle];
  }
  return low;
}

/** Pictures take the room first, then text, and then the gaps between them. */
function grow(slide, cells) {
  const set = (name, value) => cells.forEach((cell) => cell.style.setProperty(name, value));
  const boxes = cells.flatMap((cell) => [...cell.querySelectorAll(UNWRAPPED)]);
  const isWide = (box) => box.scrollWidth > box.clientWidth + 1;
  const isTall = () => cells.at(-1).getBoundingClientRect().bottom + slide.scrollTop > innerHeight - MARGIN;
  for (const name in SIZES) set(name, SIZES[name][0]);
  for (const name in SIZES) {
    const fits = (value) => (set(name, value), !isTall() && !boxes.some(isWide));
    const value = largest(SIZES[name], fits);
    // A picture that is too large at any zoom keeps its own size, and the slide scrolls.
    set(name, name === "--zoom" && value === SIZES[name][0] ? 1 : value);
  }
}

/** Each trial lays the slide out afresh, so search only when some size has changed. */
function fitSlide() {
  const slide = document.querySelector(".jp-Deck .jp-Notebook");
  const cells = [...(slide?.querySelectorAll(".jp-deck-mod-onscreen") ?? [])];
  if (!cells.length) return;
  if (cells.some((cell) => cell.querySelector(".cky-panel"))) { // a widget takes all the room itself
    for (const cell of cells) for (const name in SIZES) cell.style.removeProperty(name);
    return;
  }
  for (const picture of slide.querySelectorAll(PICTURES)) picture.dataset.picture = ""; // for slides.css
  const sizes = () => [innerWidth, innerHeight, ...cells.map((cell) => cell.scrollHeight)].join();
  if (cells[0].dataset.fittedTo === sizes()) return;
  grow(slide, cells);
  cells[0].dataset.fittedTo = sizes();
}

for (const name of ["theme.css", "slides.css"]) {
  const styles = { rel: "stylesheet", href: new URL(name, import.meta.url) };
  document.head.append(Object.assign(document.createElement("link"), styles));
}
const changes = { subtree: true, childList: true, attributeFilter: ["class"] };
for (const task of [titleSlide, fitSlide, keepPlace]) new MutationObserver(task).observe(document.body, changes);
for (const type of ["mousedown", "focusin", "keydown"]) window.addEventListener(type, keepFromNotebook, { capture: true });
document.addEventListener("load", fitSlide, { capture: true }); // an image has no size until then
document.addEventListener("change", noteTyping);
window.addEventListener("cky-cramped", giveRoom);
window.addEventListener("resize", fitSlide);
window.addEventListener("keydown", passKeyToShow, { capture: true });
