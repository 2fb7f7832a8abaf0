import { cp, mkdir, mkdtemp } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { registerActions } from "./actions.ts";
import { NetworkView } from "./network.ts";
import { Pages } from "./pages.ts";
import { Reports } from "./reports.ts";
import { programFolder, Server } from "./server.ts";
import { StatusItem } from "./status.ts";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const pages = new Pages(context.extensionUri, {
    closed: (id) => void started.pageClosed(id),
    pressed: (command) => void started.execute(command),
  });
  const reports = new Reports();
  const status = new StatusItem();
  const started: Server = new Server(context.extensionPath, {
    showPage: (page) => pages.show(page),
    updatePage: (update) => pages.update(update),
    showReport: (file) => reports.show(file),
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
    reports,
    status,
    network,
    registerActions(started),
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
  addProgramToTerminals(context);
  void started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

/** It comes last on the path, so a `bnet` that the user has installed still wins. */
function addProgramToTerminals(context: vscode.ExtensionContext): void {
  const variables = context.environmentVariableCollection;
  variables.description = "Adds the `bnet` program to the path";
  // The profile of a login shell may set the path afresh, so it is added after that too.
  const options = { applyAtProcessCreation: true, applyAtShellIntegration: true };
  variables.append("PATH", path.delimiter + programFolder(context.extensionPath), options);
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
