// Takes the README's picture. Arguments: the packed extension, the PNG to write, and a colour
// theme.

import { readFileSync } from "node:fs";
import { Editor } from "./editor.ts";

const [vsix = "", output = "", theme = "Dark Modern"] = process.argv.slice(2);
const editor = new Editor();
try {
  await editor.start(vsix, { width: 1280, height: 680, scale: 1.5 });
  editor.configure({
    "workbench.colorTheme": theme,
    "workbench.activityBar.location": "hidden",
    "breadcrumbs.enabled": false,
  });
  const model = readFileSync(`${editor.folder}/pathway/pathway.bnet`, "utf8");
  const calibrated = model
    .replace("TSC2, !Akt\n", "$&S6, ERK & !TSC2\n")
    .replace(/^# (A simplified|The time|S6 is).*\n/gm, "");
  editor.write("pathway/pathway.bnet", `${calibrated}#@ expect all S6 when Insulin=1\n#@ pin Insulin=1\n`);
  await editor.load("pathway/pathway.bnet");
  await editor.command("bnet: Show Network");
  await (await editor.webview("#pane svg")).getByText("Insulin = 1").waitFor();
  await editor.page.locator(".editor .monaco-sash.vertical:not(.disabled)").first().hover();
  await editor.page.mouse.down();
  await editor.page.mouse.move(830, 400, { steps: 5 });
  await editor.page.mouse.up();
  await editor.lens(/^Driver.set/).waitFor();
  await editor.line(/expect all S6.*fails/).waitFor();
  await editor.select(/^S6,/, "S6");
  await editor.page.keyboard.press("ArrowLeft");
  await editor.page.mouse.move(700, 100);
  await (await editor.webview("#pane svg")).locator('.focus[data-name="S6"]').waitFor();
  await editor.page.screenshot({ path: output });
} finally {
  await editor.stop();
}
