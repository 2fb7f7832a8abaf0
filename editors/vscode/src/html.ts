import * as vscode from "vscode";

interface Document {
  /** The name of the script and the style sheet in `out/webview`. */
  name: "main" | "page";
  body: string;
}

/** Lets a web view run our script and read our files, and no others. */
export function webviewOptions(home: vscode.Uri): vscode.WebviewOptions {
  return { enableScripts: true, enableForms: false, localResourceRoots: [folder(home)] };
}

/** The page loads our one script and style sheet, may compile Graphviz, and can reach nothing else. */
export function html(webview: vscode.Webview, home: vscode.Uri, { name, body }: Document): string {
  const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder(home), file)).toString();
  const nonce = crypto.randomUUID();
  const policy = [
    "default-src 'none'",
    `style-src ${webview.cspSource}`,
    `script-src 'nonce-${nonce}' 'wasm-unsafe-eval'`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <link rel="stylesheet" href="${address(`${name}.css`)}">
    <script defer nonce="${nonce}" src="${address(`${name}.js`)}"></script>
  </head>
  <body>${body}</body>
</html>`;
}

function folder(home: vscode.Uri): vscode.Uri {
  return vscode.Uri.joinPath(home, "out", "webview");
}
