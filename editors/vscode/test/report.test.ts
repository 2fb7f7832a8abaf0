// The report of a network of 100 nodes in a real browser, at the width of a phone.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, it } from "node:test";
import { chromium, type Browser, type Locator, type Page } from "playwright-core";
import { locate } from "./editor.ts";

const WIDTH = 390;
let browser: Browser;
let page: Page;
let network: Locator;

before(async () => {
  const model = execFileSync("bnet", ["generate", "network", "--size", "100", "--seed", "1"]);
  const report = execFileSync("bnet", ["report", "-", "--limit", "2", "--timeout", "20", "-o", "/dev/stdout"], {
    input: model,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  browser = await chromium.launch({ executablePath: locate("chromium") });
  page = await browser.newPage({ viewport: { width: WIDTH, height: 844 } });
  await page.setContent(report.replace("</body>", "<script>document.title = 'intruder'</script></body>"));
  network = page.locator("#network figure");
  await network.scrollIntoViewIfNeeded();
});

after(() => browser.close());

async function box(part: Locator): Promise<{ x: number; y: number; width: number; height: number }> {
  const found = await part.boundingBox();
  assert.ok(found);
  return found;
}

it("the report fits a phone, folds its rules, and runs no script but its own", async () => {
  assert.equal((await box(page.locator("html"))).width, WIDTH);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), WIDTH);
  assert.equal(await page.locator("#rules tr:visible").count(), 10);
  assert.notEqual(await page.title(), "intruder");
});

it("the report's network is readable, and pans and zooms", async () => {
  const label = network.locator("g.node text").first();
  const first = await box(label);
  assert.ok(first.height >= 9);

  const frame = await box(network);
  await page.mouse.move(frame.x + 200, frame.y + 200);
  await page.mouse.down();
  await page.mouse.move(frame.x + 160, frame.y + 200, { steps: 4 });
  await page.mouse.up();
  assert.notEqual((await box(label)).x, first.x);
  assert.equal(await network.locator(".faded").count(), 0);

  await page.locator("#network").getByRole("button", { name: "Whole" }).click();
  assert.ok((await box(network.locator("svg"))).width <= frame.width);
});

it("the report's network shows one node with its neighbours", async () => {
  await page.locator("#network select").selectOption("n7");
  const shown = await network.locator("g.node:not(.faded) > title").allTextContents();
  assert.ok(shown.includes("n7") && shown.length <= 4, shown.join());
});
