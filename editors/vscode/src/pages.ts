import * as vscode from "vscode";
import type { Command } from "vscode-languageclient/node";
import { html, webviewOptions } from "./html.ts";
import type { Page, PageUpdate } from "./protocol.ts";
import type { FromResultPage, ToResultPage } from "./webview/messages.ts";

const SERVER_STOPPED =
  "> **This page is out of date.** The server has stopped since it was made. Open it again from the model.";

export interface PageListener {
  closed(id: string): void;
  pressed(command: Command): void;
}

interface OpenPage {
  panel: vscode.WebviewPanel;
  content: PageUpdate;
  /** Goes up with each new content. */
  edition: number;
  /** False once the server that made the page has stopped, since no later server knows of it. */
  isFollowed: boolean;
}

/**
 * Shows the server's pages, such as a table of fixed points. VS Code's Markdown preview would not do: the title of
 * its tab cannot change, and a title such as "4 fixed points" is a result too.
 */
export class Pages implements vscode.Disposable {
  private readonly home: vscode.Uri;
  private readonly listener: PageListener;
  private readonly open = new Map<string, OpenPage>();

  constructor(home: vscode.Uri, listener: PageListener) {
    this.home = home;
    this.listener = listener;
  }

  show(content: Page): void {
    const page = this.open.get(content.id) ?? this.create(content);
    page.isFollowed = true;
    page.panel.reveal();
    this.update(content);
  }

  update(content: PageUpdate): void {
    const page = this.open.get(content.id);
    if (page) {
      page.content = content;
      page.edition++;
      void this.render(page);
    }
  }

  markAllOutOfDate(): void {
    for (const page of this.open.values()) {
      if (page.isFollowed) {
        page.isFollowed = false;
        // A banner of the server's may promise an update, which will not come.
        const markdown = `${SERVER_STOPPED}\n\n${page.content.markdown.replace(/^>.*\n\n/, "")}`;
        const buttons = page.content.buttons.map((button) => ({ ...button, command: null }));
        this.update({ ...page.content, markdown, buttons });
      }
    }
  }

  dispose(): void {
    for (const { panel } of this.open.values()) {
      panel.dispose();
    }
  }

  private create(content: Page): OpenPage {
    // Pages share one group of editors, so that each does not narrow the model further.
    const [neighbour] = this.open.values();
    const column = neighbour?.panel.viewColumn ?? vscode.ViewColumn.Beside;
    const options = { ...webviewOptions(this.home), enableFindWidget: true };
    const panel = vscode.window.createWebviewPanel("bnet.page", content.title, column, options);
    const page = { panel, content, edition: 0, isFollowed: true };
    this.open.set(content.id, page);
    panel.webview.onDidReceiveMessage((message: FromResultPage) => this.receive(page, message));
    panel.webview.html = html(panel.webview, this.home, { name: "page", body: "" });
    panel.onDidDispose(() => {
      this.open.delete(content.id);
      this.listener.closed(content.id);
    });
    return page;
  }

  private async receive(page: OpenPage, message: FromResultPage): Promise<void> {
    if (message.kind === "ready") {
      return this.render(page);
    }
    const command = page.content.buttons[message.index]?.command;
    if (command && message.edition === page.edition) {
      this.listener.pressed(command);
    }
  }

  private async render(page: OpenPage): Promise<void> {
    const { panel, content, edition } = page;
    const body = await vscode.commands.executeCommand<string>("markdown.api.render", content.markdown);
    // The page may have been closed, or given a newer text, in the meantime.
    if (this.open.get(content.id) !== page || page.edition !== edition) {
      return;
    }
    panel.title = titleOf(content.markdown) ?? panel.title;
    const buttons = content.buttons.map(({ title, place, command }) => ({ title, place, isEnabled: !!command }));
    const message: ToResultPage = { html: body, buttons, pictures: content.pictures, edition };
    await panel.webview.postMessage(message);
  }
}

/** The first heading as plain text, marked if a banner stands above it. */
function titleOf(markdown: string): string | undefined {
  const heading = /^# (.*)/m.exec(markdown)?.[1]?.replace(/\\(.)|`/g, "$1");
  return heading && markdown.startsWith(">") ? `Out of date: ${heading}` : heading;
}
