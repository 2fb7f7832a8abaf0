import * as vscode from "vscode";
import type { Page } from "./protocol.ts";

const SCHEME = "bnet-page";

/** Shows the server's pages, such as a table of fixed points, in the Markdown preview. */
export class Pages implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changes.event,
    provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? "",
  });

  async show({ title, markdown }: Page): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replaceAll("/", "∕")}` });
    this.texts.set(uri.path, markdown);
    this.changes.fire(uri);
    const options = { viewColumn: vscode.ViewColumn.Beside, preview: true };
    await vscode.commands.executeCommand("vscode.openWith", uri, "vscode.markdown.preview.editor", options);
  }

  dispose(): void {
    this.provider.dispose();
    this.changes.dispose();
  }
}
