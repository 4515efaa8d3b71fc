// The one layout. The main picture gets the room; each panel goes next to it, or else into a tab.

const GAP = 20;
// Parts are lettered at 16px, and then zoomed. Panels get only what the picture leaves at `full` size.
const ON_SLIDE = { least: 0.5, panel: 1.13, roomyPanel: 1.5, full: 1.25, most: 2 };
const ON_PAGE = { least: 0.875, panel: 0.875, roomyPanel: 1, full: 1, most: 1.125 };
const AROUND_PAGE = 170; // the pixels of a window that a notebook's menus and bars take

/** The width and height that the stage may take. */
function roomFor(stage, slide) {
  const box = stage.getBoundingClientRect();
  if (slide) {
    const end = [...slide.querySelectorAll(".jp-deck-mod-onscreen")].at(-1).getBoundingClientRect().bottom;
    return [box.width, box.height + innerHeight - end - slide.scrollTop - 12];
  }
  const controls = box.top - (stage.closest(".cky-panel") ?? stage).getBoundingClientRect().top;
  return [box.width, Math.max(innerHeight - AROUND_PAGE - controls, 400)];
}

function zoomFor(size, room, { least, most }) {
  return Math.max(least, Math.min(most, (room[0] - 2) / size[0], (room[1] - 2) / size[1]));
}

/** The panels that fit to the right of the picture (axis 0) or below it (1), and the room that is left. */
function pack(axis, [main, ...panels], room, zooms) {
  const spare = room[axis] - main.size[axis] * Math.min(zooms.full, zoomFor(main.size, room, zooms)) - GAP;
  const [near, left] = [[], [...room]];
  let length = -GAP;
  for (const panel of panels) {
    const [across, along] = [panel.size[axis] * zooms.panel, panel.size[1 - axis] * zooms.panel];
    if (across > spare || length + GAP + along > room[1 - axis]) continue;
    near.push(panel);
    length += GAP + along;
    left[axis] = Math.min(left[axis], room[axis] - across - GAP);
  }
  return { axis, near, left, panel: zooms.panel, zoom: zoomFor(main.size, left, zooms) };
}

/** Lay out the parts, of which the first is the main picture. Each has a `node`, a `tab` and a `least` size. */
function arrange(stage, parts, chosen) {
  const slide = stage.closest(".jp-Deck .jp-Notebook");
  if (!parts.length || !stage.offsetWidth || (slide && !stage.closest(".jp-deck-mod-onscreen"))) return;
  const [zooms, width] = [slide ? ON_SLIDE : ON_PAGE, stage.offsetWidth];
  for (const { node, tab } of parts) {
    node.style.cssText = `zoom:${node.style.zoom || 1};max-width:${width / zooms.panel - 4}px`;
    node.hidden = node.role = null;
    node.classList.remove("cky-front"); // which hides its title
    tab.hidden = parts.length < 2;
  }
  const room = roomFor(stage, slide);
  for (const part of parts) {
    part.size = [part.node.scrollWidth, part.node.scrollHeight].map((now, axis) => Math.max(now, part.least[axis]));
  }
  const packings = [zooms.roomyPanel, zooms.panel].flatMap((panel) => [0, 1].map((axis) => pack(axis, parts, room, { ...zooms, panel })));
  const [{ axis, near, left, panel }] = packings.sort((a, b) => b.near.length - a.near.length || b.zoom - a.zoom);
  const tabbed = parts.filter((part) => !near.includes(part));
  const front = tabbed.find(({ name }) => name === chosen) ?? parts[0];
  const isAlone = front !== parts[0];
  for (const part of parts) {
    const [{ node, tab, size }, isNear] = [part, near.includes(part)];
    node.hidden = isNear ? isAlone : part !== front;
    node.role = isNear || tabbed.length < 2 ? "group" : "tabpanel";
    node.classList.toggle("cky-front", part === front);
    node.style.zoom = isNear ? panel : zoomFor(size, isAlone ? room : left, zooms);
    [node.style.minWidth, node.style.minHeight] = size.map((length) => `${length}px`);
    tab.hidden = isNear || tabbed.length < 2;
    tab.ariaSelected = part === front;
    tab.tabIndex = part === front ? 0 : -1;
  }
  stage.dataset.panels = axis ? "below" : "beside";
  // Letters and borders are rounded afresh at each zoom, so a row can come out a little too wide.
  const [{ style }, excess] = [front.node, stage.scrollWidth - stage.clientWidth];
  if (excess > 0) style.zoom = Math.max(zooms.least, style.zoom - (2 * excess) / front.size[0]);
  if (slide && style.zoom < zooms.panel) dispatchEvent(new Event("cky-cramped"));
}
