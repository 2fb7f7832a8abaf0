import * as vscode from "vscode";
import type { Page, PageUpdate } from "./protocol.ts";

const SERVER_STOPPED =
  "> **This page is out of date.** The server has stopped since it was made. Open it again from the model.";

interface OpenPage {
  panel: vscode.WebviewPanel;
  markdown: string;
  /** False once the server that made the page has stopped, since no later server knows of it. */
  isFollowed: boolean;
}

/**
 * Shows the server's pages, such as a table of fixed points. VS Code's Markdown preview would not do: the title of
 * its tab cannot change, and a title such as "4 fixed points" is a result too.
 */
export class Pages implements vscode.Disposable {
  private readonly styles: vscode.Uri;
  private readonly onClose: (id: string) => void;
  private readonly open = new Map<string, OpenPage>();

  constructor(home: vscode.Uri, onClose: (id: string) => void) {
    this.styles = vscode.Uri.joinPath(home, "out", "webview");
    this.onClose = onClose;
  }

  show({ id, title, markdown }: Page): void {
    const panel = this.open.get(id)?.panel ?? this.createPanel(id, title);
    const page = { panel, markdown, isFollowed: true };
    this.open.set(id, page);
    panel.reveal();
    void this.render(id, page);
  }

  update({ id, markdown }: PageUpdate): void {
    const page = this.open.get(id);
    if (page) {
      page.markdown = markdown;
      void this.render(id, page);
    }
  }

  markAllOutOfDate(): void {
    for (const [id, page] of this.open) {
      if (page.isFollowed) {
        page.isFollowed = false;
        // A banner of the server's may promise an update, which will not come.
        this.update({ id, markdown: `${SERVER_STOPPED}\n\n${page.markdown.replace(/^>.*\n\n/, "")}` });
      }
    }
  }

  dispose(): void {
    for (const { panel } of this.open.values()) {
      panel.dispose();
    }
  }

  private createPanel(id: string, title: string): vscode.WebviewPanel {
    // Pages share one group of editors, so that each does not narrow the model further.
    const [neighbour] = this.open.values();
    const column = neighbour?.panel.viewColumn ?? vscode.ViewColumn.Beside;
    const options = { enableFindWidget: true, localResourceRoots: [this.styles] };
    const panel = vscode.window.createWebviewPanel("bnet.page", title, column, options);
    panel.onDidDispose(() => {
      this.open.delete(id);
      this.onClose(id);
    });
    return panel;
  }

  private async render(id: string, page: OpenPage): Promise<void> {
    const { panel, markdown } = page;
    const body = await vscode.commands.executeCommand<string>("markdown.api.render", markdown);
    // The page may have been closed, or given a newer text, in the meantime.
    if (this.open.get(id)?.markdown !== markdown) {
      return;
    }
    panel.title = titleOf(markdown) ?? panel.title;
    const style = panel.webview.asWebviewUri(vscode.Uri.joinPath(this.styles, "page.css"));
    panel.webview.html = document(panel.webview.cspSource, style, body);
  }
}

/** The first heading as plain text, marked if a banner stands above it. */
function titleOf(markdown: string): string | undefined {
  const heading = /^# (.*)/m.exec(markdown)?.[1]?.replace(/\\(.)|`/g, "$1");
  return heading && markdown.startsWith(">") ? `Out of date: ${heading}` : heading;
}

/** The page loads our style sheet and nothing else. It runs no script, and its links run no command. */
function document(origin: string, style: vscode.Uri, body: string): string {
  const policy = `default-src 'none'; style-src ${origin}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${style.toString()}">
  </head>
  <body>${body}</body>
</html>`;
}
