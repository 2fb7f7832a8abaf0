// The network view's page: lays out the server's DOT with Graphviz, and reports clicks.

import { instance } from "@viz-js/viz";
import type { Colouring } from "../protocol.ts";
import type { FromPage, SavedView, ToPage } from "./messages.ts";
import { Pane } from "./pane.ts";

const host = acquireVsCodeApi<SavedView>();
const graphviz = instance();
const pane = new Pane(element("pane"));
const colouring = element("colouring") as HTMLSelectElement;
let drawn: { file: string; dot: string; svg: string } | undefined;

function element(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

function send(message: FromPage): void {
  host.postMessage(message);
}

function draw(file: string, dot: string, svg: SVGSVGElement): void {
  const isSameFile = file === drawn?.file;
  drawn = { file, dot, svg: new XMLSerializer().serializeToString(svg) };
  for (const node of svg.querySelectorAll<SVGElement>(".node")) {
    const name = node.querySelector("title")?.textContent ?? "";
    node.dataset.name = name;
    node.tabIndex = 0;
    node.role = "link";
    node.addEventListener("click", () => send({ kind: "reveal", node: name }));
    node.addEventListener("keydown", (event) => event.key === "Enter" && send({ kind: "reveal", node: name }));
  }
  svg.querySelector(".graph > title")?.remove();
  pane.show(svg, isSameFile);
}

async function receive(message: ToPage): Promise<void> {
  const viz = await graphviz;
  if (message.dot !== undefined && (message.dot !== drawn?.dot || message.file !== drawn.file)) {
    draw(message.file, message.dot, viz.renderSVGElement(message.dot));
  }
  host.setState({ file: message.file, colouring: message.colouring });
  colouring.value = message.colouring;
  element("caption").textContent = element("caption").title = message.caption;
  document.body.classList.toggle("out-of-date", message.isOutOfDate);
  for (const node of document.querySelectorAll<SVGElement>(".node")) {
    if (node.classList.toggle("focus", node.dataset.name === message.focus)) {
      pane.reveal(node);
    }
  }
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  receive(data).catch((error: unknown) => (element("caption").textContent = `Graphviz failed: ${String(error)}`));
});
colouring.addEventListener("change", () => send({ kind: "colour", colouring: colouring.value as Colouring }));
element("in").addEventListener("click", () => pane.zoom(1.25));
element("out").addEventListener("click", () => pane.zoom(0.8));
element("fit").addEventListener("click", () => pane.fit());
element("save").addEventListener("click", () => drawn && send({ kind: "save", svg: drawn.svg }));
send({ kind: "ready" });
