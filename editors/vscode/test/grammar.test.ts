// Holds the TextMate grammars to the marks in grammar/examples, with the tokenizer that VS Code
// uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const ROLES = Object.entries({
  "keyword.operator": "o",
  "keyword.control.relation": "o",
  keyword: "k",
  variable: "n",
  "entity.name.function": "n",
  "entity.name.tag": "l",
  "support.function": "f",
  constant: "d",
  string: "s",
  comment: "c",
});

function read(path: string): string {
  return readFileSync(new URL(`../../../grammar/${path}`, import.meta.url), "utf8");
}

await oniguruma.loadWASM(readFileSync(new URL(import.meta.resolve("vscode-oniguruma/release/onig.wasm"))));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: () => Promise.resolve(null),
});

for (const language of ["bnet", "sif"]) {
  it(`the TextMate grammar of ${language} follows the examples`, async () => {
    const name = `textmate/${language}.tmLanguage.json`;
    const grammar = await registry.addGrammar(textmate.parseRawGrammar(read(name), name));
    const examples = [...read(`examples/${language}.txt`).matchAll(/(.*)\n(.*)\n/g)];
    assert.notEqual(examples.length, 0);
    let state = textmate.INITIAL;
    for (const [, text = "", expected] of examples) {
      const { tokens, ruleStack } = grammar.tokenizeLine(text, state);
      const marks = tokens.map(({ startIndex, endIndex, scopes }) => {
        const [, role = " "] = ROLES.find(([scope]) => scopes.at(-1)?.startsWith(scope)) ?? [];
        return text.slice(startIndex, endIndex).replace(/\s/g, " ").replace(/\S/g, role);
      });
      assert.deepEqual([text, marks.join("").trimEnd()], [text, expected]);
      state = ruleStack;
    }
  });
}
