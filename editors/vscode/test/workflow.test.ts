// From another tool's model to a report, without a terminal.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { before } from "node:test";
import type { Locator } from "playwright-core";
import { until } from "./editor.ts";
import { editor, GONE, network, start, step } from "./steps.ts";

function notice(text: string | RegExp): Locator {
  return editor.page.locator(".notification-toast", { hasText: text });
}

function run(program: string, line: string): void {
  execFileSync(program, line.split(" "), { cwd: editor.folder, stdio: "ignore" });
}

before(async () => {
  await start();
  run("bnet", "convert damage.bnet -o published.sbml");
  await editor.load("pathway/pathway.bnet");
});

step("the status bar opens the stable states that it counts", async () => {
  await editor.status.filter({ hasText: "8 stable states" }).click();
  await (await editor.webview("table")).getByRole("heading", { name: /^8 / }).waitFor();
});

step("a drag in the network view is no click", async () => {
  await editor.open("pathway/pathway.bnet");
  await editor.command("bnet: Show Network");
  const view = await network();
  const dragged = view.locator('.node[data-name="Akt"]');
  await dragged.evaluate((node) => node.addEventListener("click", () => node.classList.add("clicked")));
  const box = (await dragged.boundingBox()) ?? assert.fail("Akt is not drawn");
  await editor.page.mouse.move(box.x + box.width / 2 - 6, box.y + box.height / 2);
  await editor.page.mouse.down();
  await editor.page.mouse.move(box.x + box.width / 2 + 6, box.y + box.height / 2, { steps: 4 });
  await editor.page.mouse.up();
  assert.equal(await view.locator(".clicked").count(), 0);
  await dragged.click();
  await view.locator('.node.focus[data-name="Akt"]').waitFor();
});

step("the network view comes back after a reload, with its colours", async () => {
  await (await network()).locator("#colouring").selectOption("entropy");
  await (await network()).getByText(/^Entropy in bits/).waitFor();
  await Promise.all([editor.page.waitForEvent("load"), editor.command("Developer: Reload Window")]);
  await (await network()).locator('.node[data-name="Akt"]').waitFor();
  assert.equal(await (await network()).locator("#colouring").inputValue(), "entropy");
});

step("a node that only the SIF names leads into the SIF", async () => {
  editor.write("prior.sif", "A\t1\tB\nOnly\t-1\tB\n");
  editor.write("draft.bnet", 'targets, factors\nA, A\n#@ network "prior.sif"\n');
  await editor.open("draft.bnet");
  await editor.command("bnet: Show Network");
  await (await network()).locator('.node[data-name="Only"]').click();
  await editor.page.locator(".tab.active", { hasText: "prior.sif" }).waitFor();
  await editor.page.locator(".statusbar-item", { hasText: "Ln 2, Col 5 (4 selected)" }).waitFor();
});

step("an SBML file starts a model from its lens", async () => {
  await editor.open("published.sbml");
  await editor.lens(/^Start.a.model/).click();
  await editor.page.locator(".tab.active", { hasText: "published.bnet" }).waitFor();
  await editor.status.filter({ hasText: "stable state" }).waitFor();
});

step("a mistake in another tool's model is underlined", async () => {
  editor.write("broken.aeon", "A -> A\n$A: (A\n");
  await editor.open("broken.aeon");
  await editor.page.locator(".squiggly-error").first().waitFor();
  await editor.select(/^\$A/, "(");
  await editor.page.keyboard.press("Delete");
  await editor.page.locator(".squiggly-error").first().waitFor(GONE);
});

step("a .txt file is underlined only if it is a model", async () => {
  editor.write("notes.txt", "Notes (on the model\n");
  editor.write("rules.txt", "A = True\nA *= A\nB *= not (A\n");
  await editor.open("notes.txt");
  await editor.open("rules.txt");
  await editor.page.locator(".squiggly-error").first().waitFor();
  await editor.open("notes.txt");
  await editor.page.locator(".squiggly-error").first().waitFor(GONE);
});

step("the explorer starts a model from a file that is not open, and the loss is told", async () => {
  editor.write("ranked.booleannet", "1: A *= A\n2: B *= not A\n");
  await editor.command("View: Show Explorer");
  await editor.page.getByRole("treeitem", { name: "ranked.booleannet" }).click({ button: "right" });
  // The menu ignores a click that comes at once.
  await editor.page.getByRole("menuitem", { name: "Start a Model" }).click({ delay: 500 });
  await notice(/Wrote ranked.bnet. The ranks/).waitFor();
  await editor.line(/^B, !A/).waitFor();
  await editor.command("View: Close Primary Side Bar");
});

step("a model is exported to the chosen format", async () => {
  await editor.open("yeast.bnet");
  await editor.command("bnet: Export Model");
  await editor.choices.filter({ hasText: "sbml" }).click();
  await notice("Wrote yeast.sbml").waitFor();
  assert.match(editor.read("yeast.sbml"), /qual:transition/);
});

step("the report opens beside the model", async () => {
  await editor.command("bnet: Write Report");
  await (await editor.webview("table.overview")).getByRole("heading", { name: "yeast" }).waitFor();
  assert.match(editor.read("yeast.html"), /^<!DOCTYPE html>/);
});

step("the terminal has the extension's program on its path", async () => {
  await editor.command("Terminal: Create New Terminal");
  await editor.page.locator(".xterm.focus").waitFor();
  await editor.page.keyboard.type("type -a bnet > found.tmp; mv found.tmp found.txt\n");
  const found = await until("the shell", () =>
    Promise.resolve(existsSync(`${editor.folder}/found.txt`) ? editor.read("found.txt") : undefined),
  );
  assert.match(found, /extensions\/bnet.*\/out\/bin\/bnet/);
});
