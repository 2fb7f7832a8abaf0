// The commands of the palette and the menus. The server does the work, and tells the user the result.

import * as vscode from "vscode";
import type { Server } from "./server.ts";

/** The server's name for the action of each command. */
const ACTIONS = {
  "bnet.showAttractors": "attractors",
  "bnet.showPhenotypes": "phenotypes",
  "bnet.recordPhenotypes": "record-phenotypes",
  "bnet.showFates": "fates",
  "bnet.screenKnockOuts": "screen",
  "bnet.compareWithCommit": "compare",
  "bnet.compareWithSaved": "compare-saved",
  "bnet.calibrate": "calibrate",
  "bnet.repair": "repair",
  "bnet.export": "export",
  "bnet.report": "report",
};

export function registerActions(server: Server): vscode.Disposable {
  const commands = [vscode.commands.registerCommand("bnet.startModel", (file?: unknown) => startModel(server, file))];
  for (const [command, action] of Object.entries(ACTIONS)) {
    commands.push(vscode.commands.registerCommand(command, (file?: unknown) => ask(server, action, file)));
  }
  return vscode.Disposable.from(...commands);
}

/** The editor of the file that a menu was opened on, or else the active one, or else one in sight. */
export function findEditor(selector: vscode.DocumentSelector, file?: unknown): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const candidates = [activeTextEditor, ...visibleTextEditors].filter(
    (editor) => editor && vscode.languages.match(selector, editor.document) > 0,
  );
  const named = file instanceof vscode.Uri ? file.toString() : undefined;
  return candidates.find((editor) => editor?.document.uri.toString() === named) ?? candidates[0];
}

async function ask(server: Server, action: string, file: unknown): Promise<void> {
  const editor = findEditor({ language: "bnet" }, file);
  if (!editor) {
    void vscode.window.showInformationMessage("Open a .bnet model first.");
    return;
  }
  const { line, character } = editor.selection.active;
  const argument = { uri: editor.document.uri.toString(), action, position: { line, character } };
  await server.execute({ title: action, command: "bnet.ask", arguments: [argument] });
}

async function startModel(server: Server, clicked: unknown): Promise<void> {
  const file = clicked instanceof vscode.Uri ? clicked : await chooseFile();
  if (file) {
    await server.execute({ title: "Start a model", command: "bnet.start", arguments: [{ uri: file.toString() }] });
  }
}

/** The file of the active tab, which has no editor if it is binary. Otherwise the user chooses one. */
async function chooseFile(): Promise<vscode.Uri | undefined> {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputText && !input.uri.path.endsWith(".bnet")) {
    return input.uri;
  }
  const chosen = await vscode.window.showOpenDialog({ title: "Start a model from", openLabel: "Start a Model" });
  return chosen?.[0];
}
