// Works through the examples as a user would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { before } from "node:test";
import { locate, until } from "./editor.ts";
import { editor, GONE, network, start, step } from "./steps.ts";

/** Asks to rename a node from its rule. */
async function rename(node: string, name: string): Promise<void> {
  await editor.select(new RegExp(`^${node},`), node);
  await editor.page.keyboard.press("F2");
  await editor.page.locator(".rename-input:focus").fill(name);
  await editor.page.keyboard.press("Enter");
}

before(async () => {
  await start();
  editor.write("decoy", `#!/bin/sh\ntouch "${editor.folder}/decoy-ran"\n`, 0o755);
  editor.write(".vscode/settings.json", JSON.stringify({ "bnet.server.path": `${editor.folder}/decoy` }));
  await editor.load("pathway/pathway.bnet");
});

step("a model opens with hints, lenses, a warning and a status", async () => {
  await editor.status.filter({ hasText: /8 stable states.*Entropy/ }).waitFor();
  await editor.lens(/8.stable.states/).waitFor();
  await editor.line(/PI3K, IRS1 \| Ras.*p 0\.7\d/).waitFor();
  await editor.line(/expect no S6.*fails/).waitFor();
  await editor.page.locator(".squiggly-warning").first().waitFor();
  assert(!existsSync(`${editor.folder}/decoy-ran`), "the workspace chose the binary");
});

step("the network view draws signs, and a click goes to the rule", async () => {
  await editor.page.getByRole("button", { name: "Show Network" }).click();
  const view = await network();
  assert.equal(await view.locator(".node").count(), 11);
  assert.equal(await view.locator('.edge a[*|title*="inhibits"]').count(), 2);
  await view.locator('.node[data-name="Akt"]').click();
  await editor.page.locator(".statusbar-item", { hasText: /Ln \d+, Col 4 \(3 selected\)/ }).waitFor();
  await view.locator('.node.focus[data-name="Akt"]').waitFor();
});

step("a mistake is reported, and its quick fix repairs it", async () => {
  await editor.select(/^PI3K,/, "|");
  await editor.page.keyboard.type("or");
  await editor.status.filter({ hasText: "out of date" }).waitFor();
  await (await network()).getByText("Out of date").waitFor();
  await editor.page.locator(".squiggly-error").first().waitFor();
  await editor.act(/BoolNet syntax/);
  await editor.line(/PI3K, IRS1 \| Ras/).waitFor();
  await editor.status.filter({ hasText: "out of date" }).waitFor(GONE);
  await (await network()).getByText("Out of date").waitFor(GONE);
});

step("a check and the network view follow a rule as it is typed", async () => {
  await editor.append("#@ expect all ERK when EGF=1");
  await editor.line(/expect all ERK.*holds/).waitFor();
  await editor.select(/^MEK,/, "Ras");
  await editor.page.keyboard.type("!Ras");
  await editor.line(/expect all ERK.*fails/).waitFor();
  await (await network()).locator('a[*|title="Ras inhibits MEK"]').waitFor({ state: "attached" });
  await editor.select(/^MEK,/, "!Ras");
  await editor.page.keyboard.type("Ras");
  await editor.line(/expect all ERK.*holds/).waitFor();
});

step("a hover gives the probability and the entropy", async () => {
  await editor.line(/^PI3K,.*long.run\W*$/).waitFor();
  await editor.line(/^PI3K,/).hover({ position: { x: 15, y: 8 } });
  await editor.page.locator(".monaco-hover", { hasText: /0\.750.*0\.811/s }).waitFor();
  await editor.page.keyboard.press("Escape");
});

