// Tests that share one VS Code, each going on from where the one before it ended. BNET_VSIX names the
// packed extension, and `bnet` is on the PATH. A failure leaves a picture in screenshots/, and so
// does every test when BNET_SCREENSHOTS is set.

import assert from "node:assert/strict";
import { after, it } from "node:test";
import type { FrameLocator } from "playwright-core";
import { Editor } from "./editor.ts";

export const editor = new Editor();
export const GONE = { state: "hidden" } as const;

after(() => editor.stop());

export async function start(): Promise<void> {
  await editor.start(process.env.BNET_VSIX ?? assert.fail("BNET_VSIX is not set"));
}

async function capture(name: string): Promise<void> {
  await editor.page.screenshot({ path: `screenshots/${name.replace(/\W+/g, "-")}.png` });
}

export function step(name: string, body: () => Promise<void>): void {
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

export function network(): Promise<FrameLocator> {
  return editor.webview("#pane svg");
}
