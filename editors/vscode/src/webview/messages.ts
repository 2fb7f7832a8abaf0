// What the extension and its web views tell each other.

import type { Colouring, Picture, RowOfPage } from "../protocol.ts";

export interface ToPage {
  /** Without it, the last picture stays. */
  dot?: string;
  /** A picture of another file starts unzoomed. */
  file: string;
  caption: string;
  focus: string | null;
  isOutOfDate: boolean;
  colouring: Colouring;
}

/** What the network view keeps for when the window is reloaded. */
export interface SavedView {
  file: string;
  colouring: Colouring;
}

export type FromPage =
  | { kind: "ready" }
  | { kind: "reveal"; node: string }
  | { kind: "colour"; colouring: Colouring }
  | { kind: "save"; svg: string };

export interface ShownButton {
  title: string;
  place: RowOfPage | null;
  isEnabled: boolean;
}

export interface ToResultPage {
  html: string;
  buttons: ShownButton[];
  pictures: Picture[];
  /** Counts the contents of the page, so that a click on an old button is not taken for a new one. */
  edition: number;
}

export type FromResultPage = { kind: "ready" } | { kind: "press"; index: number; edition: number };
