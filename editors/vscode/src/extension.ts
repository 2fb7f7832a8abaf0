import { cp, mkdir, mkdtemp } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { NetworkView } from "./network.ts";
import { Pages } from "./pages.ts";
import { Server } from "./server.ts";
import { StatusItem } from "./status.ts";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const pages = new Pages(context.extensionUri, (id) => void started.pageClosed(id));
  const status = new StatusItem();
  const started: Server = new Server(context.extensionPath, {
    showPage: (page) => pages.show(page),
    updatePage: (update) => pages.update(update),
    status: (update) => {
      status.update(update);
      network.refresh();
    },
    state: (state) => {
      pages.markAllOutOfDate();
      status.reset(state === "failed");
      network.refresh();
    },
  });
  const network = new NetworkView(context.extensionUri, started);
  server = started;
  context.subscriptions.push(
    pages,
    status,
    network,
    vscode.commands.registerCommand("bnet.restart", () => started.restart()),
    vscode.commands.registerCommand("bnet.showNetwork", (uri?: vscode.Uri) => network.show(uri)),
    vscode.commands.registerCommand("bnet.openExample", () => openExample(context)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("bnet.server.path")) {
        void started.restart();
      } else if (change.affectsConfiguration("bnet")) {
        void started.sendSettings();
      }
    }),
  );
  void started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

/** Each time a new copy, so that the walkthrough starts afresh and no earlier work is overwritten. */
async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const storage = context.globalStorageUri.fsPath;
  await mkdir(storage, { recursive: true });
  const folder = await mkdtemp(path.join(storage, "pathway-"));
  await cp(context.asAbsolutePath("out/example"), folder, { recursive: true });
  const model = vscode.Uri.file(path.join(folder, "pathway.bnet"));
  await vscode.window.showTextDocument(model, { viewColumn: vscode.ViewColumn.Beside, preview: false });
}
