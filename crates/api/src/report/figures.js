// Gives the figures of a report pan and zoom. Without this script they shrink to the page's width.
"use strict";

// A figure opens whole unless that shrinks it further than this. Its labels are 12 px at scale 1.
const SMALLEST_FIRST_SCALE = 0.55;
const READABLE_SCALE = 0.85;
const LARGEST_SCALE = 4;
const BUTTON_FACTOR = 1.5;
// A pointer that moves further than this many pixels drags, and does not click.
const CLICK_DISTANCE = 4;

// A figure is a scrolling frame around a drawing, so touch and keys pan it as they do any page.
class Viewer {
  constructor(frame) {
    this.frame = frame;
    this.drawing = frame.querySelector("svg");
    this.width = this.drawing.viewBox.baseVal.width;
    this.height = this.drawing.viewBox.baseVal.height;
    this.scale = 1;
    this.wasDragged = false;
    this.toolbar = document.createElement("div");
    this.toolbar.className = "toolbar";
    frame.before(this.toolbar);
    frame.classList.add("zoomable");
    frame.tabIndex = 0;
    this.addButton("−", "Zoom out", () => this.zoomAtCentre(1 / BUTTON_FACTOR));
    this.addButton("+", "Zoom in, as Ctrl and the wheel do", () => this.zoomAtCentre(BUTTON_FACTOR));
    this.addButton("Whole", "Show the whole figure", () => this.setScale(this.wholeScale()));
    this.listenToWheel();
    this.listenToDrags();
    this.setScale(this.wholeScale() < SMALLEST_FIRST_SCALE ? READABLE_SCALE : this.wholeScale());
  }

  addButton(text, title, action) {
    const button = document.createElement("button");
    button.textContent = text;
    button.title = title;
    button.addEventListener("click", action);
    this.toolbar.append(button);
  }

  // The scale at which all of the drawing is in view. A small drawing keeps its own size.
  wholeScale() {
    const tallest = parseFloat(getComputedStyle(this.frame).maxHeight);
    return Math.min(1, (this.frame.offsetWidth - 2) / this.width, (tallest - 1) / this.height);
  }

  setScale(scale) {
    this.scale = Math.min(LARGEST_SCALE, Math.max(this.wholeScale(), scale));
    this.drawing.style.width = `${Math.floor(this.width * this.scale)}px`;
  }

  // Keeps the part of the drawing that is at this point of the window in its place.
  zoomAt(factor, x, y) {
    const before = this.drawing.getBoundingClientRect();
    this.setScale(this.scale * factor);
    const after = this.drawing.getBoundingClientRect();
    const growth = after.width / before.width;
    this.frame.scrollBy(
      after.left + (x - before.left) * growth - x,
      after.top + (y - before.top) * growth - y,
    );
  }

  zoomAtCentre(factor) {
    const { x, y } = centreOf(this.frame);
    this.zoomAt(factor, x, y);
  }

  centreOn(element) {
    if (this.scale < SMALLEST_FIRST_SCALE) {
      this.setScale(READABLE_SCALE);
    }
    const [wanted, now] = [centreOf(element), centreOf(this.frame)];
    this.frame.scrollBy(wanted.x - now.x, wanted.y - now.y);
  }

  // The wheel alone scrolls. A pinch on a touchpad arrives as the wheel with Ctrl.
  listenToWheel() {
    const zoom = (event) => {
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        this.zoomAt(Math.exp(-event.deltaY / 300), event.clientX, event.clientY);
      }
    };
    this.frame.addEventListener("wheel", zoom, { passive: false });
  }

  listenToDrags() {
    let distance = 0;
    this.drawing.addEventListener("pointerdown", () => {
      distance = 0;
      this.wasDragged = false;
    });
    this.drawing.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "mouse" || event.buttons !== 1) {
        return;
      }
      this.frame.scrollBy(-event.movementX, -event.movementY);
      distance += Math.hypot(event.movementX, event.movementY);
      if (distance > CLICK_DISTANCE) {
        this.wasDragged = true;
        this.drawing.setPointerCapture(event.pointerId);
      }
    });
  }
}

// Lets the reader of a network go to a node, and fades all but its edges and its neighbours.
class NodeFinder {
  constructor(viewer) {
    this.viewer = viewer;
    this.nodes = new Map();
    this.edges = [];
    for (const element of viewer.drawing.querySelectorAll("g.node")) {
      const name = titleOf(element);
      this.nodes.set(name, element);
      element.addEventListener("click", () => {
        if (!viewer.wasDragged) {
          this.highlight(this.menu.value === name ? "" : name);
        }
      });
    }
    for (const element of viewer.drawing.querySelectorAll("g.edge")) {
      this.edges.push({ element, ends: titleOf(element).split("->") });
    }
    this.addMenu();
    viewer.centreOn(this.nodes.get(this.busiestNode()));
  }

  addMenu() {
    this.menu = document.createElement("select");
    this.menu.ariaLabel = "Go to a node";
    this.menu.add(new Option("All nodes", ""));
    for (const name of [...this.nodes.keys()].sort(new Intl.Collator().compare)) {
      this.menu.add(new Option(name, name));
    }
    this.menu.addEventListener("change", () => {
      this.highlight(this.menu.value);
      if (this.menu.value) {
        this.viewer.centreOn(this.nodes.get(this.menu.value));
      }
    });
    this.viewer.toolbar.append(this.menu);
  }

  busiestNode() {
    const edgeCounts = new Map();
    let [busiest] = this.nodes.keys();
    for (const name of this.edges.flatMap((edge) => edge.ends)) {
      edgeCounts.set(name, (edgeCounts.get(name) ?? 0) + 1);
      if (this.nodes.has(name) && edgeCounts.get(name) > (edgeCounts.get(busiest) ?? 0)) {
        busiest = name;
      }
    }
    return busiest;
  }

  // The empty name brings everything back.
  highlight(name) {
    this.menu.value = name;
    const neighbours = new Set([name]);
    for (const { element, ends } of this.edges) {
      const touches = ends.includes(name);
      element.classList.toggle("faded", name !== "" && !touches);
      if (touches) {
        neighbours.add(ends[0]).add(ends[1]);
      }
    }
    for (const [other, element] of this.nodes) {
      element.classList.toggle("faded", name !== "" && !neighbours.has(other));
    }
  }
}

function centreOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

// Graphviz titles a node with its name, and an edge with `source->target`.
function titleOf(element) {
  return element.querySelector("title").textContent;
}

// A folded figure has no size yet, so it waits until it is unfolded.
function equipVisibleFigures() {
  for (const frame of document.querySelectorAll("figure:not(.zoomable)")) {
    if (frame.closest("details:not([open])")) {
      continue;
    }
    const viewer = new Viewer(frame);
    if (frame.querySelector("g.node")) {
      new NodeFinder(viewer);
    }
  }
}

equipVisibleFigures();
document.addEventListener("toggle", equipVisibleFigures, { capture: true });
