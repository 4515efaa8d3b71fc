// Shows a Panel's HTML, passes clicks to Python, and lets marked elements glide between pictures.

const GLIDE = { duration: 280, easing: "ease-out" };

function placesIn(el) {
  const { x, y } = el.getBoundingClientRect();
  const places = [...el.querySelectorAll("[data-moving]")].map((each) => {
    const box = each.getBoundingClientRect();
    const scale = each.getScreenCTM?.()?.a ?? each.currentCSSZoom ?? 1;
    return [each.dataset.moving, { each, x: box.x - x, y: box.y - y, width: box.width, height: box.height, scale }];
  });
  return new Map(places);
}

/** Elements start where they were. Those that are new fade in, as do those that would overflow. */
function glide(before, after, room) {
  if (!before.size || matchMedia("(prefers-reduced-motion)").matches) return;
  for (const [key, { each, x, y, width, height, scale }] of after) {
    const old = before.get(key);
    if (old?.x === x && old.y === y) continue;
    const translate = old && `${(old.x - x) / scale}px ${(old.y - y) / scale}px`;
    const fits = old && old.x + width <= room.width && old.y + height <= room.height;
    each.animate([fits ? { translate, offset: 0 } : { opacity: 0, offset: 0 }], GLIDE);
  }
}

/** ipywidgets gives its sliders no names for a screen reader. */
function nameSliders(panel) {
  for (const slider of panel.querySelectorAll("[role=slider]")) {
    slider.ariaLabel = slider.closest(".widget-slider").querySelector(".widget-label").textContent;
  }
}

const STEPPER_KEYS = { Home: "Restart", ArrowLeft: "Back", ArrowRight: "Next", End: "Finish" };
const CELL_KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const PLAY_INTERVAL = 700;
const CONTROLS = "[data-pick], [data-edit], [data-save], [role=tab]";

function pressStepper(stepper, name) {
  [...(stepper?.children ?? [])].find((button) => button.textContent === name)?.click();
}

