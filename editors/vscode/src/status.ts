import * as vscode from "vscode";
import type { Status } from "./protocol.ts";
import { NETWORKS } from "./server.ts";
import { withoutIcons } from "./text.ts";

/** The active model's headline results, in the status bar. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("bnet.status", vscode.StatusBarAlignment.Left);
  private readonly statuses = new Map<string, Status>();
  private hasFailed = false;
  private readonly subscriptions = vscode.Disposable.from(
    this.item,
    vscode.window.onDidChangeActiveTextEditor(() => this.render()),
    vscode.workspace.onDidCloseTextDocument((document) => this.statuses.delete(document.uri.toString())),
  );

  constructor() {
    this.item.name = "Boolean Network";
  }

  update(status: Status): void {
    this.statuses.set(vscode.Uri.parse(status.uri).toString(), status);
    this.render();
  }

  reset(hasFailed: boolean): void {
    this.hasFailed = hasFailed;
    this.statuses.clear();
    this.render();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private render(): void {
    // While the network view has the focus there is no active editor, but its model is still in
    // sight.
    const document = (vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors[0])?.document;
    const status = document && this.statuses.get(document.uri.toString());
    if (this.hasFailed && document && vscode.languages.match(NETWORKS, document)) {
      this.show("$(error) bnet is not running", "Start the server again", "bnet.restart");
    } else if (status?.text) {
      const results = withoutIcons(status.text);
      const text = status.outOfDate ? `$(history) ${results} (out of date)` : `$(type-hierarchy) ${results}`;
      this.show(text, "Show the stable states and cycles", "bnet.showAttractors");
    } else {
      this.item.hide();
    }
  }

  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command });
    this.item.show();
  }
}
