import * as vscode from "vscode";
import { WorkDoneProgressCancelNotification } from "vscode-languageclient/node";
import type {
  HandleWorkDoneProgressSignature,
  LanguageClient,
  ProgressToken,
  WorkDoneProgressBegin,
} from "vscode-languageclient/node";
import { withoutLinks } from "./text.ts";

type Step = Parameters<HandleWorkDoneProgressSignature>[1];

interface Work {
  message: string | undefined;
  bar?: vscode.Progress<{ message?: string }>;
  end(): void;
}

/** Work that ends sooner than this shows nothing. */
const DELAY_MS = 400;

/** Shows work that can be cancelled as a notification. The client library would hide its Cancel button. */
export class Progress {
  private readonly client: () => LanguageClient;
  private readonly running = new Map<ProgressToken, Work>();

  constructor(client: () => LanguageClient) {
    this.client = client;
  }

  handle(token: ProgressToken, received: Step, next: HandleWorkDoneProgressSignature): void {
    const step = asPlainText(received);
    const work = this.running.get(token);
    if (step.kind === "begin" && step.cancellable) {
      this.begin(token, step);
    } else if (step.kind === "report" && work) {
      work.message = step.message;
      work.bar?.report({ message: step.message });
    } else {
      work?.end();
      next(token, step);
    }
  }

  endAll(): void {
    for (const work of this.running.values()) {
      work.end();
    }
  }

  private begin(token: ProgressToken, { title, message }: WorkDoneProgressBegin): void {
    let close = (): void => undefined;
    const closed = new Promise<void>((resolve) => (close = resolve));
    const timer = setTimeout(() => {
      const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
      void vscode.window.withProgress(options, (bar, cancellation) => {
        cancellation.onCancellationRequested(() =>
          this.client().sendNotification(WorkDoneProgressCancelNotification.type, { token }),
        );
        work.bar = bar;
        bar.report({ message: work.message });
        return closed;
      });
    }, DELAY_MS);
    const work: Work = {
      message,
      end: () => {
        clearTimeout(timer);
        close();
        this.running.delete(token);
      },
    };
    this.running.set(token, work);
  }
}

function asPlainText(step: Step): Step {
  const message = step.message && withoutLinks(step.message);
  return step.kind === "begin" ? { ...step, title: withoutLinks(step.title), message } : { ...step, message };
}
