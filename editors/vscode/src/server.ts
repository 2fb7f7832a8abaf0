import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type { ClientCapabilities, StaticFeature } from "vscode-languageclient/node";
import { Progress } from "./progress.ts";
import { graphRequest, pickRequest, showNotification, statusNotification } from "./protocol.ts";
import type { Choice, Graph, GraphParams, Page, Status } from "./protocol.ts";

export interface Listener {
  page(page: Page): void;
  status(status: Status): void;
  state(state: "running" | "stopped" | "failed"): void;
}

/** Old versions of a file, as a diff shows them, have other schemes and are left alone. */
export const NETWORKS = ["bnet", "sif"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);
const TABLES = { scheme: "file", pattern: "**/*.{csv,tsv}" };

const EXTENSIONS: StaticFeature = {
  fillClientCapabilities(capabilities: ClientCapabilities): void {
    capabilities.experimental = { bnet: { pick: true, show: true, status: true } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The `bnet lsp` process and the connection to it. */
export class Server {
  private readonly home: string;
  private readonly listener: Listener;
  private readonly log = vscode.window.createOutputChannel("bnet", { log: true });
  private client: LanguageClient | undefined;
  /** Restarts wait their turn, so that two servers never run at once. */
  private queue = Promise.resolve();

  constructor(home: string, listener: Listener) {
    this.home = home;
    this.listener = listener;
  }

  restart(): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      await this.stop();
      await this.start();
    }));
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  async sendSettings(): Promise<void> {
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: { bnet: settings() } });
    }
  }

  async graph(params: GraphParams, token: vscode.CancellationToken): Promise<Graph | null> {
    return this.client?.isRunning() ? this.client.sendRequest(graphRequest, params, token) : null;
  }

  private async start(): Promise<void> {
    const bundled = path.join(this.home, "out", process.platform === "win32" ? "bnet.exe" : "bnet");
    const command = vscode.workspace.getConfiguration("bnet").get("server.path", "").trim() || bundled;
    try {
      // Running outside the workspace keeps a relative path from finding a program that the workspace brought.
      const { stdout } = await promisify(execFile)(command, ["--version"], { cwd: this.home, timeout: 30_000 });
      if (!stdout.startsWith("bnet ")) {
        throw new Error("it is another program");
      }
      this.log.info(`Starting ${stdout.trim()} at ${command}`);
      this.client = this.connect(command);
      await this.client.start();
    } catch (error) {
      this.listener.state("failed");
      void this.explain(command, error as NodeJS.ErrnoException);
    }
  }

  private connect(command: string): LanguageClient {
    const progress = new Progress(() => client);
    const client: LanguageClient = new LanguageClient(
      "bnet",
      { command, args: ["lsp"], options: { cwd: this.home } },
      {
        documentSelector: [...NETWORKS, TABLES],
        initializationOptions: settings,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          handleWorkDoneProgress: (...message) => progress.handle(...message),
          provideInlayHints: async (document, range, token, next) =>
            (await next(document, range, token))?.map(setApart),
        },
      },
    );
    client.registerFeature(EXTENSIONS);
    client.onRequest(pickRequest, pick);
    client.onNotification(showNotification, (page) => this.listener.page(page));
    client.onNotification(statusNotification, (status) => this.listener.status(status));
    client.onDidChangeState(({ newState }) => {
      progress.endAll();
      this.listener.state(newState === State.Running ? "running" : "stopped");
    });
    return client;
  }

  private async explain(command: string, error: NodeJS.ErrnoException): Promise<void> {
    this.log.error(error);
    const reasons: Record<string, string> = { ENOENT: "there is no such file", EACCES: "it may not be run" };
    const reason = reasons[error.code ?? ""] ?? error.message.trim();
    const advice = "Set bnet.server.path to a working bnet, or clear it to use the one in this extension.";
    const message = `The bnet server cannot start from ${command}: ${reason}. ${advice}`;
    const choice = await vscode.window.showErrorMessage(message, "Open Setting", "Show Log");
    if (choice === "Open Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "bnet.server.path");
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }
}

/** VS Code pads a hint by a third of a character, so it would read as the end of the last name. */
function setApart(hint: vscode.InlayHint): vscode.InlayHint {
  return Object.assign(hint, typeof hint.label === "string" && { label: `\u00a0\u00a0${hint.label}` });
}

function settings(): unknown {
  const all = vscode.workspace.getConfiguration("bnet");
  return { hints: all.get("hints"), timeLimits: all.get("timeLimits") };
}

async function pick({ title, items }: Choice, token: vscode.CancellationToken): Promise<number | null> {
  const choices = items.map((label, index) => ({ label, index }));
  // A solver may have run for a minute, so a stray click should not throw its answers away.
  const chosen = await vscode.window.showQuickPick(choices, { title, ignoreFocusOut: true }, token);
  return chosen?.index ?? null;
}