function pickNeighbour(cell, move) {
  const span = cell.dataset.pick.split(",").map((position, axis) => Number(position) + move[axis]);
  const neighbour = cell.parentNode.querySelector(`[data-pick="${span}"]`);
  neighbour?.focus();
  neighbour?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

function keyOf({ dataset: { pick, edit, save, tab } }) {
  return JSON.stringify([pick, edit, save, tab]);
}

const PATIENCE = 4000;
const SILENCE = "Python is not answering. It may be busy. If the kernel or the session has ended, start it and run this cell again.";

/** A function that calls the kernel, and shows a notice for as long as its answer is overdue. */
function kernelWatch(model, el) {
  const notice = Object.assign(document.createElement("p"), { role: "alert", className: "cky-notice cky-wrong", textContent: SILENCE });
  let timer;
  model.on("msg:custom", ({ pong }) => {
    if (!pong) return;
    timer = clearTimeout(timer);
    notice.remove();
  });
  return () => {
    timer ??= setTimeout(() => el.prepend(notice), PATIENCE);
    model.send({ ping: true });
  };
}

function render({ model, el }) {
  el.classList.add("cky-picture", "mathjax_ignore");
  el.innerHTML = `<div class="cky-bar"><div role="status" aria-live="polite"></div><div role="tablist"></div></div>
    <div class="cky-stage" tabindex="0"></div>`; // so that a wide picture can be scrolled by keyboard
  const [status, tabs, stage] = el.querySelectorAll(".cky-bar > *, .cky-stage");
  const layOut = () => arrange(stage, parts, model.get("tab"));
  let parts = [];

  /** While stepping, a part keeps the most room that it has needed, so that the layout holds still. */
  function asPart(node) {
    const name = node.ariaLabel;
    const tab = Object.assign(document.createElement("button"), { role: "tab", textContent: name, hidden: true });
    tab.dataset.tab = name;
    tab.ariaControlsElements = [node];
    const old = parts.find((part) => part.name === name);
    node.style.zoom = old?.node.style.zoom ?? 1; // it seldom changes, and a change costs a second layout
    return { name, node, tab, least: (model.get("steady") && old?.size) || [0, 0] };
  }

  function show() {
    const before = placesIn(el);
    const focused = el.contains(document.activeElement) && keyOf(document.activeElement);
    stage.innerHTML = model.get("value");
    const line = stage.querySelector(".cky-status");
    line?.remove();
    if (status.innerHTML !== line?.outerHTML) status.replaceChildren(line ?? "");
    parts = [...stage.querySelectorAll(".cky-part")].map(asPart);
    tabs.replaceChildren(...parts.map(({ tab }) => tab));
    layOut();
    const control = [...el.querySelectorAll(CONTROLS)].find((each) => keyOf(each) === focused);
    control?.focus({ preventScroll: true });
    if (!control?.matches("textarea")) control?.select?.();
    if (control?.closest(".cky-scroll")) control.scrollIntoView({ block: "nearest" });
    glide(before, placesIn(el), el.getBoundingClientRect());
  }

  el.onclick = ({ target }) => {
    const { pick, edit, tab } = target.closest(CONTROLS)?.dataset ?? {};
    if (pick) model.send({ pick });
    if (edit && !target.closest(".cky-problem")) target.select(); // a long answer is mended, not retyped
    if (!tab) return;
    model.set("tab", tab);
    model.save_changes();
    target.focus();
  };
  el.onchange = ({ target }) => target.dataset.edit && model.send({ edit: target.dataset.edit, text: target.value });

  function useKey(event) {
    const { key, target } = event;
    const shown = [...tabs.children].filter((tab) => !tab.hidden);
    const place = shown.indexOf(target);
    const nextTab = { Home: 0, ArrowLeft: place - 1, ArrowRight: (place + 1) % shown.length, End: -1 }[key];
    if (place >= 0 && nextTab !== undefined) shown.at(nextTab).click();
    else if (target.matches(".cky-stepper > button") && key in STEPPER_KEYS) pressStepper(target.parentNode, STEPPER_KEYS[key]);
    else if (target.matches(".cky-cell") && key in CELL_KEYS) pickNeighbour(target, CELL_KEYS[key]);
    else if (target.matches("[data-pick]") && ["Enter", " "].includes(key)) target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    else if (target.matches("textarea[data-edit]") && key === "Enter") return event.stopPropagation(); // or Jupyter cancels the new line
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Otherwise Jupyter takes Enter and the arrow keys from the controls.
  function keepKeys({ target }) {
    if (target.matches(`${CONTROLS}, select, button, [role=slider]`)) target.dataset.lmSuppressShortcuts = "true";
  }

  const listening = new AbortController();
  const { signal } = listening;
  const inPanel = (listener) => (event) => el.parentNode?.contains(event.target) && listener(event);
  const ping = inPanel(kernelWatch(model, el)); // ahead of the control's own message, whose work may be slow
  for (const type of ["click", "keydown"]) addEventListener(type, ping, { capture: true, signal });
  addEventListener("keydown", inPanel(useKey), { capture: true, signal });
  addEventListener("focusin", inPanel(keepKeys), { capture: true, signal });
  for (const type of ["resize", "cky-slide"]) addEventListener(type, layOut, { signal });
  // This is first called once the whole panel is on the page. The empty box follows only its width.
  const resizing = new ResizeObserver(() => requestAnimationFrame(() => el.parentNode && (nameSliders(el.parentNode), layOut())));
  resizing.observe(el.appendChild(document.createElement("div")));
  const playing = () => el.parentNode?.querySelector(".cky-stepper:has(.cky-play.mod-active)");
  const player = setInterval(() => pressStepper(playing(), "Next"), PLAY_INTERVAL);

  model.on("change:value", show);
  model.on("change:tab", layOut);
  offerDownloads(model, el);
  show();
  return () => {
    listening.abort();
    resizing.disconnect();
    clearInterval(player);
  };
}

export default { render };
