// A page of results: shows the server's text, with its buttons and pictures.

import type { Picture, RowOfPage } from "../protocol.ts";
import type { FromResultPage, ShownButton, ToResultPage } from "./messages.ts";

const host = acquireVsCodeApi();

function send(message: FromResultPage): void {
  host.postMessage(message);
}

function show({ html, buttons, pictures, edition }: ToResultPage): void {
  document.body.innerHTML = html;
  // Our pages have no links. VS Code makes one of any name that looks like an address.
  for (const link of document.querySelectorAll("a")) {
    link.replaceWith(...link.childNodes);
  }
  const toolbar = document.createElement("nav");
  document.querySelector("h1")?.after(toolbar);
  const tables = [...document.querySelectorAll("table")];
  for (const [index, shown] of buttons.entries()) {
    const button = createButton(shown, () => send({ kind: "press", index, edition }));
    const parent = shown.place ? cellForButtons(tables, shown.place) : toolbar;
    parent?.append(button);
  }
  for (const picture of pictures) {
    const figure = createFigure(picture);
    document.body.append(figure);
    const jump = createButton({ title: `${picture.title} ↓`, isEnabled: true }, () => figure.scrollIntoView());
    jump.className = "jump";
    toolbar.append(jump);
  }
}

function createButton({ title, isEnabled }: Omit<ShownButton, "place">, press: () => void): HTMLButtonElement {
  const button = document.createElement("button");
  button.textContent = title;
  button.disabled = !isEnabled;
  button.addEventListener("click", press);
  return button;
}

/** The buttons of a table stand in its first column, which is in sight however wide the table is. */
function cellForButtons(tables: HTMLTableElement[], place: RowOfPage): HTMLTableCellElement | undefined {
  const table = tables[place.table];
  if (table && !table.classList.contains("with-buttons")) {
    table.classList.add("with-buttons");
    for (const row of table.rows) {
      row.insertCell(0);
    }
  }
  return table?.tBodies[0]?.rows[place.row]?.cells[0];
}

/** An SVG that is shown as an image runs no script and has no links. */
function createFigure({ title, svg }: Picture): HTMLElement {
  const image = document.createElement("img");
  image.alt = title;
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  image.title = "Click to switch between the full size and the width of the page";
  image.addEventListener("click", () => image.classList.toggle("full-size"));
  const figure = document.createElement("figure");
  figure.append(image);
  return figure;
}

window.addEventListener("message", ({ data }: MessageEvent<ToResultPage>) => show(data));
send({ kind: "ready" });
