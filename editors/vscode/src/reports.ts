import * as path from "node:path";
import * as vscode from "vscode";

/**
 * Shows the reports that the server writes. A browser could not open the file of a remote workspace. A report has its
 * own content security policy, and loads nothing.
 */
export class Reports implements vscode.Disposable {
  private readonly open = new Map<string, vscode.WebviewPanel>();

  async show(file: vscode.Uri): Promise<void> {
    const html = new TextDecoder().decode(await vscode.workspace.fs.readFile(file));
    const panel = this.open.get(file.toString()) ?? this.createPanel(file);
    panel.webview.html = html;
    panel.reveal();
  }

  dispose(): void {
    for (const panel of this.open.values()) {
      panel.dispose();
    }
  }

  private createPanel(file: vscode.Uri): vscode.WebviewPanel {
    const options = { enableFindWidget: true, enableScripts: true, localResourceRoots: [] };
    const title = path.basename(file.path);
    const panel = vscode.window.createWebviewPanel("bnet.report", title, vscode.ViewColumn.Beside, options);
    this.open.set(file.toString(), panel);
    panel.onDidDispose(() => this.open.delete(file.toString()));
    return panel;
  }
}
