// Phenotypes, comparisons, fates and screens, from their commands to the buttons of their pages.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { before } from "node:test";
import { editor, GONE, start, step } from "./steps.ts";

const MODEL = `targets, factors
#@ outputs Growth
#@ initial Signal=1, others=0
Signal, Signal
Ras, Signal
Growth, Ras
`;

function git(line: string): void {
  const identity = "-c user.name=Test -c user.email=test@example.org -c commit.gpgsign=false";
  execFileSync("git", `${identity} ${line}`.split(" "), { cwd: editor.folder, stdio: "ignore" });
}

before(async () => {
  await start();
  editor.write("growth.bnet", MODEL);
  git("init");
  git("add growth.bnet");
  git("commit -m First");
  await editor.load("growth.bnet");
});

step("the table of phenotypes has a heat map, and its button records it", async () => {
  await editor.command("bnet: Show Phenotypes");
  const page = await editor.webview("nav button");
  await page.getByRole("button", { name: "Heat map" }).click();
  const width = await page.getByRole("img", { name: "Heat map" }).evaluate(async (image: HTMLImageElement) => {
    await image.decode();
    return image.naturalWidth;
  });
  assert(width > 0);
  await page.getByRole("button", { name: "Record as checks" }).click();
  await editor.line(/expect phenotypes \(Growth=1\) when Signal=1.*holds/).waitFor();
});

step("the buttons of a page are off while the model has an error", async () => {
  const page = await editor.webview("nav button");
  await editor.select(/^Growth,/, "Ras");
  await editor.page.keyboard.type("!");
  await page.getByText(/Fix the error on line 6 of growth.bnet/).waitFor();
  assert(await page.getByRole("button", { name: "Record as checks" }).isDisabled());
  await editor.page.keyboard.insertText("Ras");
  await page.locator("blockquote").waitFor(GONE);
  assert(await page.getByRole("button", { name: "Record as checks" }).isEnabled());
});

step("a comparison names the changed rule, and follows a commit", async () => {
  await editor.open("growth.bnet");
  await editor.save("growth.bnet");
  await editor.command("bnet: Compare Behaviour with the Last Commit");
  const page = await editor.webview("table");
  await page.getByRole("heading", { name: "Since the last commit" }).waitFor();
  await page.getByRole("cell", { name: "Growth" }).first().waitFor();
  git("commit -a -m Second");
  await page.locator("table").first().waitFor(GONE);
});

step("the fates come with their bars", async () => {
  await editor.open("growth.bnet");
  await editor.command("bnet: Show Fates");
  await (await editor.webview("figure")).getByRole("img", { name: "Fates" }).waitFor();
});

step("a row of a screen pins its knock-out", async () => {
  await editor.open("growth.bnet");
  await editor.select(/^Growth,/, "Growth");
  await editor.command("bnet: Screen Knock-outs");
  const page = await editor.webview("td button");
  await page.getByRole("row", { name: "Ras" }).getByRole("button", { name: "Pin" }).click();
  await editor.line(/^#@ pin Ras=0/).waitFor();
  await page.getByRole("button", { name: "Unpin all" }).and(page.locator(":enabled")).click();
  await editor.line(/^#@ pin Ras=0/).waitFor(GONE);
});
