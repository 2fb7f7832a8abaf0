// What the extension and the network view's page tell each other.

import type { Colouring } from "../protocol.ts";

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

export type FromPage =
  | { kind: "ready" }
  | { kind: "reveal"; node: string }
  | { kind: "colour"; colouring: Colouring }
  | { kind: "save"; svg: string };
