// Works through the examples as a user would. Each test goes on from where the one before it ended.
// BNET_VSIX names the packed extension, and `bnet` is on the PATH. A failure leaves a picture in screenshots/,
// and so does every test when BNET_SCREENSHOTS is set.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { after, before, it } from "node:test";
import type { FrameLocator } from "playwright-core";
import { Editor, locate, until } from "./editor.ts";

const editor = new Editor();
const GONE = { state: "hidden" } as const;

async function capture(name: string): Promise<void> {
  await editor.page.screenshot({ path: `screenshots/${name.replace(/\W+/g, "-")}.png` });
}

function step(name: string, body: () => Promise<void>): void {
  it(name, async () => {
    try {
      await body();
      if (process.env.BNET_SCREENSHOTS) {
        await capture(name);
      }
    } catch (error) {
      await capture(name);
      editor.losePatience();
      await editor.page.keyboard.press("Escape");
      throw error;
    }
  });
}

function network(): Promise<FrameLocator> {
  return editor.webview("#pane svg");
}

before(async () => {
  await editor.start(process.env.BNET_VSIX ?? assert.fail("BNET_VSIX is not set"));
  editor.write("decoy", `#!/bin/sh\ntouch "${editor.folder}/decoy-ran"\n`, 0o755);
  editor.write(".vscode/settings.json", JSON.stringify({ "bnet.server.path": `${editor.folder}/decoy` }));
  await editor.load("pathway/pathway.bnet");
});

after(() => editor.stop());

step("a model opens with hints, lenses, a warning and a status", async () => {
  await editor.status.filter({ hasText: /8 fixed points.*Entropy/ }).waitFor();
  await editor.lens(/8.fixed.points/).waitFor();
  await editor.line(/PI3K, IRS1 \| Ras.*p 0\.75/).waitFor();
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
  await editor.line(/^PI3K,.*bits\W*$/).waitFor();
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
  await editor.lens(/^4.fixed.points$/).waitFor();
});

step("driver sets come up in a quick pick, and the chosen one is pinned", async () => {
  await editor.lens(/^Driver.set(?!.*(date|uncalibrated))/).click();
  await editor.choices.filter({ hasText: "Insulin=0" }).waitFor();
  await editor.choices.filter({ hasText: "Insulin=1" }).click();
  await editor.line(/#@ pin EGF=1, Insulin=1/).waitFor();
  await editor.status.filter({ hasText: /1 fixed point.*Entropy 0\.0/ }).waitFor();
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
  await editor.lens(/^4.fixed.points$/).waitFor();
  await editor.page.keyboard.press("Control+/");
  await editor.line(/^#@ pin/).waitFor();
});

step("a setting switches the hints on rules off", async () => {
  await editor.line(/^Akt, PI3K.*forced/).waitFor();
  editor.configure({ "bnet.hints.rules": false });
  await editor.line(/^Akt, PI3K$/).waitFor();
});

step("the lens on the header opens the fixed points", async () => {
  await editor.page.keyboard.press("Control+Home");
  await editor.lens(/^1.fixed.point(?!.*date)/).click();
  await (await editor.webview("table")).getByRole("cell", { name: "TSC2" }).waitFor();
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

step("a server that cannot start is explained, and a restart recovers", async () => {
  await editor.open("yeast.bnet");
  editor.configure({ "bnet.server.path": `${editor.folder}/missing` });
  await editor.page.locator(".notification-toast", { hasText: /cannot start from .*no such file/ }).waitFor();
  symlinkSync(locate("bnet"), `${editor.folder}/missing`);
  await editor.status.filter({ hasText: "not running" }).click();
  await editor.status.filter({ hasText: "11 fixed points" }).waitFor();
});

step("a SIF is drawn too", async () => {
  await editor.open("pathway/pathway.sif");
  await editor.command("bnet: Show Network");
  await (await network()).locator('.node[data-name="TSC2"]').click();
  await editor.page.locator(".statusbar-item", { hasText: "(4 selected)" }).waitFor();
});

step("the walkthrough opens a fresh example", async () => {
  await editor.command("Welcome: Open Walkthrough");
  await editor.choices.filter({ hasText: "Boolean Networks" }).click();
  await editor.page.getByRole("button", { name: "Open Example" }).click();
  await editor.status.filter({ hasText: "8 fixed points" }).waitFor();
});
