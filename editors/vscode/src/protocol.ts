// The messages that the server adds to the Language Server Protocol.

import { NotificationType, RequestType } from "vscode-languageclient/node";
import type { Command, Position, Range, TextDocumentIdentifier } from "vscode-languageclient/node";

export type Colouring = "probability" | "entropy" | "none";

export interface GraphParams {
  textDocument: TextDocumentIdentifier;
  position?: Position;
  /** The centre of a neighbourhood when the position names no node. */
  around?: string;
  maxNodes?: number;
  colouring?: Colouring;
  theme?: "light" | "dark";
}

export interface Graph {
  dot: string;
  summary: string;
  nodes: { name: string; uri: string; range: Range }[];
  focus: string | null;
  hasErrors: boolean;
}

export interface Status {
  uri: string;
  text: string;
  outOfDate: boolean;
}

export interface RowOfPage {
  table: number;
  row: number;
}

export interface Button {
  title: string;
  /** Without a row, it stands under the title. */
  place: RowOfPage | null;
  /** A page that is out of date has no commands. */
  command: Command | null;
}

export interface Picture {
  title: string;
  svg: string;
}

export interface PageUpdate {
  /** The same for the same question about the same model. */
  id: string;
  markdown: string;
  buttons: Button[];
  pictures: Picture[];
}

export interface Page extends PageUpdate {
  title: string;
}

export interface Choice {
  title: string;
  items: string[];
}

export const graphRequest = new RequestType<GraphParams, Graph | null, void>("bnet/graph");
export const pickRequest = new RequestType<Choice, number | null, void>("bnet/pick");
export const showNotification = new NotificationType<Page>("bnet/show");
export const pageNotification = new NotificationType<PageUpdate>("bnet/page");
export const pageClosedNotification = new NotificationType<{ id: string }>("bnet/pageClosed");
export const statusNotification = new NotificationType<Status>("bnet/status");
