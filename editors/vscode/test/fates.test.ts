// From the fates of a start to a screen of knock-outs, and on to a pin.

import { before } from "node:test";
import { editor, start, step } from "./steps.ts";

const MODEL = `targets, factors
#@ outputs Death, Growth
#@ initial Stress=1, Guard=0.8
Stress, Stress
Guard, Guard
Death, Stress & !Guard
Growth, !Death
`;

before(async () => {
  await start();
  editor.write("guarded.bnet", MODEL);
  await editor.load("guarded.bnet");
});

step("the lens of a start shows its fates, and opens their table", async () => {
  await editor.lens(/^Fates:.Growth.\d\d%,.Death/).click();
  await (await editor.webview("table")).getByRole("heading", { name: "Fates in the long run" }).waitFor();
});

step("one click on a row of a screen pins its knock-out", async () => {
  await editor.open("guarded.bnet");
  await editor.select(/^Death,/, "Death");
  await editor.act(/^Screen knock-outs for Death/);
  const page = await editor.webview("td button");
  await page.getByRole("row", { name: "Guard=0" }).getByRole("button").click();
  await editor.line(/^#@.pin.Guard=0/).waitFor();
  await editor.lens(/^Fates:.Death.100%/).waitFor();
  await page.getByRole("button", { name: "Unpin all" }).waitFor();
});
