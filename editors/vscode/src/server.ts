import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import type { ClientCapabilities, Command, ShowMessageParams, StaticFeature } from "vscode-languageclient/node";
import { LinkedFiles } from "./links.ts";
import { Progress } from "./progress.ts";
import {
  graphRequest,
  pageClosedNotification,
  pageNotification,
  pickRequest,
  showNotification,
  statusNotification,
} from "./protocol.ts";
import type { Choice, Graph, GraphParams, Page, PageUpdate, Status } from "./protocol.ts";
import { withoutIcons, withoutLinks } from "./text.ts";

export interface Listener {
  showPage(page: Page): void;
  updatePage(update: PageUpdate): void;
  showReport(file: vscode.Uri): Promise<void>;
  status(status: Status): void;
  state(state: "running" | "stopped" | "failed"): void;
}

/** Old versions of a file, as a diff shows them, have other schemes and are left alone. */
export const NETWORKS = ["bnet", "sif"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);
/** Tables, and the models of other tools. `LinkedFiles` sends those that have no extension of their own. */
const OTHER_FILES = { scheme: "file", pattern: "**/*.{csv,tsv,sbml,aeon,ginml,bnd,cnet,booleannet}" };
const DOCUMENTS = [...NETWORKS, OTHER_FILES];

/** About as much as a notification shows until it is unfolded. */
const LONGEST_FOLDED_MESSAGE = 55;

const EXTENSIONS: StaticFeature = {
  fillClientCapabilities(capabilities: ClientCapabilities): void {
    capabilities.experimental = { bnet: { pick: true, show: true, page: true, status: true } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The folder that holds the extension's own `bnet`, and nothing else. */
export function programFolder(home: string): string {
  return path.join(home, "out", "bin");
}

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

  async pageClosed(id: string): Promise<void> {
    if (this.client?.isRunning()) {
      await this.client.sendNotification(pageClosedNotification, { id });
    }
  }

  /** Runs a command of the server's, once the server has started. */
  async execute({ command, arguments: values }: Command): Promise<void> {
    await this.queue;
    if (!this.client?.isRunning()) {
      void vscode.window.showWarningMessage('The bnet server is not running. Choose "bnet: Restart Server".');
      return;
    }
    await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: values });
  }

  async graph(params: GraphParams, token: vscode.CancellationToken): Promise<Graph | null> {
    return this.client?.isRunning() ? this.client.sendRequest(graphRequest, params, token) : null;
  }

  private async start(): Promise<void> {
    const bundled = path.join(programFolder(this.home), process.platform === "win32" ? "bnet.exe" : "bnet");
    const command = vscode.workspace.getConfiguration("bnet").get("server.path", "").trim() || bundled;
    try {
      // Running outside the workspace keeps a relative path from finding a program that the
      // workspace brought.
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
        documentSelector: DOCUMENTS,
        initializationOptions: settings,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          handleWorkDoneProgress: (...message) => progress.handle(...message),
          window: {
            showDocument: async (params, token, next) => {
              if (!params.external) {
                return next(params, token);
              }
              await this.listener.showReport(vscode.Uri.parse(params.uri));
              return { success: true };
            },
          },
          provideInlayHints: async (document, range, token, next) =>
            (await next(document, range, token))?.map(setApart),
          provideCompletionItem: async (document, position, context, token, next) => {
            const list = await next(document, position, context, token);
            if (list instanceof vscode.CompletionList && !selectsFirstSuggestion(document)) {
              // The word as typed only guards against a stray Enter or Tab. With nothing selected,
              // it is in the way.
              list.items = list.items.filter((item) => item.kind !== vscode.CompletionItemKind.Text);
            }
            return list;
          },
          provideRenameEdits: async (document, position, newName, token, next) => {
            await linkedFiles.refresh();
            const edit = await next(document, position, newName, token);
            if (edit) {
              linkedFiles.refuseIfStale(edit);
            }
            return edit;
          },
        },
      },
    );
    const linkedFiles = new LinkedFiles(client, DOCUMENTS);
    client.registerFeature(linkedFiles);
    client.registerFeature(EXTENSIONS);
    client.onNotification(ShowMessageNotification.type, showMessage);
    client.onRequest(pickRequest, pick);
    client.onNotification(showNotification, (page) => this.listener.showPage(page));
    client.onNotification(pageNotification, (update) => this.listener.updatePage(update));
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
    const choice = await vscode.window.showErrorMessage(withoutLinks(message), "Open Setting", "Show Log");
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

function selectsFirstSuggestion(document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration("editor", document).get("suggest.selectionMode") !== "never";
}

function showMessage({ type, message }: ShowMessageParams): void {
  const text = withoutLinks(message);
  // VS Code cuts a notification off after one line, unless it has a button.
  const buttons = text.length > LONGEST_FOLDED_MESSAGE ? ["OK"] : [];
  if (type === MessageType.Error) {
    void vscode.window.showErrorMessage(text, ...buttons);
  } else if (type === MessageType.Warning) {
    void vscode.window.showWarningMessage(text, ...buttons);
  } else {
    void vscode.window.showInformationMessage(text, ...buttons);
  }
}

function settings(): unknown {
  const all = vscode.workspace.getConfiguration("bnet");
  return { hints: all.get("hints"), timeLimits: all.get("timeLimits") };
}

async function pick({ title, items }: Choice, token: vscode.CancellationToken): Promise<number | null> {
  const choices = items.map((item, index) => ({ label: withoutIcons(item), index }));
  // A solver may have run for a minute, so a stray click should not throw its answers away.
  const chosen = await vscode.window.showQuickPick(choices, { title, ignoreFocusOut: true }, token);
  return chosen?.index ?? null;
}