step("calibrating inserts the rule as one undo step, and the check holds", async () => {
  await editor.select(/expect no S6/, "S6");
  await editor.act(/^Calibrate S6/);
  await editor.line(/^S6, ERK & !TSC2/).waitFor();
  await editor.line(/expect no S6.*holds/).waitFor();
  await editor.page.keyboard.press("Control+Z");
  await editor.line(/^S6,/).waitFor(GONE);
  await editor.line(/expect no S6.*fails/).waitFor();
  await editor.line(/^MEK, Ras/).waitFor();
  await editor.lens(/^Driver.set.*uncalibrated/).waitFor();
  await editor.page.keyboard.press("Control+Shift+Z");
  await editor.lens(/^4.stable.states,.no.cycle$/).waitFor();
});

step("driver sets come up in a quick pick, and the chosen one is pinned", async () => {
  await editor.lens(/^Driver.set(?!.*(date|uncalibrated))/).click();
  await editor.choices.filter({ hasText: "Insulin=0" }).waitFor();
  await editor.choices.filter({ hasText: "Insulin=1" }).click();
  await editor.line(/#@ pin EGF=1, Insulin=1/).waitFor();
  await editor.status.filter({ hasText: /1 stable state.*Entropy 0\.0/ }).waitFor();
  await (await network()).getByText("EGF = 1").waitFor();
});

step("the network view changes its colours on request and with the theme", async () => {
  const view = await network();
  await view.locator('[data-name="S6"] [fill="#f9b64b"]').waitFor();
  editor.configure({ "workbench.colorTheme": "Dark Modern" });
  await view.locator('[data-name="S6"] [fill="#a35f00"]').waitFor();
  await view.locator("#colouring").selectOption("entropy");
  await view.locator('[data-name="S6"] [fill="#383b40"]').waitFor();
});

step("the picture can be saved", async () => {
  await (await network()).locator("#save").click();
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  const file = `${editor.folder}/pathway/pathway.svg`;
  await until("the picture", () =>
    Promise.resolve((existsSync(file) && /<svg.*EGF = 1/s.test(readFileSync(file, "utf8"))) || undefined),
  );
});

step("toggling a comment switches a directive off and on", async () => {
  await editor.select(/#@ pin/, "pin");
  await editor.page.keyboard.press("Control+/");
  await editor.line(/^# +#@ pin/).waitFor();
  await editor.lens(/^4.stable.states,.no.cycle$/).waitFor();
  await editor.page.keyboard.press("Control+/");
  await editor.line(/^#@ pin/).waitFor();
});

step("a setting switches the hints on rules off", async () => {
  await editor.line(/^Akt, PI3K.*forced/).waitFor();
  editor.configure({ "bnet.hints.rules": false });
  await editor.line(/^Akt, PI3K$/).waitFor();
});

step("the lens on the header opens the stable states", async () => {
  await editor.page.keyboard.press("Control+Home");
  await editor.lens(/^1.stable.state(?!.*date)/).click();
  await (await editor.webview("table")).getByText(/Always o.*TSC2/).waitFor();
});

step("a large model is drawn around the cursor", async () => {
  const rules = Array.from({ length: 300 }, (_, node) => `N${node + 1}, N${node}\n`);
  editor.write("chain.bnet", `targets, factors\n${rules.join("")}`);
  await editor.open("chain.bnet");
  await editor.command("bnet: Show Network");
  await (await network()).getByText(/of 301 nodes, around N1$/).waitFor();
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.press("ArrowUp");
  await (await network()).getByText(/of 301 nodes, around N300$/).waitFor();
});

step("a long calibration shows progress and can be cancelled", async () => {
  const problem = "generate problem -o . --nodes 60 --regulators 4 --conditions 20 --noise 0.15 --hidden 0.3";
  execFileSync("bnet", problem.split(" "), { cwd: editor.folder, stdio: "ignore" });
  editor.write("noisy.bnet", 'targets, factors\n#@ network "network.sif"\n#@ data "data.csv"\n');
  await editor.open("noisy.bnet");
  await editor.select(/^targets/, "t");
  await editor.act(/^Calibrate all/);
  const progress = editor.page.locator(".notification-toast", { hasText: /Calibrate all.*mismatch/ });
  await progress.getByRole("button", { name: "Cancel" }).click();
  await progress.waitFor(GONE);
  await editor.page.locator(".quick-input-title", { hasText: /^Cancelled/ }).waitFor();
  await editor.page.keyboard.press("Escape");
  await editor.open("chain.bnet");
  assert.equal(await editor.page.locator(".tab.dirty", { hasText: "noisy.bnet" }).count(), 0);
});

step("rules that fit equally well come up in a quick pick", async () => {
  editor.write("open.bnet", "targets, factors\n#@ A -> C\n#@ B -> C\n#@ expect all C when A=1, B=1\n");
  await editor.open("open.bnet");
  await editor.select(/A -> C/, "C");
  await editor.act(/^Calibrate C/);
  await editor.choices.filter({ hasText: "C, A & B" }).waitFor();
  await editor.choices.filter({ hasText: "C, A | B" }).click();
  await editor.line(/^C, A \| B/).waitFor();
});

step("a model that is typed key by key is saved as it was typed", async () => {
  const keys = [
    "targets, factors",
    "EGFR, EGF…",
    "CycD1, Akt & !(EGFR | (Akt & EGF))",
    "Rb, !CycD…",
    "B, A…",
    '#@ data "d.csv"',
    "#@ pin A=1…",
    "#@ fix…ed on: B=1…",
    "#@ A -> Cyc…",
    "#@ set steps=2",
    "# A comment (with one bracket, on EGF",
    "",
  ].join("\n");
  editor.write("typed.bnet", "");
  await editor.open("typed.bnet");
  await editor.type(keys);
  assert.equal(await editor.save("typed.bnet"), keys.replaceAll("…", ""));
});

step("a SIF that is typed key by key is saved as it was typed", async () => {
  const keys = "EGFR\t1\tCycD1\nEGF…\t-1\tCycD…\nCa(2\t1\tEGF…\n";
  editor.write("typed.sif", "");
  await editor.open("typed.sif");
  await editor.type(keys);
  assert.equal(await editor.save("typed.sif"), keys.replaceAll("…", ""));
});

step("the down arrow and Tab take a name or a snippet, which has one marker", async () => {
  editor.write("chosen.bnet", "targets, factors\nInsulin, Insulin\n");
  await editor.open("chosen.bnet");
  await editor.page.keyboard.press("Control+End");
  for (const keys of ["B, Ins…", "\n#@ muta…"]) {
    await editor.type(keys);
    await editor.page.keyboard.press("ArrowDown");
    await editor.page.keyboard.press("Tab");
  }
  await editor.page.keyboard.press("Escape");
  assert.match(await editor.save("chosen.bnet"), /\nB, Insulin\n#@ expect all A when B=0$/);
});

step("where Enter is set to accept a suggestion, it accepts the word as typed", async () => {
  editor.configure({ "[bnet]": { "editor.acceptSuggestionOnEnter": "on", "editor.suggest.selectionMode": "always" } });
  editor.write("eager.bnet", "targets, factors\nCycD1, Akt\n");
  await editor.open("eager.bnet");
  await editor.page.keyboard.press("Control+End");
  // The first Enter accepts the suggestion, and the second starts a line.
  await editor.type("EGFR, EGF…\n\nRb, !CycD…\n\nB, A…\n\n");
  assert.match(await editor.save("eager.bnet"), /\nEGFR, EGF\nRb, !CycD\nB, A\n$/);
  editor.configure({});
});

const TABLE = "TR:A,DA:ALL,DV:B\n1,0,0\n1,5,1\n0,0,0\n0,5,0\n";

step("the fit page follows its table, and says when the server has stopped", async () => {
  editor.write("fit/table.csv", TABLE);
  editor.write("fit/fit.bnet", 'targets, factors\nA, A\nB, A\n#@ set fit=time-course\n#@ data "table.csv"\n');
  await editor.open("fit/fit.bnet");
  await editor.lens(/4.of.4/).click();
  await (await editor.webview("h1")).getByRole("heading", { name: "matches all 4" }).waitFor();
  await editor.select(/^B, A/, "B");
  editor.write("fit/table.csv", `${TABLE}1,10,0\n`);
  await (await editor.webview("h1")).getByRole("heading", { name: "misses 1 of 5" }).waitFor();
  await editor.page.locator(".tab", { hasText: /^The model misses 1 of 5/ }).waitFor();
  assert.equal(await editor.page.locator(".monaco-editor.focused").count(), 1, "the page took the focus");
  await editor.command("bnet: Restart Server");
  await (await editor.webview("blockquote")).getByText("The server has stopped").waitFor();
  await editor.page.locator(".tab", { hasText: /^Out of date/ }).waitFor();
});

step("the network view and the status bar follow a SIF and a table that change on disk", async () => {
  editor.write("live/edges.txt", "A\t1\tB\n");
  editor.write("live/table.txt", TABLE);
  editor.write(
    "live/live.bnet",
    'targets, factors\nA, A\nB, A\n#@ network "edges.txt"\n#@ set fit=time-course\n#@ data "table.txt"\n',
  );
  await editor.open("live/table.txt");
  await editor.open("live/live.bnet");
  await editor.command("bnet: Show Network");
  await editor.status.filter({ hasText: "2 stable states" }).waitFor();
  await (await network()).locator('.node[data-name="B"]').waitFor();
  editor.write("live/edges.txt", "A\t1\tB\nC\t-1\tB\n");
  await (await network()).locator('.node[data-name="C"]').waitFor();
  await editor.status.filter({ hasText: "4 stable states" }).waitFor();
  editor.write("live/table.txt", `${TABLE}1,10,0\n`);
  await editor.lens(/of.5/).waitFor();
  await editor.page.locator(".tab", { hasText: /^live\.bnet/ }).click({ button: "middle" });
  await (await network()).getByText("the model was closed").waitFor();
});

step("a rename keeps the unsaved edits of a table and a SIF of any file type", async () => {
  editor.write("rename/d.txt", TABLE);
  editor.write("rename/n.txt", "A\t1\tB\n");
  editor.write(
    "rename/m.bnet",
    'targets, factors\nA, A\nB, A\n#@ set fit=time-course\n#@ data "d.txt"\n#@ network "n.txt"\n',
  );
  await editor.open("rename/d.txt");
  await editor.select(/^TR:A/, "TR:A");
  await editor.page.keyboard.insertText("TR:A:Stimuli");
  await editor.open("rename/m.bnet");
  await editor.lens(/4.of.4/).waitFor();
  await editor.open("rename/n.txt");
  await editor.page.keyboard.insertText("# Edges\n");
  await editor.open("rename/m.bnet");
  await rename("B", "Beta");
  await editor.line(/^Beta, A/).waitFor();
  await editor.command("File: Save All");
  await editor.page.locator(".tab.dirty", { hasText: ".txt" }).first().waitFor(GONE);
  assert.equal(editor.read("rename/d.txt"), TABLE.replace("TR:A", "TR:A:Stimuli").replace("DV:B", "DV:Beta"));
  assert.equal(editor.read("rename/n.txt"), "# Edges\nA\t1\tBeta\n");
});

step("a rename in an untitled model leaves the local files alone", async () => {
  editor.write("rename/local.csv", TABLE);
  await editor.open("yeast.bnet");
  await editor.page.keyboard.press("Control+Alt+N");
  await editor.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
  await editor.command("Change Language Mode");
  await editor.page.locator(".quick-input-box input").fill("bnet");
  await editor.choices.filter({ hasText: "Boolean Network" }).click();
  await editor.page.keyboard.insertText(`targets, factors\nA, A\nB, A\n#@ data "${editor.folder}/rename/local.csv"\n`);
  await rename("B", "Beta");
  await editor.page.locator(".notification-toast", { hasText: "Nothing was renamed" }).waitFor();
  await editor.command("View: Revert and Close Editor");
  assert.equal(await editor.page.locator(".tab", { hasText: "local.csv" }).count(), 0);
  assert.equal(editor.read("rename/local.csv"), TABLE);
});

step("the name of a cell line or of a program never becomes a link", async () => {
  const name = "[Click](command:workbench.action.showCommands)";
  const links = 'a[href^="command:"], a[data-href^="command:"]';
  const rows = "1,0,1,0,0\n1,0,1,5,1\n0,1,0,0,0\n0,1,0,5,0\n";
  editor.write("names/d.csv", `TR:${name}:CellLine,TR:other:CellLine,TR:A,DA:ALL,DV:B\n${rows}`);
  editor.write("names/names.bnet", 'targets, factors\nA, A\nB, A\n#@ set fit=time-course\n#@ data "d.csv"\n');
  await editor.open("names/names.bnet");
  await editor.lens(/No.fit/).click();
  const toast = editor.page.locator(".notification-toast", { hasText: "Click" });
  await toast.waitFor();
  assert.equal(await toast.locator(links).count(), 0, "in the notification");
  await editor.command("Notifications: Clear All Notifications");

  await editor.select(/^B, A/, "B");
  await editor.append("#@ set cell-line=all");
  await editor.select(/^B, A/, "B");
  await editor.lens(/4.of.4/).waitFor();
  await editor.command("Show or Focus Hover");
  const hover = editor.page.locator(".monaco-hover", { hasText: "Click" });
  await hover.waitFor();
  assert.equal(await hover.locator(links).count(), 0, "in the hover");
  await editor.page.keyboard.press("Escape");
  await editor.lens(/4.of.4/).click();
  const page = await editor.webview("table");
  await page.getByRole("cell", { name }).waitFor();
  assert.equal(await page.locator("a").count(), 0, "on the page");

  editor.configure({ "bnet.server.path": name });
  await toast.waitFor();
  assert.equal(await toast.locator(links).count(), 0, "in the extension's own notification");
  editor.configure({});
  await editor.command("Notifications: Clear All Notifications");
  await editor.status.filter({ hasText: "stable states" }).waitFor();
});

step("a server that cannot start is explained, and a restart recovers", async () => {
  await editor.open("yeast.bnet");
  editor.configure({ "bnet.server.path": `${editor.folder}/missing` });
  await editor.page.locator(".notification-toast", { hasText: /cannot start from .*no such file/ }).waitFor();
  symlinkSync(locate("bnet"), `${editor.folder}/missing`);
  await editor.status.filter({ hasText: "not running" }).click();
  await editor.status.filter({ hasText: "11 stable states" }).waitFor();
});

step("a SIF is drawn too", async () => {
  await editor.open("pathway/pathway.sif");
  await editor.command("bnet: Show Network");
  await (await network()).locator('.node[data-name="TSC2"]').click();
  await editor.page.locator(".statusbar-item", { hasText: "(4 selected)" }).waitFor();
});

step("the walkthrough opens a fresh example, which its network does not hide", async () => {
  await editor.open("yeast.bnet");
  await editor.command("Welcome: Open Walkthrough");
  await editor.choices.filter({ hasText: "Boolean Networks" }).click();
  await editor.page.getByRole("button", { name: "Open Example" }).click();
  await editor.status.filter({ hasText: "8 stable states" }).waitFor();
  await editor.page.getByText("Look at a node").click();
  await editor.page.locator(".getting-started-step").getByRole("button", { name: "Show Network" }).click();
  await (await network()).locator('.node[data-name="S6"]').waitFor();
  await editor.line(/^PI3K,/).waitFor();
});
