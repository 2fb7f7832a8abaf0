import { realpath } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import {
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DocumentLinkRequest,
} from "vscode-languageclient/node";
import type { FeatureState, LanguageClient, StaticFeature } from "vscode-languageclient/node";
import { withoutLinks } from "./text.ts";

/** The pause in typing after which the models are asked for their links. */
const DELAY_MS = 200;
/** A longer `.xml` or `.txt` file is not sent on the chance that it is a model. */
const MOST_LINES_OF_MODEL = 200_000;
const MODELS = { language: "bnet", scheme: "file" };

type Language = "midas" | "sif";

/**
 * Sends the server the open files that a model links, such as a table called `d.txt`, where the client library does
 * not. The server would otherwise read them from disk, and miss their unsaved edits. Files that may be the models of
 * other tools go the same way, which gets them diagnostics without making us their formatter.
 */
export class LinkedFiles implements StaticFeature {
  private readonly client: LanguageClient;
  /** The documents that the client library sends. */
  private readonly selector: vscode.DocumentSelector;
  private readonly sent = new Set<vscode.TextDocument>();
  private subscriptions: vscode.Disposable | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Refreshes wait their turn, so that old links never replace newer ones. */
  private queue = Promise.resolve();

  constructor(client: LanguageClient, selector: vscode.DocumentSelector) {
    this.client = client;
    this.selector = selector;
  }

  fillClientCapabilities(): void {
    // Document links are part of the protocol, so there is nothing to declare.
  }

  getState(): FeatureState {
    return { kind: "static" };
  }

  /** The client library calls this each time that a server has started. */
  initialize(): void {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument(() => this.refreshSoon()),
      vscode.workspace.onDidChangeTextDocument((event) => this.changed(event)),
      vscode.workspace.onDidCloseTextDocument((document) => {
        this.close(document);
        this.refreshSoon();
      }),
    );
    this.refreshSoon();
  }

  clear(): void {
    clearTimeout(this.timer);
    this.subscriptions?.dispose();
    this.sent.clear();
  }

  /** Sends the open files that are linked now, and withdraws those that no longer are. */
  refresh(): Promise<void> {
    this.queue = this.queue
      .then(() => this.sendLinked())
      .catch((error: unknown) => this.client.warn("The linked files were not sent.", error, false));
    return this.queue;
  }

  /** Throws if an edit was worked out from the saved text of a file that has unsaved changes. */
  refuseIfStale(edit: vscode.WorkspaceEdit): void {
    for (const document of vscode.workspace.textDocuments) {
      if (document.isDirty && edit.has(document.uri) && !this.sent.has(document) && !this.isSentByLibrary(document)) {
        throw new Error(withoutLinks(`Nothing was renamed. Save ${path.basename(document.fileName)} first.`));
      }
    }
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), DELAY_MS);
  }

  private isSentByLibrary(document: vscode.TextDocument): boolean {
    return vscode.languages.match(this.selector, document) > 0;
  }

  private async sendLinked(): Promise<void> {
    const candidates = vscode.workspace.textDocuments.filter(
      (document) => document.uri.scheme === "file" && !this.isSentByLibrary(document),
    );
    if (candidates.length === 0) {
      return;
    }
    const linked = await this.linkedPaths();
    for (const document of candidates) {
      const language = linked.get(await resolved(document.uri));
      if (language) {
        this.open(document, language);
      } else if (mayBeModel(document)) {
        // The server goes by the content, and says nothing about a "table" that is none.
        this.open(document, "midas");
      } else {
        this.close(document);
      }
    }
  }

  /** The files that the open models link, each with the language that it is linked as. */
  private async linkedPaths(): Promise<Map<string, Language>> {
    const linked = new Map<string, Language>();
    for (const model of vscode.workspace.textDocuments) {
      if (!vscode.languages.match(MODELS, model)) {
        continue;
      }
      const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(model);
      const links = await this.client.sendRequest(DocumentLinkRequest.type, { textDocument });
      for (const { target, range } of links ?? []) {
        const line = model.getText(new vscode.Range(range.start.line, 0, range.start.line, range.start.character));
        if (target) {
          linked.set(await resolved(vscode.Uri.parse(target)), /^\s*#@\s*network/.test(line) ? "sif" : "midas");
        }
      }
    }
    return linked;
  }

  private open(document: vscode.TextDocument, languageId: Language): void {
    // The document may have been closed, or given another language, while the links were on their
    // way.
    if (this.sent.has(document) || document.isClosed || this.isSentByLibrary(document) || !this.client.isRunning()) {
      return;
    }
    this.sent.add(document);
    const { textDocument } = this.client.code2ProtocolConverter.asOpenTextDocumentParams(document);
    void this.client.sendNotification(DidOpenTextDocumentNotification.type, {
      textDocument: { ...textDocument, languageId },
    });
  }

  private changed(event: vscode.TextDocumentChangeEvent): void {
    const { document } = event;
    if (this.sent.has(document) && event.contentChanges.length > 0) {
      const change = this.client.code2ProtocolConverter.asChangeTextDocumentParams(
        event,
        document.uri,
        document.version,
      );
      void this.client.sendNotification(DidChangeTextDocumentNotification.type, change);
    } else if (vscode.languages.match(MODELS, document)) {
      this.refreshSoon();
    }
  }

  private close(document: vscode.TextDocument): void {
    if (this.sent.delete(document)) {
      const closed = this.client.code2ProtocolConverter.asCloseTextDocumentParams(document);
      void this.client.sendNotification(DidCloseTextDocumentNotification.type, closed);
    }
  }
}

/** SBML often comes as `.xml`, and BooleanNet rules as `.txt`. */
function mayBeModel(document: vscode.TextDocument): boolean {
  return /\.(xml|txt)$/i.test(document.fileName) && document.lineCount <= MOST_LINES_OF_MODEL;
}

/** One name for a file, whichever symbolic links lead to it. A file that is not saved yet keeps its name. */
function resolved(uri: vscode.Uri): Promise<string> {
  return realpath(uri.fsPath).catch(() => uri.fsPath);
}
