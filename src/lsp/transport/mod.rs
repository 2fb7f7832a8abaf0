//! Carries messages between standard input and output and the handlers.
//!
//! The library has a transport too, but it ends the server at one invalid byte, waits for ever on
//! a client that has gone, and gives no place in which to mend URIs and notifications.

mod framing;
mod notifications;
mod spellings;

use std::future::poll_fn;
use std::io;
use std::time::Duration;

use futures::stream::FuturesUnordered;
use futures::{FutureExt, SinkExt, StreamExt};
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

use spellings::Spellings;

/// How long the requests in hand may still run once the input has ended.
const LAST_ANSWERS: Duration = Duration::from_millis(500);

/// Returns when the client says `exit`, or when either stream is closed.
pub async fn serve<S: LanguageServer>(service: LspService<S>, socket: ClientSocket) {
    if let Err(error) = exchange_messages(service, socket).await {
        eprintln!("bnet cannot write to its client: {error}");
    }
}

async fn exchange_messages<S: LanguageServer>(
    mut service: LspService<S>,
    mut socket: ClientSocket,
) -> io::Result<()> {
    let mut input = read_in_background();
    let mut spellings = Spellings::default();
    // Handlers start in the order of their messages, and then take turns at each `await`.
    let mut handlers = FuturesUnordered::new();
    let mut expects_input = true;
    while expects_input || !handlers.is_empty() {
        tokio::select! {
            biased;
            Some(request) = socket.next() => write_request(request, &spellings)?,
            Some(handled) = handlers.next() => {
                // What a handler told the client goes out before its answer.
                while let Some(Some(request)) = socket.next().now_or_never() {
                    write_request(request, &spellings)?;
                }
                if let Ok(Some(response)) = handled {
                    write_response(response, &spellings)?;
                }
            }
            body = input.recv(), if expects_input => match parse(body, &mut spellings) {
                Incoming::End => expects_input = false,
                Incoming::Invalid(error) => {
                    write_response(Response::from_error(Id::Null, error), &spellings)?;
                }
                Incoming::Response(response) => {
                    if socket.send(response).await.is_err() {
                        break;
                    }
                }
                Incoming::Request(request) if request.method() == "exit" => break,
                Incoming::Request(request) => {
                    if poll_fn(|context| service.poll_ready(context)).await.is_err() {
                        break;
                    }
                    if request.method() != "initialize" {
                        handlers.push(service.call(request));
                        continue;
                    }
                    // The service takes no other message until it has answered this one.
                    if let Ok(Some(response)) = service.call(request).await {
                        write_response(response, &spellings)?;
                    }
                }
            },
        }
    }
    Ok(())
}

/// Reads standard input on a thread, which ends the process soon after the input has ended. A
/// handler may be waiting for a reply that will never come.
fn read_in_background() -> UnboundedReceiver<serde_json::Result<Value>> {
    let (sender, receiver) = unbounded_channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = framing::read(&mut input) {
            if sender.send(body).is_err() {
                return;
            }
        }
        drop(sender);
        std::thread::sleep(LAST_ANSWERS);
        std::process::exit(1);
    });
    receiver
}

enum Incoming {
    /// A request or a notification.
    Request(Request),
    /// The client's answer to a request of ours.
    Response(Response),
    Invalid(Error),
    End,
}

fn parse(body: Option<serde_json::Result<Value>>, spellings: &mut Spellings) -> Incoming {
    let mut message = match body {
        Some(Ok(message)) => message,
        Some(Err(_)) => return Incoming::Invalid(Error::parse_error()),
        None => return Incoming::End,
    };
    spellings.escape_uris(&mut message);
    let incoming = if message.get("method").is_some() {
        serde_json::from_value(message).map(Incoming::Request)
    } else {
        serde_json::from_value(message).map(Incoming::Response)
    };
    incoming.unwrap_or_else(|_| Incoming::Invalid(Error::invalid_request()))
}

fn write_request(request: Request, spellings: &Spellings) -> io::Result<()> {
    let (method, id, params) = request.into_parts();
    let mut request = Request::build(method.clone());
    if let Some(id) = id {
        request = request.id(id);
    }
    if let Some(mut params) = params {
        spellings.restore_uris(&mut params);
        notifications::break_links_in_params(&method, &mut params);
        request = request.params(params);
    }
    framing::write(&mut io::stdout().lock(), &request.finish())
}

fn write_response(response: Response, spellings: &Spellings) -> io::Result<()> {
    let (id, mut body) = response.into_parts();
    match &mut body {
        Ok(result) => spellings.restore_uris(result),
        Err(error) => error.message = notifications::break_links(&error.message).into(),
    }
    framing::write(&mut io::stdout().lock(), &Response::from_parts(id, body))
}
